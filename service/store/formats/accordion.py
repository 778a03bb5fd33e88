"""The stored form of an Accordion proof, 1 to 52 bytes.

The first byte is 64 × verdict + `par`, with verdict 0 for clearable, 1 for unclearable and 2 for unknown.
Then comes a byte a move: 2 × the moving pile's place at that moment (0 is leftmost), plus 1 if it moves
three places. `best` is 52 less the number of moves.
"""

from dealproof.errors import FailedReplay
from dealproof.games.accordion.game import Accordion, confirm
from dealproof.games.accordion.rules import PILES, AccordionMove
from dealproof.games.accordion.types import AccordionProof
from dealproof.games.answers import Summary
from dealproof.games.fields import VERDICTS, StockRule, Verdict


class AccordionFormat:
    row_bytes = 250
    game = Accordion()

    def pack(self, proof: AccordionProof) -> bytes:
        tops = list(proof.layout.line)
        packed = [64 * VERDICTS.index(proof.verdict) + proof.par]
        for move in proof.solution:
            source, target = tops.index(move.card), tops.index(move.onto)
            packed.append(2 * source + (source - target == 3))
            tops[target] = tops.pop(source)
        return bytes(packed)

    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> AccordionProof:
        (verdict, _, par), layout = _figures(packed), self.game.lay_out("seeds", seed)
        tops, solution = list(layout.line), []
        for byte in packed[1:]:
            source = byte // 2
            target = source - (3 if byte % 2 else 1)
            if target < 0 or source >= len(tops):
                raise FailedReplay("the record has a move outside the line")
            solution.append(AccordionMove(tops[source], tops[target]))
            tops[target] = tops.pop(source)
        return AccordionProof("accordion", seed, layout, verdict, solution, confirm(layout.line, solution), par)

    def summarise(self, seed: int, packed: bytes) -> Summary:
        return self.game.types.summary(seed, *_figures(packed))


def _figures(packed: bytes) -> tuple[Verdict, int, int]:
    """The verdict, `best` and `par`."""
    if not 1 <= len(packed) <= PILES:
        raise FailedReplay(f"a record has 1 to {PILES} bytes, not {len(packed)}")
    code, par = divmod(packed[0], 64)
    best = PILES - len(packed[1:])
    if code >= len(VERDICTS) or (code == 0) != (best == 1) or not best <= par <= PILES:
        raise FailedReplay("the record's verdict, best and par contradict each other")
    return VERDICTS[code], best, par
