import pytest

import dealproof
from dealproof.errors import BadInput
from dealproof.files import file_task

GAME = dealproof.game("neighbour-pile")
pytestmark = pytest.mark.filterwarnings("ignore:Not read")

SEEDS = [256, 7, 256, 9007199254740991]


def lines(template):
    return "".join(template.format(seed) + "\n" for seed in SEEDS)


VARIANTS = {
    "one a line": lines("{}"),
    "padded, with blank lines": "\n" + lines("  {} \n"),
    "leading zeros": lines("00{}"),
    "CRLF": lines("{}\r"),
    "CR": lines("{}").replace("\n", "\r"),
    "quoted": lines('"{}"'),
    "trailing separators": lines("{},,") + ",,\n",
    "comments": "# mine\n" + lines("{}") + "# done\n",
    "comments in capitals": "#TODO\n" + lines("{}") + "#NOTE\n",
    "cards in a comment": "# AS 2S 3S 4S 5S 6S\n" + lines("{}"),
    "rows called count and sum": "id,seed\ncount,256\nsum,7\naverage,256\ncount,9007199254740991\n",
    "moves beside the seeds": "seed,solution\n" + lines("{},AS>2S 3S>4S 5S>6S"),
    "a hash beside the seeds": "seed,sha1\n" + lines("{},3cad4d5c6d7c8d9cad2c3d4c5d6c7d8c9dac0b1e"),
    "other things called deck and cards": "seed,deck,cards\n" + lines("{},blue,52"),
    "cards beside the seeds": "seed,cards\n" + lines("{},AS 2S 3S 4S 5S 6S"),
    "a layout by name": "Layout,seed\n" + lines("pyramid,{}"),
    "a JSON array": "[" + lines('{{"seed":{}}},')[:-2] + "]",
    "a data frame's floats": lines("{}.0"),
    "heading": "Seed\n" + lines("{}"),
    "title over a list": "Seeds for March 2026\n\n" + lines("{}"),
    "byte-order mark": "\ufeffseed,note\n" + lines("{},x"),
    "commas": "id,seed,par\n" + lines("1,{},1540"),
    "semicolons": "id;SEED;chance\n" + lines("1;{};0,5"),
    "tabs": "note\t Seed \n" + lines("a, b\t{}"),
    "tabs with an empty first cell": "note\tseed\n" + lines("\t{}"),
    "spaces after commas": 'note, "seed"\n' + lines('"a, b", "{}"'),
    "title and empty rows": "Deals of 2026;;\n;;\nid;seed;note\n;;\n" + lines("1;{};") + ";;\n",
    "a title called Seeds": "Seeds\nExported on 2026-01-01\nid,seed\n" + lines("1,{}"),
    "a date under that title": "Seeds\n2026-01-01\nid,seed\n" + lines("1,{}"),
    "Excel's separator line": "sep=;\nid;seed\n" + lines("1;{}"),
    "the word seeds in the rows": "kind,seed\n" + lines("seeds,{}"),
    "an unnamed index": ",seed\n" + lines("0,{}"),
    "a note over two lines": "note,seed\n" + lines('"two\nlines",{}'),
    "a heading on two lines": 'n,"Best\ntime",seed,remark\n' + lines("1,45,{},"),
    "a heading on three lines, with quotes": 'n;"Best\r\n\r\n""time"", 2";seed\r\n' + lines("1;45;{}\r"),
    "a last heading on two lines": 'seed,"Time\n2026"\n' + lines("{},45"),
    "a break after the heading": 'n,"Seed\n"\n' + lines("1,{}"),
    "a title on several lines": '"Week\n12\nseed,n\n{draft}\nAS",\nn,seed\n' + lines("1,{}"),
    "a title on two lines over a list": '"March\nseeds\n(12)"\n' + lines("{}"),
    "a title with a lone quote": '"Hard ones\n12" screens\n"n","seed"\n' + lines("1,{}"),
    "a heading on two lines, repeated": lines('"Best\ntime",seed\n45,{}'),
    "files joined": "id,seed\n1,256\n2,7\n\ufeffid,seed\n3,256\n4,9007199254740991",
    "NDJSON": lines('{{"item":1,"seed":{},"solution":[{{"card":"7H"}}]}}'),
}
FAULTS = {
    "line 2: .*'1.23E\\+14'.*scientific notation": "1\n1.23E+14\n",
    "line 3: .*'1,23E\\+14'.*scientific notation": "id;seed\n1;5\n2;1,23E+14\n",
    "line 1: .*'12.5'.*fraction": "12.5\n",
    "line 4: .*'-3'.*negative": "seed\n\n1\n-3\n",
    "line 1: .*'12.000'.*thousands separator": "12.000\n",
    "line 2: .*'1,234'.*thousands separator": "seed\n1,234\n",
    "line 2: it has more cells than the header": "id,seed\n1,1,234\n",
    "line 1: .*out of range": "9007199254740992\n",
    "line 1: 'abc' is not a seed": "abc\n1\n",
    "line 1: 'seed 12' is not a seed": "seed 12\n1\n",
    "line 2: .*'12x'": "1\n12x\n",
    "line 1: .*no column is called seed": "id,number\n1,2\n",
    "line 1: .*several cells": "1;2\n",
    "line 1: two columns are called seed": "seed,Seed\n1,2\n",
    "line 1: a number stands above the header": "5\nseed\n1\n",
    "line 3: its seed is empty": "id,seed\n1,5\n2,\n",
    "line 1: its seed is empty.*--pysol": '{"kind":"pysol","seed":null}\n',
    "line 2: its quotes do not pair up": 'seed,note\n1,"open\n2,b\n',
    "line 2: what starts here is not valid JSON": '{"seed":1}\n{"seed":\n',
    "line 1: .*'1e3'": '{"seed":1e3}\n',
    "line 1: it is longer than": "1 " * 60_000,
    "line 3: .*'#N/A'": "seed\n1\n#N/A\n2\n",
    "line 4: 'Total' looks like a row of totals": "name,seed\na,1\nb,2\nTotal,3\n",
    "line 2: .*'#DIV/0!'": "1\n#DIV/0!\n",
    "line 2: .*'#12'": "1\n#12\n",
    "line 4: .*'x'": 'n,"Best\ntime",seed\n1,45,21\n2,75,x\n',
    "holds no seeds": "seed\n\n",
}


def read(tmp_path, content):
    (tmp_path / "seeds").write_bytes(content)
    return [row["seed"] for row in GAME.verify(GAME.read(tmp_path / "seeds"))]


@pytest.mark.parametrize("name", VARIANTS)
def test_an_ordinary_variant_gives_the_same_seeds_in_order(tmp_path, name):
    assert read(tmp_path, VARIANTS[name].encode()) == SEEDS


@pytest.mark.parametrize("cause", FAULTS)
def test_what_is_no_seed_is_refused_with_its_line_and_cause(tmp_path, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, FAULTS[cause].encode())


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text", ['{"seed": 1, "label": "Forêt"}', "seed;label\n" + "1;a\n" * 20_000 + "2;Forêt"], ids=len
)
def test_text_that_is_not_utf_8_is_refused_with_how_to_save_it(tmp_path, text, encoding):
    with pytest.raises(BadInput, match="seeds: the file is not UTF-8 text: save it"):
        read(tmp_path, text.encode(encoding))


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(file_task, "MAX_ITEMS", 3)
    with pytest.raises(BadInput, match="line 4: a run may read 3 seeds"):
        read(tmp_path, lines("{}").encode())
