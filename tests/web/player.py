"""A browser tab, driven through the page's stable hooks and the names that a screen reader hears."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.harness import wait_for

PATIENCE_MS = 60_000
PILE, ACCORDION, PEAKS = "neighbour-pile", "accordion", "tripeaks"
GOLF_GAMES = ["golf", "dead-king-golf", "relaxed-golf"]

# Practice 12 is lost at the first of these moves. Practice 27 ends one card short, on more than some clears score.
DEAD_END_12 = "4SS5S1SSS34S2SSSS5S134S4477SSS"
DEAD_END_27 = "S3615S14243S42S3S616266S3S7S77S554SS5127134S52SSSS"

# A test can click far sooner than a person, and would have to wait out the guards against stray taps.
UNGUARDED = ":root.taps-held :is(body, dialog)::after, .shield { display: none; }"
# The page is laid out and takes clicks as ever, but is spared the work of painting without a GPU.
UNPAINTED = "html, dialog, ::backdrop { opacity: 0 !important; }"

CLICK_ALL = "hooks => hooks.forEach(hook => document.querySelector(hook).click())"

# Each poll takes the next state from a queue, so no press is missed or repeated however slow the frames are.
SCRIPTED_PAD = """
    const states = [];
    navigator.getGamepads = () => {
        const {button, axes, done} = states.shift() ?? {};
        done?.();
        const buttons = Array.from({length: 17}, (_, index) => ({pressed: index === button}));
        return [null, {buttons, axes: axes ?? [0, 0]}];
    };
    window.nudge = (button, axes) => new Promise((done) => states.push({}, {button, axes}, {done}));
"""
PAD_BUTTONS = {"A": 0, "B": 1, "X": 2, "Y": 3, "start": 9, "up": 12, "down": 13, "left": 14, "right": 15}


def hook(move):
    """The selector for a move in a table game, as the API writes it."""
    if move in ("S", -1):
        return "[data-stock]"
    return f'[data-{"place" if isinstance(move, int) else "column"}="{move}"]'


def landings(line, card):
    """Where an Accordion pile may land, the nearer place first."""
    place = line.index(card)
    near = [line[place - step] for step in (1, 3) if place >= step]
    return [onto for onto in near if onto[0] == card[0] or onto[1] == card[1]]


def leftmost_moves(line):
    """Plays an Accordion line to its end, badly."""
    line, moves = list(line), []
    while card := next((card for card in line if landings(line, card)), None):
        moves.append({"card": card, "onto": landings(line, card)[0]})
        line = [card if top == moves[-1]["onto"] else top for top in line if top != card]
    return moves


class Player:
    """`undo` is an ExitStack that closes when the test ends, since the tab may go on to another."""

    def __init__(self, page, service, errors, undo, viewport, motion=False):
        self.page, self.service, self.errors, self.undo = page, service, errors, undo
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion="no-preference" if motion else "reduce")
        self.listen("console", lambda line: line.type == "error" and errors.append(line.text))
        self.listen("pageerror", lambda error: errors.append(str(error)))
        self.score = page.locator("[data-score]")
        self.message = page.locator("[data-message]")
        self.dialog = page.get_by_role("dialog").last

    def listen(self, event, listener):
        self.page.on(event, listener)
        self.undo.callback(self.page.remove_listener, event, listener)

    def requests(self):
        """A list that grows with each request from now on."""
        asked = []
        self.listen("request", lambda request: asked.append(request))
        return asked

    def other_tab(self):
        return Player(self.page.context.new_page(), self.service, self.errors, self.undo, self.page.viewport_size)

    def resize(self, width, height):
        """Returns once the page has been laid out for it."""
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def stop_clock(self):
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 60)
        self.undo.callback(self.page.clock.resume)

    def forgive_failed_requests(self):
        """Chromium logs each failed request itself, which no page can prevent."""
        self.errors[:] = [error for error in self.errors if not error.startswith("Failed to load resource")]

    def get(self, path, **query):
        return self.service.http.get(f"/v1/{path}", params=query).raise_for_status().json()

    def ask(self, route, moves, index=0, **more):
        """POST /solve or /replay about the open deal."""
        body = {"seed": self.seeds[index], "moves": moves, **more}
        return self.service.http.post(f"/v1/{self.game}/{route}", json=body).raise_for_status().json()

    def open(self, game, number=None, date=None, **options):
        """Opens a practice deal, or else the daily of a date or of today."""
        self.game = game
        path = f"practice/{number}" if number else f"daily/{date}" if date else "daily"
        self.deal = self.get(f"{game}/{path}", **options)
        self.seeds = [deal["seed"] for deal in self.deal.get("deals", [self.deal])]
        query = urlencode(({"number": number} if number else {"date": date} if date else {}) | options)
        self.page.goto(f"{self.service.url}/play/{game}?{query}".rstrip("?"))
        self.score.wait_for()
        return self

    def open_file(self, content, name="pack.ndjson"):
        """Goes to the page for one's own levels, unless it is there, and opens a file with this text or these bytes."""
        if not self.page.locator("[type=file]").count():
            self.page.goto(f"{self.service.url}/levels")
        buffer = content.encode() if isinstance(content, str) else content
        self.game = None
        self.page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": buffer})
        return self

    def reload(self):
        self.page.reload()
        self.score.wait_for()

    def panel(self, game):
        """Goes to the front page."""
        self.page.goto(f"{self.service.url}/")
        self.page.get_by_role("timer").wait_for()
        return self.page.locator(f"#{game}")

    @contextmanager
    def delaying(self, pattern):
        """Holds back the answer to the block's first request that matches, until the block ends."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)
        yield
        wait_for(lambda: self.page.evaluate("1") and held, what=pattern)
        with self.page.expect_request_finished(lambda request: request.url == held[0].request.url):
            held[0].continue_()

    def solution(self, index=0, **query):
        return self.get(f"{self.game}/seeds/{self.seeds[index]}", **query)["solution"]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pad(self, *inputs):
        """Each input is a button's name or the left stick's (x, y), held for exactly one poll."""
        for each in inputs:
            arguments = [PAD_BUTTONS[each], None] if isinstance(each, str) else [None, list(each)]
            self.page.evaluate("([button, axes]) => nudge(button, axes)", arguments)

    def pile(self, card):
        return self.page.locator(f'[data-card="{card}"]')

    def line(self):
        return self.page.locator("[data-card]").evaluate_all("piles => piles.map(pile => pile.dataset.card)")

    def play(self, moves):
        """Scripted clicks: the quick way to a position, for tests that are not about input."""
        if self.game != ACCORDION:
            self.page.evaluate(CLICK_ALL, [hook(move) for move in moves])
            return
        self.page.evaluate(
            """moves => moves.forEach(({card, onto}) => {
                const pile = (top) => document.querySelector(`[data-card="${top}"]`);
                pile(card).click();
                pile(onto)?.click();
            })""",
            moves,
        )

    def drag(self, move, onto="[data-pile]"):
        self.page.locator(f"{hook(move)} .card").last.drag_to(self.page.locator(onto), steps=4, force=True)

    def watch_to_the_end(self):
        self.button("Next move").evaluate("next => { for (let i = 0; i < 130; i++) next.click(); }")

    def end(self):
        self.click("End", "End the deal")

    def toggle(self, name):
        """Flips a setting in the pause menu and resumes."""
        self.click("Pause and settings")
        switch = self.page.get_by_role("switch", name=name)
        was_on = switch.is_checked()
        switch.click()
        expect(switch).to_be_checked(checked=not was_on)
        self.click("Resume")

    def end_round(self):
        self.click(*["End", "End the deal", "Next deal"] * 2, "End", "End the deal")

    def shared_text(self):
        """From the open result, to which it returns."""
        self.click("Share your score")
        text = self.page.get_by_role("textbox").input_value()
        self.press("Escape")
        return text

    def figure(self, label, within="main"):
        return self.page.locator(f'{within} dt:text-is("{label}") + dd')

    def table(self):
        """All that a screen reader is told of the cards, and the figures above them."""
        labels = self.page.locator(".table [aria-label]").evaluate_all("all => all.map(e => e.ariaLabel)")
        return labels, self.page.locator("main dd").all_inner_texts()

    def expect_score_of(self, moves, index=0, **more):
        expect(self.score).to_have_text(str(self.ask("replay", moves, index, **more)["score"]))

    def store(self, entries):
        """Writes records, given as values or as raw text, for the next page to find."""
        self.page.goto(f"{self.service.url}/static/icon.svg")
        self.page.evaluate(
            "entries => entries.forEach(([key, text]) => localStorage.setItem(`dealproof/1/${key}`, text))",
            [[key, value if isinstance(value, str) else json.dumps(value)] for key, value in entries.items()],
        )
        return self

    def saved(self, folder):
        return self.page.evaluate(
            """folder => Object.keys(localStorage).filter(key => key.startsWith(`dealproof/1/${folder}`))
                .map(key => JSON.parse(localStorage[key]))""",
            folder,
        )

    def scrolls_sideways(self):
        """Also true of a control that is cut off at the edge, since the page clips what overflows."""
        return self.page.evaluate(
            """() => [document.documentElement, ...document.querySelectorAll("dialog")]
                    .some(each => each.scrollWidth > each.clientWidth)
                || [...document.querySelectorAll("button, a, input, dd")]
                    .map(each => each.getBoundingClientRect())
                    .some(box => box.left < 0 || box.right > innerWidth)"""
        )
