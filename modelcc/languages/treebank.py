"""Dependency trees, and their CoNLL-U files (https://universaldependencies.org/format.html)."""

import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from modelcc import Error, ParseError
from modelcc.files import decode

ROOT = -1


class TreebankError(Error):
    """A CoNLL-U file is malformed."""


class Token(NamedTuple):
    """A syntactic word. `head` counts from 0, and is `ROOT` for the root or where it is unknown."""

    form: str
    tag: str = "_"
    head: int = ROOT
    relation: str = "_"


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


def read_treebank(path: Path) -> list[Tree]:
    """The trees of a CoNLL-U file, plain or .xz."""
    try:
        content = path.read_bytes()
        content = lzma.decompress(content) if path.suffix == ".xz" else content
        return list(read_trees(decode(content, "utf-8")))
    except (TreebankError, ParseError, lzma.LZMAError) as error:
        raise TreebankError(f"{path}: {error}") from None


def read_trees(text: str) -> Iterator[Tree]:
    """Raises `TreebankError` at a line that is not CoNLL-U."""
    tree = Tree([], [])
    for number, line in enumerate([*_lines(text), ""], 1):
        try:
            if line.strip() and not line.startswith("#"):
                _add_row(tree, line.split("\t"))
            elif line.startswith(("# newpar", "# newdoc")):
                tree = tree._replace(opens_paragraph=True)
            elif not line.strip() and tree.written:
                yield _checked(tree)
                tree = Tree([], [])
        except ValueError as error:
            raise TreebankError(f"line {number} is not CoNLL-U: {error}") from None


def _lines(text: str) -> list[str]:
    """Files that were joined have a byte order mark wherever one began."""
    return [line.removeprefix("\ufeff") for line in re.split(r"\r{0,2}\n|\r", text)]


def _add_row(tree: Tree, columns: list[str]) -> None:
    if len(columns) != 10 or not columns[1].strip():
        raise ValueError("it needs ten columns between tabs, with a word in the second")
    index, form, _, tag, _, _, head, relation, _, notes = columns
    if "." in index:  # An empty node, which only the enhanced graph has.
        return
    first, _, last = index.partition("-")
    if int(first) != len(tree.tokens) + 1:
        raise ValueError(f"word {len(tree.tokens) + 1} should come next")
    if not tree.written or tree.written[-1].stop < int(first):
        has_space = "SpaceAfter=No" not in notes
        tree.written.append(Written(form, int(first) - 1, int(last or first), has_space))
    if not last:
        tree.tokens.append(Token(form, tag, ROOT if head == "_" else int(head) - 1, relation))


def _checked(tree: Tree) -> Tree:
    size = len(tree.tokens)
    if tree.written[-1].stop != size or not all(ROOT <= t.head < size for t in tree.tokens):
        raise ValueError("the sentence that ends here refers to a word that it lacks")
    return tree


def format_conllu(tree: Tree, comments: Iterable[tuple[str, object]] = ()) -> str:
    """The lines of one sentence. A file needs a blank line after each."""
    lines = [f"# {name} = {value}" for name, value in [*comments, ("text", tree.text)]]
    for form, first, stop, has_space in tree.written:
        notes = "_" if has_space else "SpaceAfter=No"
        if stop - first > 1:
            lines.append("\t".join([f"{first + 1}-{stop}", form, *"_" * 7, notes]))
            notes = "_"
        for index, (word, tag, head, relation) in enumerate(tree.tokens[first:stop], first + 1):
            lines.append(f"{index}\t{word}\t_\t{tag}\t_\t_\t{head + 1}\t{relation}\t_\t{notes}")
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
