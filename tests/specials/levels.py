from tests.harness import ROOT
from tests.manual import examples

MANUAL = ROOT / "docs/special-cards.md"
RULES = "any-time", "when-stuck"


def manual(language):
    return examples(MANUAL, language)


def level(table, pile, stock="", *specials, covers=None, reserve=""):
    """Cards are ranks, which get a suit, or whole cards with spaces between. A special is (place, kind, fields)."""

    def cards(text):
        return text.split() if " " in text else [rank + "C" for rank in text]

    return {
        "table": cards(table),
        "covered_by": [(covers or {}).get(place, []) for place in range(len(cards(table)))],
        "pile": cards(pile)[0],
        "stock": cards(stock),
        "specials": [{"place": place, "kind": kind, **dict(*fields)} for place, kind, *fields in specials],
        "reserve": cards(reserve),
    }
