"""Large grammars in NLTK's formats, read from the data directory. A text is a sentence a line."""

import lzma
import math
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import modelcc
from benchmarks.rows import Comparison, Contender, Parse, Row

ENCODING = "latin-1"
DIGITS = 6


def tag_sequences(length: int, data: Path) -> str:
    lines = (data / "gum-tags.txt").read_text(ENCODING).splitlines()
    return "\n".join(line for line in lines if len(line.split()) == length)


def gum_rules(data: Path) -> dict[tuple[str, ...], float]:
    """The log probability of each `(left, *right)`; terminals keep their quotes."""
    rules = [line.split() for line in (data / "gum.pcfg").read_text(ENCODING).splitlines()]
    return {(left, *right): math.log(float(weight[1:-1])) for left, _, *right, weight in rules}


def build_gum(data: Path) -> Parse:
    parser, rules = modelcc.load(data / "gum.pcfg"), gum_rules(data)
    return lambda text: ([parser.parse(line) for line in text.splitlines()], rules)


def tree_scores(found: tuple[list, dict]) -> list[float]:
    """Scores worked out from the trees, so that the trees are checked too."""
    trees, rules = found

    def score(tree) -> float:
        right = tree.children
        symbols = [quoted[child] if isinstance(child, str) else child.label for child in right]
        below = sum(score(child) for child in right if not isinstance(child, str))
        return rules[tree.label, *symbols] + below

    quoted = {symbol[1:-1]: symbol for rule in rules for symbol in rule if symbol[0] in "'\""}
    return rounded([score(tree) for tree in trees])


def rounded(scores: list[float]) -> list[float]:
    return [round(score, DIGITS) for score in scores]


def genlm_gum(data: Path, semiring: type, weigh: Callable[[float], object]):
    """`gum.pcfg` as genlm-grammar's `CFG`. `weigh` takes a rule's log probability."""
    from genlm.grammar import CFG

    rules = gum_rules(data)
    terminals = {symbol[1:-1] for rule in rules for symbol in rule if symbol[0] in "'\""}
    grammar = CFG(R=semiring, S="<ROOT>", V=terminals)
    for rule, weight in rules.items():
        symbols = [symbol[1:-1] if symbol[0] in "'\"" else f"<{symbol}>" for symbol in rule]
        grammar.add(weigh(weight), *symbols)
    return grammar


def build_genlm(data: Path) -> Parse:
    """genlm-grammar gives the best score without its tree."""
    from genlm.grammar.parse.earley import Earley
    from genlm.grammar.semiring import MaxPlus

    earley = Earley(genlm_gum(data, MaxPlus, MaxPlus))

    def score(line: str) -> float:
        earley.clear_cache()
        return earley(tuple(line.split())).score

    return lambda text: [score(line) for line in text.splitlines()]


def counted_commands(data: Path) -> list[tuple[str, int]]:
    text = (data / "commandtalk_sentences.txt").read_text(ENCODING)
    return [(words, int(count)) for count, words in re.findall(r"(?m)^(\d+) : (.*)$", text)]


def commands(number: int, data: Path) -> str:
    return "\n".join(words for words, _ in counted_commands(data)[:number])


def published_counts(text: str, data: Path) -> list[int]:
    counts = dict(counted_commands(data))
    return [counts[line] for line in text.splitlines()]


def commandtalk_loader(data: Path, load):
    """A function that calls `load` on the unpacked grammar, which lasts as long as it does."""
    directory = tempfile.TemporaryDirectory()
    packed = (data / "commandtalk.cfg.xz").read_bytes()
    Path(directory.name, "commandtalk.cfg").write_bytes(lzma.decompress(packed))
    return lambda: load(Path(directory.name, "commandtalk.cfg"))


def modelcc_counter(path: Path) -> Parse:
    parser = modelcc.load(path, encoding=ENCODING)

    def count(line: str) -> int:
        try:
            return parser.parse_all(line).count()
        except modelcc.ParseError:
            return 0

    return lambda text: [count(line) for line in text.splitlines()]


def nltk_counter(path: Path) -> Parse:
    """Counts on the chart, where NLTK's own way would build every tree."""
    from nltk import CFG
    from nltk.parse.chart import LeftCornerChartParser

    grammar = CFG.fromstring(path.read_text(ENCODING))
    parser = LeftCornerChartParser(grammar)

    def count(line: str) -> int:
        words = line.split()
        try:
            grammar.check_coverage(words)
        except ValueError:
            return 0
        chart = parser.chart_parse(words)

        @cache
        def trees(edge) -> int:
            ways = chart.child_pointer_lists(edge)
            return sum(math.prod(map(trees, children)) for children in ways)

        roots = chart.select(start=0, end=len(words), lhs=grammar.start(), is_complete=True)
        return sum(map(trees, roots))

    return lambda text: [count(line) for line in text.splitlines()]


def counting(counter) -> Contender:
    return Contender(lambda data: commandtalk_loader(data, counter)(), list)


def loading(counter) -> Contender:
    """A first sentence is timed too, so that no part of the loading can be put off."""

    def build(data: Path) -> Parse:
        load = commandtalk_loader(data, counter)
        return lambda text: load()(text)

    return Contender(build, list)


GUM = Row(
    "gum",
    tag_sequences,
    size=20,
    quick_size=5,
    contenders={
        "modelcc": Contender(build_gum, tree_scores),
        "genlm-grammar": Contender(build_genlm, rounded),
    },
    comparisons=[
        Comparison(
            "`gum.pcfg`, five sentences of 20 tags, best reading", "genlm-grammar", at_least=100
        )
    ],
    needs_data=True,
)

COMMANDTALK = Row(
    "commandtalk",
    commands,
    size=162,
    quick_size=10,
    contenders={"modelcc": counting(modelcc_counter), "NLTK left-corner": counting(nltk_counter)},
    comparisons=[Comparison("CommandTalk, 162 sentences, counts", "NLTK left-corner", at_least=50)],
    expected=published_counts,
    needs_data=True,
)

LOADING = Row(
    "loading",
    commands,
    size=1,
    quick_size=1,
    contenders={"modelcc": loading(modelcc_counter), "NLTK": loading(nltk_counter)},
    comparisons=[
        Comparison("CommandTalk, loading 28,851 rules and a first sentence", "NLTK", seconds=2)
    ],
    expected=published_counts,
    needs_data=True,
)
