"""Layouts that the library read from a file that names its stock rule. It is a field, so that a copy has it too."""

from msgspec.structs import asdict

from dealproof.games.fields import Layout, StockRule
from dealproof.games.pile.columns import GolfLayout
from dealproof.games.pile.layouts import TriPeaksLayout


class RuledGolfLayout(GolfLayout):
    stock_rule: StockRule


class RuledTriPeaksLayout(TriPeaksLayout, kw_only=True):
    stock_rule: StockRule


def with_rule(layout: Layout, rule: StockRule) -> Layout:
    ruled = RuledGolfLayout if isinstance(layout, GolfLayout) else RuledTriPeaksLayout
    return ruled(**asdict(layout), stock_rule=rule)
