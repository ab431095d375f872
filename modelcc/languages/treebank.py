"""Dependency trees, and their CoNLL-U files (https://universaldependencies.org/format.html)."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from modelcc import Error, ParseError
from modelcc.files import decode
from modelcc.languages.lines import File
from modelcc.packed import unpacked

ROOT = -1

_ID = re.compile(r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|(?P<empty>\.\d+))?", re.ASCII)


class TreebankError(Error):
    """A CoNLL-U file is malformed."""


class Token(NamedTuple):
    """A syntactic word. `head` counts from 0, and is `ROOT` for the root or where it is unknown."""

    form: str
    tag: str = "_"
    head: int = ROOT
    relation: str = "_"
    lemma: str = "_"
    features: str = "_"


class Written(NamedTuple):
    """A token as the text has it: the words from `first` up to, but without, `stop`."""

    form: str
    first: int
    stop: int
    has_space: bool = True


class Tree(NamedTuple):
    tokens: list[Token]
    written: list[Written]
    opens_paragraph: bool = False

    @property
    def text(self) -> str:
        return "".join(token.form + " " * token.has_space for token in self.written).rstrip()


def read_treebank(path: File, check: Callable[[Tree], None] | None = None) -> list[Tree]:
    """The trees of a CoNLL-U file, plain, gzip or xz."""
    try:
        with unpacked(path) as file:
            return list(read_trees(decode(file.read(), "utf-8"), check))
    except (TreebankError, ParseError, ValueError) as error:
        raise TreebankError(f"{path}: {error}") from None


def read_trees(text: str, check: Callable[[Tree], None] | None = None) -> Iterator[Tree]:
    """Raises `TreebankError` at a line that is not CoNLL-U, or a tree that `check` refuses."""
    tree = Tree([], [])
    for number, line in enumerate([*_lines(text), ""], 1):
        try:
            if line.strip() and not line.startswith("#"):
                _add_row(tree, line.split("\t"))
            elif line.startswith(("# newpar", "# newdoc")):
                tree = tree._replace(opens_paragraph=True)
            elif not line.strip() and tree.written:
                _check_numbers(tree)
                if check:
                    check(tree)
                yield tree
                tree = Tree([], [])
        except ValueError as error:
            raise TreebankError(f"line {number} is not CoNLL-U: {error}") from None
        except TreebankError as error:
            raise TreebankError(f"before line {number}: {error}") from None


def _lines(text: str) -> list[str]:
    """Files that were joined have a byte order mark wherever one began."""
    return [line.removeprefix("\ufeff") for line in re.split(r"\r{0,2}\n|\r", text)]


def _add_row(tree: Tree, columns: list[str]) -> None:
    if len(columns) != 10 or not columns[1].strip():
        raise ValueError("it needs ten columns between tabs, with a word in the second")
    index, form, lemma, tag, _, features, head, relation, _, notes = map(str.strip, columns)
    if not (numbers := _ID.fullmatch(index)):
        raise ValueError(f"{index[:20]!r} is not the number of a word")
    if numbers["empty"]:  # Only the enhanced graph has such nodes.
        return
    first, stop = len(tree.tokens), int(numbers["last"] or numbers["first"])
    is_covered = bool(tree.written) and tree.written[-1].stop > first
    if int(numbers["first"]) != first + 1 or (numbers["last"] and is_covered):
        raise ValueError(f"word {first + 1} should come next")
    if numbers["last"] and stop - first < 2:
        raise ValueError(f"the range {index} needs two words or more")
    if not is_covered:
        tree.written.append(Written(form, first, stop, "SpaceAfter=No" not in notes.split("|")))
    if not numbers["last"]:
        tree.tokens.append(Token(form, tag, _head(head), relation, lemma, features))


def _head(column: str) -> int:
    if column != "_" and not column.isdecimal():
        raise ValueError(f"the head {column[:20]!r} is not the number of a word")
    return ROOT if column == "_" else int(column) - 1


def _check_numbers(tree: Tree) -> None:
    size = len(tree.tokens)
    if tree.written[-1].stop != size or not all(ROOT <= t.head < size for t in tree.tokens):
        raise ValueError("the sentence that ends here refers to a word that it lacks")


def check_tree(tokens: Sequence[Token]) -> None:
    """Raises `TreebankError` unless there is one root, and every word is under it."""
    below = dependents(tokens)
    reached = below[ROOT][:1]
    for head in reached:
        reached += below[head]
    if not tokens or len(reached) != len(tokens):
        text = " ".join(token.form for token in tokens)
        raise TreebankError(f"the heads of {text!r} do not form a tree")


def dependents(tokens: Sequence[Token]) -> dict[int, list[int]]:
    """Those of each word and of `ROOT`, in order."""
    found: dict[int, list[int]] = defaultdict(list)
    for index, token in enumerate(tokens):
        found[token.head].append(index)
    return found


def format_conllu(tree: Tree, comments: Iterable[tuple[str, object]] = ()) -> str:
    """The lines of one sentence. A file needs a blank line after each."""
    lines = [f"# {name} = {value}" for name, value in [*comments, ("text", tree.text)]]
    for form, first, stop, has_space in tree.written:
        notes = "_" if has_space else "SpaceAfter=No"
        if stop - first > 1:
            lines.append("\t".join([f"{first + 1}-{stop}", form, *"_" * 7, notes]))
            notes = "_"
        for index in range(first, stop):
            word, tag, head, relation, lemma, features = tree.tokens[index]
            columns = index + 1, word, lemma, tag, "_", features, head + 1, relation, "_", notes
            lines.append("\t".join(map(str, columns)))
    return "\n".join(lines) + "\n"


def joined(trees: Iterable[Tree]) -> Tree:
    """One tree for the parts of a long sentence. The later ones depend on the first."""
    tokens, written, root = list[Token](), list[Written](), ROOT
    for tree in trees:
        offset = len(tokens)
        written += [w._replace(first=w.first + offset, stop=w.stop + offset) for w in tree.written]
        for token in tree.tokens:
            if token.head != ROOT:
                token = token._replace(head=token.head + offset)
            elif offset:
                token = token._replace(head=root, relation="parataxis")
            else:
                root = len(tokens)
            tokens.append(token)
    return Tree(tokens, written)
