"""The guard's rules alone, on two machines, through edits, copies, wrong clocks and a Redis that comes and goes."""

import random
from datetime import date, timedelta

import pytest
from msgspec.structs import replace

from dealproof.calendar.model import Calendar
from dealproof.games.catalogue import GAMES
from service.calendar import guard
from service.calendar.stored import fingerprinted

START = date(2040, 1, 2)
GAME = GAMES["golf"]


class Machine:
    """A restart loses nothing here, because the guard keeps all that it knows in the note."""

    def __init__(self):
        self.calendar, self.note, self.skew = fingerprinted(Calendar(), "first"), None, 0


class Site:
    def __init__(self, seed, machines=2):
        self.random = random.Random(seed)
        self.machines = [Machine() for _ in range(machines)]
        self.today, self.seconds = START, 0
        self.shared, self.backups, self.is_away = None, [None], False
        self.dealt = {}

    def now(self, machine):
        """One machine's Redis shares its clock. Where there are two, Redis's own is right."""
        skew = machine.skew if self.is_away or len(self.machines) == 1 else max(machine.skew, 0)
        self.seconds += 1
        return guard.Now(self.today + timedelta(skew), self.seconds + 86400 * ((self.today - START).days + skew))

    def sync(self, machine):
        now, shared = self.now(machine), None if self.is_away else self.shared
        machine.note = guard.settle(machine.calendar, machine.note, shared, now, is_redis_away=self.is_away)
        if not self.is_away and guard.may_write(machine.calendar, machine.note, shared, now):
            self.shared = machine.note.record

    def is_refusing(self, machine):
        return guard.first_difference(machine.calendar, machine.note.record.calendar) <= self.today

    def deal(self, machine):
        self.sync(machine)
        last = self.today + timedelta(min(machine.skew, 0))
        for day in (START + timedelta(n) for n in range((last - START).days + 1)):
            recipe = machine.calendar.recipe("", GAME, day)
            if recipe == machine.note.record.calendar.recipe("", GAME, day):
                self.dealt.setdefault(day, set()).add(recipe)

    def edit(self, machine, earliest=-3):
        day, calendar = self.today + timedelta(self.random.randint(earliest, 4)), machine.calendar
        change = self.random.choice(
            [
                {"secrets": calendar.secrets | {day: str(self.random.random())}},
                {"redeals": calendar.redeals | {day: {"golf": self.random.randint(1, 2)}}},
                {"days": calendar.days | {day: {"golf": "expert"}}},
                {"redeals": {each: games for each, games in calendar.redeals.items() if each < day}},
            ]
        )
        machine.calendar = replace(calendar, **change)

    def act(self, action):
        machine = self.random.choice(self.machines)
        if action in ("deal", "edit"):
            getattr(self, action)(machine)
        elif action == "copy":
            machine.calendar = self.random.choice(self.machines).calendar
        elif action == "put back" and machine.note:
            machine.calendar = machine.note.record.calendar
        elif action == "midnight":
            self.today += timedelta(1)
        elif action == "clock":
            machine.skew = self.random.choice([0, 0, 0, -1, 1, -400, 3000])
        elif action == "away":
            self.is_away = not self.is_away
        elif action == "backup":
            self.backups.append(self.shared)
        elif action == "restore":  # The first backup is an empty Redis.
            self.shared = self.random.choice(self.backups)
        elif action == "new secret":
            machine.calendar = fingerprinted(Calendar(), "another")
        elif action == "lose the note":
            machine.note = None

    def live(self, actions, steps=60):
        for action in self.random.choices(actions, k=steps):
            self.act(action)


USUAL = ["deal"] * 4 + ["edit", "edit", "copy", "put back", "put back", "midnight", "midnight", "clock"]
ANYTHING = [*USUAL, "away", "backup", "restore", "new secret", "lose the note"]


@pytest.mark.parametrize("seeds", [range(100), range(100, 200)])
def test_while_redis_answers_and_keeps_its_data_no_date_is_dealt_two_ways(seeds):
    changed = 0
    for seed in seeds:
        site = Site(seed)
        site.live([*USUAL, "new secret", "lose the note"])
        assert [day for day, recipes in site.dealt.items() if len(recipes) > 1] == [], seed
        changed += bool(site.shared.replaced)
    assert changed > 50


def test_from_every_state_accept_and_a_copy_lead_back_to_dealing_and_changing():
    refused = 0
    for seed in range(200):
        site = Site(seed)
        site.live(ANYTHING)
        one, other = site.random.sample(site.machines, 2)
        site.is_away, one.skew, other.skew = False, 0, 0
        site.sync(other), site.sync(one)
        refused += site.is_refusing(one)
        one.note, other.calendar = guard.accept(one.calendar, one.note.record, site.now(one)), one.calendar
        for machine in one, other, one:
            site.sync(machine)
            assert site.shared.calendar == machine.note.record.calendar == one.calendar, seed
        one.calendar = replace(one.calendar, secrets=one.calendar.secrets | {site.today + timedelta(2): "later"})
        site.sync(one), site.sync(other)
        assert site.shared.calendar == one.calendar, seed
    assert refused > 50


def test_one_machine_with_its_own_files_never_needs_accept():
    for seed in range(200):
        site = Site(seed, machines=1)
        (machine,) = site.machines
        site.sync(machine)
        for action in site.random.choices(["deal", "change", "midnight", "away", "backup", "restore", "fast"], k=60):
            if action == "change":
                site.edit(machine, earliest=1)
            elif action == "fast":  # One start with a clock years ahead.
                site.sync(machine)
                machine.skew = 3000
                site.sync(machine)
                machine.skew = 0
                site.sync(machine)
            else:
                site.act(action)
            if action == "deal":
                assert not site.is_refusing(machine), seed


def test_the_later_change_wins_and_an_old_copy_does_not_come_back():
    for seed in range(100):
        site = Site(seed)
        for machine in site.machines:
            site.sync(machine)
        for _ in range(8):
            editor = site.random.choice(site.machines)
            before = editor.calendar
            site.edit(editor, earliest=1)
            if editor.calendar != before:
                for machine in editor, *site.machines, *site.machines:
                    site.sync(machine)
                assert site.shared.calendar == editor.calendar, seed
