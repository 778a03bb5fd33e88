"""Sound, against a stand-in for the speaker: tones are noted instead of started."""

from playwright.sync_api import expect

from tests.web.player import PILE, hook

NOTE_TONES = """window.tones = [];
    OscillatorNode.prototype.start = function () { tones.push(this.frequency.value); };
    OscillatorNode.prototype.stop = () => {};"""


def heard(player):
    return player.page.evaluate("tones.splice(0)")


def test_a_run_rises_an_undo_falls_and_a_clear_ends_in_a_fanfare(new_player, service):
    player = new_player(service, NOTE_TONES).open(PILE, 3)
    solution = player.solution()
    assert solution.startswith("7S615")
    player.page.locator(hook("1")).click()
    refusal = heard(player)
    player.play("7S")
    heard(player)
    player.play("615")
    first, second, third = heard(player)
    assert max(refusal) < first < second < third
    player.press("c")
    high, low = heard(player)
    assert high > low
    player.play(solution[4:-1])
    heard(player)
    player.play(solution[-1])
    _, *fanfare = heard(player)
    assert len(fanfare) == 5 and fanfare == sorted(fanfare)


def test_mute_silences_the_sounds_and_is_remembered(new_player, service):
    player = new_player(service, NOTE_TONES).open(PILE, 3)
    player.page.locator(hook("3")).click()
    assert heard(player)
    player.click("Mute")
    player.reload()
    player.click("Undo")
    expect(player.button("Mute")).to_have_attribute("aria-pressed", "true")
    assert heard(player) == []


def test_play_goes_on_in_a_browser_without_audio(new_player, service):
    player = new_player(service, "delete window.AudioContext").open(PILE, 3)
    player.page.locator(hook("3")).click()
    expect(player.score).to_have_text("10")
