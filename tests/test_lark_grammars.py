"""Loading and exporting Lark's grammars, with Lark's Earley parser as the oracle."""

import pickle
import re
from itertools import product
from pathlib import Path

import lark
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import modelcc
from examples import calculator, json_model
from grammars.export import exports
from modelcc.formats.lark_terminals import lark_regex

GRAMMARS = Path(__file__).parents[1] / "grammars"
SHIPPED = Path(lark.__file__).parent / "grammars"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    directory = tmp_path_factory.mktemp("grammars")
    (directory / "near.lark").write_text('pair: WORD ":" WORD\nWORD: /[a-z]+/\n')

    def load(text, **options):
        (directory / "g.lark").write_text(text, "utf-8")
        return modelcc.load(directory / "g.lark", **options)

    return load


def plain(tree):
    if isinstance(tree, lark.Tree | modelcc.Tree):
        label = tree.data if isinstance(tree, lark.Tree) else tree.label
        return str(label), [*map(plain, tree.children)]
    return tree and (str(tree.type), str(tree))


def accepts(parser, text):
    try:
        parser.parse(text)
    except (modelcc.ParseError, lark.UnexpectedInput):
        return False
    return True


AGREEMENTS = {
    "placeholders": ('start: [A] "x" [A b] ["y"] A?\nb: "b"\nA: "a"', ["x", "axaby", "xa"]),
    "only child": ('?start: "(" start ")" | A | A A | "[" [A] "]"\nA: "a"', ["((a))", "aa", "[]"]),
    "kept tokens": ('!start: "a" _B ("," c)*\nc: "c" _B\n_B: "b"', ["ab", "ab,cb,cb"]),
    "flags": ('start: IF /a.b/s "é"i\nIF: "if"i', ["IFa\nbÉ", "ifaxbé"]),
    "no whole words": ('start: "if" /[a-z]+/', ["iffy"]),
    "template": ('start: two{"a"} two{B}\ntwo{x}: x x\nB: "b"', ["aabb"]),
    "rule priority": ('start: a | b\na: X\nb.2: c\nc: X\nX: "x"', ["x"]),
    "negative priority": ('start: a | b\na.-1: X\nb: X\nX: "x"', ["x"]),
    "priority through a chain": ('start: s s\ns: X | a\na.2: b\nb: X\nX: "x"', ["xx"]),
    "terminal priority": ("start: (A | B)+\nA: /[ab]/\nB.3: /b/", ["abba"]),
    "order": ('start: v+\nv: "on" -> on | /\\w+/ | "no" -> no\n%ignore " "', ["on", "no", "x"]),
    "operators": ('?start: start "+" start | N\nN: /\\d/', ["1+2+3+4"]),
    "dangling else": ('start: "i" start | "i" start "e" start | "x"', ["iixex"]),
    "cycle": ('start: start | a\na: "a" | start', ["a"]),
    "ignored and read": (
        'start: (W+ _NL)+\nW: /\\w/\n_NL: "\\n"\n%ignore /[ \\n]/',
        ["a b \n", " a\n\n"],
    ),
    "needed space": ('start: a? " " "b"\na: "a"\n%ignore " "', ["a b", "  b ", "a  b"]),
    "comments": ('start: N ("/" N)*\nN: /\\d/\n%ignore /\\/\\*.*?\\*\\//', ["1/*x*//2/3"]),
    "extend": ('start: a\na: "a"\n%extend a: "b" -> b', ["a", "b"]),
    "settings": (
        (GRAMMARS / "settings.lark").read_text("utf-8"),
        ['s { p = 80; h = ["a", x, []]; # c\n d = OFF; t "u" {} }', ""],
    ),
}


@pytest.mark.parametrize("name", AGREEMENTS)
def test_trees_are_those_of_lark(load, name):
    grammar, texts = AGREEMENTS[name]
    parser, oracle = pickle.loads(pickle.dumps(load(grammar))), lark.Lark(grammar)
    for text in texts:
        assert plain(pickle.loads(pickle.dumps(parser.parse(text)))) == plain(oracle.parse(text))


@st.composite
def grammars(draw):
    atoms = st.sampled_from(['"a"', '"b"', "A", "B", "_C", "S", "x", "_y", "z", "start"])
    forms = st.sampled_from(["{}", "{}", "{}", "{}?", "{}*", "{}+", "[{}]"])
    body = st.lists(st.builds(str.format, forms, atoms), max_size=3).map(" ".join)
    lines = []
    for name in ["start", "x", "_y", "z"]:
        bodies = draw(st.lists(body, min_size=1, max_size=3, unique=True))
        mark = "" if name == "_y" else draw(st.sampled_from(["", "?", "!"]))
        alias = "" if name == "_y" else draw(st.sampled_from(["", " -> other"]))
        lines.append(f"{mark}{name}: {' | '.join(bodies)}{alias}")
    return "\n".join([*lines, 'A: "a"', "B: /b+/", '_C: "ab"i', 'S: " b"', '%ignore " "'])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(grammars())
def test_random_grammars_agree_with_lark(load, grammar):
    try:
        oracle, parser = lark.Lark(grammar), load(grammar)
    except (lark.GrammarError, modelcc.ModelError):
        assume(False)
    for text in ("".join(found) for size in range(4) for found in product("ab ", repeat=size)):
        assert accepts(parser, text) == accepts(oracle, text), text
        if accepts(parser, text) and (forest := parser.parse_all(text)).count() < 200:
            trees = [plain(reading.root) for reading in forest]
            assert plain(oracle.parse(text)) in trees, text
            assert plain(parser.parse(text)) in trees, text


def test_priorities_rank_the_readings(load):
    forest = load('start: a | b | c\na: "x"\nb.1000: "x"\nc.999: "x"').parse_all("x")
    ranked = [(found.root.children[0].label, found.log_probability) for found in forest]
    assert ranked == [("b", 0), ("c", -1), ("a", -1000)]
    assert forest.count() == 3


def test_an_import_from_beside_the_file_and_another_start(load):
    parser = load("_top: pair\n%import .near.pair", start="_top")
    assert parser.parse("a:b") == modelcc.Tree("_top", [modelcc.Tree("pair", ["a", "b"])])


def test_spans_leave_out_ignored_text_that_could_have_been_read(load):
    tree = load('start: "a" b\nb: "b" | " c"\n%ignore " "').parse(" a  b ")
    assert (modelcc.span(tree).text, modelcc.span(tree.children[0]).text) == ("a  b", "b")


@pytest.mark.parametrize(
    ("grammar", "message"),
    [
        ("start: A\n%declare A", "%declare leaves A to a postlexer"),
        ("start: A\nA: /a*/", "the terminal A can match the empty string"),
        ("start: /(/", "regex"),
        ("start: /\\p{L}/", "regex"),
        ("start: a", "'a' used but not defined"),
        ('start: "a"\nb "b"', "g.lark:2:"),
        ('top: "a"', "it has no rule called start"),
        ("start: A\n%import .nowhere.A", "%import cannot read"),
        ("start: start", "start derives no text"),
        ('start.1: start | "a"', "start can derive itself, and gain priority"),
        ('start: start e | "a"\ne.1:', "start can derive itself, and gain priority"),
    ],
)
def test_what_cannot_be_honoured_is_named(load, grammar, message):
    with pytest.raises(modelcc.ModelError, match=re.escape(message)):
        load(grammar)


@pytest.mark.parametrize(
    ("grammar", "place", "problem"),
    [
        ('// a\nstart: "a" a', ":2:12", "Rule 'a' used but not defined"),
        ('start: b\nb: "b"\nb.2: "c"', ":3:1", "Rule 'b' defined more than once"),
        ('start: A\nA: b\nb: "b"', ":2:1", "Rules aren't allowed inside terminals"),
        ('start: A\nA: "a" B', ":2:8", "Terminal used but not defined: B"),
        ("start: A\nA:", ":2:1", "Terminals cannot be empty"),
        ('start: "a"\n%extend b: "b"', ":2:9", "Can't extend rule b"),
        ('start: "a"\n%ignore " "\n%ignore', ":3:1", "Terminals cannot be empty (%ignore)"),
        ('start: "a" ""', ":1:12", "Empty terminals are not allowed"),
        ("start: /a\nb: c/", ":1:8", "You can only use newlines in regular expressions"),
        ('start: "a" "\\xZZ"', ":1:12", "has a bad escape"),
        ('start: "ab".."c"', ":1:8", '"ab".."c" is no range'),
        ('start: "a" /\x1b(/', ":1:12", r"the terminal /\x1b(/ is no regex"),
        ("start: b\n%declare b", ":1:8", "%declare is for terminals, and b is a rule"),
        ('start: "a" t?\nt{x}: x', ":2:1", "the template t is used without arguments"),
        ('start: a+\na.1: "a"?', ":1:1", "a repetition in start can derive itself"),
        (f'start.{"9" * 400}: "a"', ":1:1", "the priority of start is too far from 0"),
        ("start: " + '"a"? ' * 30, ":1:1", "Lark would multiply start out to over"),
        ('start: (("a" | "b")~40)*', ":1:1", "Lark would multiply start out to over"),
        ("start: A\nA: Z\n%declare Z", "", "Lark's loader fails with AssertionError"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_give_their_place(load, grammar, place, problem):
    with pytest.raises(modelcc.ModelError) as caught:
        load(grammar)
    assert caught.value.where.endswith("g.lark" + place)
    assert problem in caught.value.problem


@pytest.mark.parametrize(
    ("imported", "message"),
    [
        (b'\n\na: "a" (', "other.lark:3:9: Expecting a value"),
        (b"%import .main.start\na: start", "its imports go round in a circle"),
        (b'a: "\xe9"', "main.lark: a file that it imports is not UTF-8"),
    ],
)
def test_a_fault_in_an_import_is_told_from_one_in_the_file(tmp_path, imported, message):
    (tmp_path / "other.lark").write_bytes(imported)
    (tmp_path / "main.lark").write_text("start: a\n%import .other.a")
    with pytest.raises(modelcc.ModelError, match=message):
        modelcc.load(tmp_path / "main.lark")


def test_larks_own_grammar_reads_grammars():
    parser, oracle = modelcc.load(SHIPPED / "lark.lark"), lark.Lark.open(SHIPPED / "lark.lark")
    text = 'start: a "b"* -> c // Why.\n  | [D]\n%ignore " "\n'
    assert plain(parser.parse(text)) == plain(oracle.parse(text))
    assert parser.parse_file(SHIPPED / "python.lark").label == "start"


@pytest.mark.parametrize(
    ("name", "message"),
    [("common", "no rules"), ("unicode", "no rules"), ("python", "%declare leaves _DEDENT")],
)
def test_the_other_shipped_grammars_name_what_stops_them(name, message):
    with pytest.raises(modelcc.ModelError, match=message):
        modelcc.load(SHIPPED / f"{name}.lark", start="file_input")


def test_the_exports_are_current():
    stale = [path.name for path, text in exports().items() if path.read_text("utf-8") != text]
    assert not stale, "run python -m grammars.export"


def test_the_xbar_export_is_a_lark_grammar_that_owns_up():
    text = (GRAMMARS / "xbar.lark").read_text("utf-8")
    assert "// - probabilities" in text and "// - matchers" in text
    lark.Lark(text)


def classes(element):
    return [type(found).__name__.lower() for found in modelcc.walk(element)]


@pytest.mark.parametrize(
    ("model", "pieces"),
    [(calculator, ["1", "-", "*", "^", "(2+3)"]), (json_model, ["[", "]", ",", '{"\\"":true}'])],
)
def test_an_export_reads_the_same_texts_in_the_same_way(model, pieces):
    oracle = lark.Lark(model.parser.grammar.to_lark(), ambiguity="explicit")
    for text in (" ".join(found) for size in range(6) for found in product(pieces, repeat=size)):
        if accepts(model.parser, text):
            labels = [tree.data for tree in oracle.parse(text).iter_subtrees_topdown()]
            assert labels == classes(model.parser.parse(text))
        else:
            assert not accepts(oracle, text)


def test_a_cfg_exports_and_prints():
    grammar = modelcc.load(GRAMMARS / "telescope.cfg").grammar
    assert "VP = V NP | VP PP ;" in str(grammar)
    oracle = lark.Lark(grammar.to_lark())
    assert accepts(oracle, "I saw the old man on a hill") and not accepts(oracle, "I saw aman")


@pytest.mark.parametrize(
    "source",
    [
        r"\x2e",
        r"a/\/",
        r'\\"',
        r"\"'",
        "a\n",
        r"\n\t",
        "(?i)a",
        "(?x) a \\n # b",
        r"(?a)\w",
        r"\\n",
    ],
)
def test_lark_reads_an_exported_regex_unchanged(source):
    oracle = lark.Lark(f"start: {lark_regex(re.compile(source))}")
    for text in [".", "a", "A", "é", "a//", '\\"', '"', "\"'", "a\n", "\n\t", "\\n"]:
        assert accepts(oracle, text) == bool(re.fullmatch(source, text))
