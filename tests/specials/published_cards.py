"""Cards that published games have, beyond the six and the manual's four."""

from dealproof.specials import Place, Special


class Rope(Special, kind="rope"):
    is_tied: bool = True
    discards = 1

    def play(self, position):
        if self.is_tied:
            self.is_tied = False
            position.discard()
        else:
            super().play(position)


class Pair(Special, kind="pair"):
    other: Place

    def may_play(self, position):
        return False

    def on_free(self, position):
        if self.other in position.free:
            position.remove(self.place, self.other)


class Shell(Special, kind="shell"):
    count: int

    def may_play(self, position):
        return self.count == 0 and super().may_play(position)

    def on_removal(self, position, place):
        self.count = max(0, self.count - 1)

    def on_turn(self, position):
        self.count += 1


class Colour(Special, kind="colour"):
    def play(self, position):
        is_wrong = (position.pile[1] in "DH") != (position.table[self.place][1] in "DH")
        super().play(position)
        if is_wrong:
            position.turn()


class Target(Special, kind="target"):
    def on_gone(self, position):
        if not any(isinstance(card, Target) for card in position.specials.values()):
            position.win()
