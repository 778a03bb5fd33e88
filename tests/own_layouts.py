"""Layouts from a shuffle that is not this service's, as another game would have them."""

import json
import random

from dealproof.cards import DECK
from dealproof.games.pile.table import PEAKS


def own_layout(number, game="neighbour-pile"):
    cards = random.Random(number).sample(DECK, 52)
    if game == "accordion":
        return {"line": cards}
    if game == "tripeaks":
        return {"table": cards[:28], "covered_by": PEAKS, "pile": cards[28], "stock": cards[29:], "wrap": True}
    return {"columns": [cards[start : start + 5] for start in range(0, 35, 5)], "pile": cards[35], "stock": cards[36:]}


def own_table(number, places, stock, columns=2):
    """A TriPeaks layout of columns, with cards that may repeat."""
    cards = random.Random(number).choices(DECK, k=places + 1 + stock)
    covered_by = [[place + columns] if place + columns < places else [] for place in range(places)]
    return {"table": cards[:places], "covered_by": covered_by, "pile": cards[places], "stock": cards[places + 1 :]}


def own_deals(count, game="neighbour-pile"):
    return [{"seed": number, "layout": own_layout(number, game)} for number in range(1, count + 1)]


def ndjson(documents):
    return "".join(json.dumps(document) + "\n" for document in documents)
