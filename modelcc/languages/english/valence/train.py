"""Counts English verb frames: `python -m modelcc.languages.english.valence.train --help`."""

import argparse
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from modelcc import Error
from modelcc.languages.english.valence import FRAMES, clause_slot
from modelcc.languages.english.valence.comparison import comparison
from modelcc.languages.treebank import Tree, read_treebank
from modelcc.languages.valence import Slot, Valence, frame_of, with_slot

_QUOTES = frozenset({'"', "“", "”", "``", "''"})


class _Use(NamedTuple):
    """One verb in a tree. `shown` is its frame as far as what follows it tells."""

    form: str
    lemma: str
    frame: str
    shown: str


def train(treebanks: Sequence[Path]) -> Valence:
    """From CoNLL-U files with lemmas and features, plain or .xz."""
    frames, lemmas, shown = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    participles = set()
    for use in (use for path in treebanks for use in _uses(path)):
        frames[use.lemma][use.frame] += 1
        lemmas[use.form][use.lemma] += 1
        shown[use.frame][use.shown] += 1
        if use.frame == "passive" or use.form.endswith("ed"):
            participles.add(use.form)
    commonest = {form: counts.most_common(1)[0][0] for form, counts in lemmas.items()}
    return Valence(dict(frames), commonest, frozenset(participles), dict(shown))


def _uses(path: Path) -> Iterator[_Use]:
    trees, rows = read_treebank(path), _lemmas_and_features(path)
    for tree in trees:
        verb = _Dependents(tree)
        for index, token in enumerate(tree.tokens):
            lemma, features = next(rows)
            if token.tag == "VERB" and token.relation not in ("amod", "case", "mark", "fixed"):
                every, following = verb.slots(index)
                every |= Slot.PASSIVE if "Voice=Pass" in features else Slot.NONE
                form = token.form.lower()
                lemma = form if lemma == "_" else lemma.lower()
                yield _Use(form, lemma, frame_of(every), frame_of(following))


def _lemmas_and_features(path: Path) -> Iterator[tuple[str, str]]:
    """The columns that `read_treebank` leaves out, for each word of a file that it has read."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        for columns in (line.removeprefix("\ufeff").split("\t") for line in file):
            if columns[0].isdigit():
                yield columns[2], columns[5]


class _Dependents:
    def __init__(self, tree: Tree) -> None:
        self._tokens = tree.tokens
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, token in enumerate(tree.tokens):
            self._children[token.head].append(index)

    def slots(self, verb: int) -> tuple[Slot, Slot]:
        """All of a verb's arguments, and those that its verbal phrase has as such."""
        every = following = Slot.NONE
        for child in self._children[verb]:
            slot, is_shown = self._slot(child, verb)
            every = with_slot(every, slot)
            following = with_slot(following, slot) if is_shown and child > verb else following
        return every, following

    def _slot(self, child: int, verb: int) -> tuple[Slot, bool]:
        token = self._tokens[child]
        relation = token.relation.partition(":")[0]
        own = {self._tokens[each].relation for each in self._children[child]}
        if relation in ("obj", "iobj"):
            return Slot.NP, True
        if relation == "obl" and "case" in own and child > verb:
            return Slot.PP, True
        if relation == "xcomp" and token.tag != "VERB" and not own & {"cop", "mark"}:
            return (Slot.ADJECTIVE, True) if token.tag == "ADJ" else (Slot.NP, False)
        if relation not in ("ccomp", "xcomp"):
            return Slot.NONE, False
        first = self._first(child)
        if relation == "ccomp" and (child < verb or self._tokens[first - 1].form in _QUOTES):
            return Slot.QUOTE, self._tokens[first].form in _QUOTES
        opening = " ".join(token.form for token in self._tokens[first : first + 2])
        return clause_slot(opening, relation == "xcomp"), True

    def _first(self, word: int) -> int:
        while self._children[word] and self._children[word][0] < word:
            word = self._children[word][0]
        return word


def main(arguments: Sequence[str] | None = None) -> None:
    command = argparse.ArgumentParser(description="Count the argument frames of English verbs.")
    command.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain or .xz")
    command.add_argument("--output", type=Path, default=FRAMES)
    command.add_argument("--compare", type=Path, help="a text with the report's Markdown table")
    options = command.parse_args(arguments)
    try:
        valence = train(options.treebanks)
        valence.save(options.output)
        uses = sum(sum(counts.values()) for counts in valence.frames.values())
        print(f"{uses:,} uses of {len(valence.frames):,} verbs")
        if options.compare:
            print(comparison(valence, options.compare.read_text("utf-8-sig")))
    except (OSError, Error) as error:
        command.error(str(error))


if __name__ == "__main__":
    main()
