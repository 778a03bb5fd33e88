"""The names that release 0.2.0 had here, for programs written against it. New programs use the `dealproof` package.

This package is closed: it never gains a name, and nothing else in the project imports it. Each of its old modules is
made here from a table that says where its names now live. They are imported on use, so that Numba is loaded no sooner.
"""

import sys as _sys
from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

_OLD, _BOARDS = "service.games._adapters", "service.games._boards"
_GAMES, _FILES = "dealproof.games", "dealproof.files"
_GOLF, _ACCORDION = f"{_GAMES}.golf", f"{_GAMES}.accordion"

# By old module, the modules that hold its names. "old=new" marks a name that has changed.
_HOMES = {
    "board_json": {
        f"{_FILES}.board_json": "HAS_MOVES is_json find_layout",
        f"{_GAMES}.engine": "L",
        _BOARDS: "parse_json",
    },
    "board_text": {
        f"{_FILES}.board_text": """Line MAX_BOARD CARD_FIELDS words is_card holds_cards is_field_of_cards is_title
            numbered filled_lines cards_on_line""",
        _BOARDS: "T only_board",
    },
    "cards": {"dealproof.cards": "Card RANKS SUITS DECK INDEX RANK parse_card check_deck"},
    "catalogue": {_OLD: "GAMES find_game warm_games", f"{_GAMES}.catalogue": "DEFAULT_GAME"},
    "compile_steps": {"service.cli.supervisor.preload": "PROCESSES=COMPILERS", _OLD: "STEPS"},
    "compiled": {"dealproof.compiling.kernels": "F kernel inline helper ones"},
    "errors": {"dealproof.errors": "BadInput BadMove MalformedMove IllegalMove FailedReplay quoted"},
    "game": {
        f"{_GAMES}.engine": """Verdict VERDICTS Kind Rule Seed Label ITEMS ITEM_NAMES Summary Proof Row Deal Advice
            Outcome Unrated Step L P Q""",
        _OLD: "Occasion Shapes Game AnyGame either",
    },
    "kernel_cache": {"dealproof.compiling.cache": "log cache_folder enable_cache"},
    "numbering": {
        "dealproof.numbering": """MAX_NUMBER FIRST_DAY CANDIDATES DAILY_SEEDS Candidates practice_seed daily_seed
            daily_candidates""",
        _OLD: "practice_candidates",
    },
    "numbers": {"dealproof.numbers": "SEEDS parse_whole parse_seed"},
    "own_layouts": {
        f"{_FILES}.own_layouts": """LABEL_FIELDS PLAY_FIELDS MAX_LABEL Entry=FileItem OwnLayout own_layout true_seed
            OwnLayouts""",
        _OLD: "find_entries",
    },
    "pysol_numbers": {"dealproof.numbers": "PLAIN_NUMBERS MS_NUMBERS MS parse_pysol pysol_json check_series"},
    "rows": {
        "dealproof.bulk.rows": """Format Items CHUNK_ROWS Proved Rows rows_per_item chunk_size prove_item prove_items
            as_rows prove_rows decode_rows header render""",
        _OLD: "Task",
    },
    "shuffle": {"dealproof.numbering": "MAX_SEED shuffle"},
    "text_forms": {_OLD: "D HasLayout TextForms text_forms"},
    "accordion": {},
    "accordion.board": {
        f"{_FILES}.accordion_boards": "read_json read_boards write_board",
        _BOARDS: "read_board=read_accordion_board",
    },
    "accordion.game": {_OLD: "Accordion GAME=ACCORDION"},
    "accordion.proving": {f"{_ACCORDION}.proving": "confirm prove advise"},
    "accordion.record": {f"{_ACCORDION}.record": "Figures pack unpack_figures unpack_solution"},
    "accordion.rules": {
        f"{_ACCORDION}.rules": """Line PILES REACHES AccordionLayout AccordionMove parse_layout parse_moves is_match
            legal_moves replay"""
    },
    "accordion.shapes": {
        f"{_ACCORDION}.shapes": """Name Moves Solution Best Par AccordionDeal AccordionRound AccordionProof
            AccordionSummary AccordionRow AccordionQuestion=AccordionPosition AccordionLayoutQuestion=AccordionStart
            AccordionAdvice AccordionOutcome"""
    },
    "accordion.solver": {f"{_ACCORDION}.solver": "Finding examine par warm"},
    "accordion.solver.policy": {f"{_ACCORDION}.solver": "par"},
    "accordion.solver.search": {f"{_ACCORDION}.solver.search": "ALWAYS_EXACT Budget BUDGET Finding examine warm"},
    "accordion.text_forms": {_OLD: "AccordionTextForms"},
    "neighbour_pile": {},
    "neighbour_pile.board": {
        f"{_FILES}.golf_boards": "read_boards write_board_text",
        _BOARDS: "read_board_text",
        _OLD: "read_json",
    },
    "neighbour_pile.game": {_OLD: "NeighbourPile GAME=NEIGHBOUR_PILE"},
    "neighbour_pile.proving": {
        f"{_GOLF}.proving": "BANDS difficulty",
        f"{_GOLF}.neighbour_pile": "confirmed_proof prove_verdict",
        _OLD: "confirm prove advise",
    },
    "neighbour_pile.pysol": {f"{_GOLF}.pysol": "FIRST_TWISTER_NUMBER pysol_layout"},
    "neighbour_pile.record": {f"{_GOLF}.neighbour_pile": "Record pack=pack_record unpack=unpack_record"},
    "neighbour_pile.rules": {
        f"{_GOLF}.rules": """StockRule COLUMNS HEIGHT TURN MOVES STEP MOST_FOR_A_CARD COLUMN_BONUS
            NeighbourPileLayout=GolfLayout lay_out parse_layout parse_moves""",
        _OLD: "are_neighbours Position replay",
    },
    "neighbour_pile.shapes": {
        f"{_GOLF}.shapes": """Name ExactVerdict Difficulty Moves Par Ceiling Chance NeighbourPileDeal NeighbourPileProof
            NeighbourPileSummary NeighbourPileRow NeighbourPileOutcome""",
        _OLD: "NeighbourPileQuestion NeighbourPileLayoutQuestion NeighbourPileAdvice",
    },
    "neighbour_pile.solver": {f"{_GOLF}.solver": "Board Figures analyse find_solution warm"},
    "neighbour_pile.text_forms": {_OLD: "NeighbourPileTextForms"},
}


def _install(name: str, homes: dict[str, str]) -> None:
    places = {
        word.split("=")[0]: (home, word.split("=")[-1]) for home, words in homes.items() for word in words.split()
    }

    def find(attribute: str) -> object:
        if attribute not in places:
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        home, new_name = places[attribute]
        return getattr(_import_module(home), new_name)

    module = _sys.modules[name] = _ModuleType(name)
    vars(module).update(__all__=list(places), __getattr__=find, __dir__=lambda: list(places))
    parent, _, child = name.rpartition(".")
    setattr(_sys.modules[parent], child, module)


for _name, _homes in _HOMES.items():
    _install(f"{__name__}.{_name}", _homes)
