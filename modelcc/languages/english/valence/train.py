"""Counts English verb frames: `python -m modelcc.languages.english.valence.train --help`."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from modelcc import Error
from modelcc.files import decode
from modelcc.languages.english.valence import FRAMES, clause_slot
from modelcc.languages.english.valence.comparison import comparison
from modelcc.languages.treebank import Tree, dependents, read_treebank
from modelcc.languages.valence import Slot, Valence, frame_of, with_slot

_QUOTES = frozenset({'"', "“", "”", "``", "''"})


class _Use(NamedTuple):
    """One verb in a tree. `shown` is its frame as far as what follows it tells."""

    form: str
    lemma: str
    frame: str
    shown: str


def train(trees: Iterable[Tree]) -> Valence:
    """From trees with lemmas and features."""
    frames, lemmas, shown = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    participles = set()
    for use in (use for tree in trees for use in _uses(tree)):
        frames[use.lemma][use.frame] += 1
        lemmas[use.form][use.lemma] += 1
        shown[use.frame][use.shown] += 1
        if use.frame == "passive" or use.form.endswith("ed"):
            participles.add(use.form)
    commonest = {form: counts.most_common(1)[0][0] for form, counts in lemmas.items()}
    return Valence(dict(frames), commonest, frozenset(participles), dict(shown))


def _uses(tree: Tree) -> Iterator[_Use]:
    arguments = _Arguments(tree)
    for index, token in enumerate(tree.tokens):
        if token.tag == "VERB" and token.relation not in ("amod", "case", "mark", "fixed"):
            every, following = arguments.slots(index)
            every |= Slot.PASSIVE if "Voice=Pass" in token.features else Slot.NONE
            lemma = token.form if token.lemma == "_" else token.lemma
            yield _Use(token.form.lower(), lemma.lower(), frame_of(every), frame_of(following))


class _Arguments:
    def __init__(self, tree: Tree) -> None:
        self._tokens, self._children = tree.tokens, dependents(tree.tokens)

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
    command.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain or packed")
    command.add_argument("--output", type=Path, default=FRAMES)
    command.add_argument("--compare", type=Path, help="a text with the report's Markdown table")
    options = command.parse_args(arguments)
    try:
        valence = train(tree for path in options.treebanks for tree in read_treebank(path))
        if not valence.frames:  # Saving would replace good counts with none.
            raise Error("the files have no verb")
        valence.save(options.output)
        uses = sum(sum(counts.values()) for counts in valence.frames.values())
        print(f"{uses:,} uses of {len(valence.frames):,} verbs")
        if options.compare:
            print(comparison(valence, decode(options.compare.read_bytes(), "utf-8")))
    except (OSError, Error) as error:
        command.error(str(error))


if __name__ == "__main__":
    main()
