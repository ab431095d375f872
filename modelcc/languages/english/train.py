"""Counts the English parameters from treebanks and WordNet.

python -m modelcc.languages.english.train en_ewt-train.conllu --wordnet DIRECTORY
"""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from modelcc.languages import xbar
from modelcc.languages.english import PARAMETERS, spelling, wordnet
from modelcc.languages.parameters import Parameters
from modelcc.languages.training.conversion import ConversionError, to_sentence
from modelcc.languages.training.counting import count
from modelcc.languages.training.dependencies import dependency_tree, read_treebank

# An entry that the treebank lacks must be rarer than one that it has once.
_UNSEEN_COUNT = 0.02


def train(treebanks: Sequence[Path], wordnet_directory: Path) -> tuple[Parameters, int, int]:
    """The parameters, the number of trees that they were counted from, and the number read."""
    names = wordnet.names(wordnet_directory)
    trees = [dependency_tree(tokens, names) for path in treebanks for tokens in read_treebank(path)]
    sentences = []
    for tree in trees:
        with suppress(ConversionError):
            sentences.append(to_sentence(tree))
    parameters = count(sentences, spelling.normalize_entry)
    # The treebank keeps "it's" whole where it is a slip for "its". That would hide the verb.
    for entry in list(filter(spelling.is_contraction, parameters.words)):
        del parameters.words[entry]
    listed = {xbar.ProperNoun: names, xbar.CommonNoun: wordnet.collocations(wordnet_directory)}
    for cls, entries in listed.items():
        for entry in entries:
            counts = parameters.words.setdefault(spelling.normalize_entry(entry), {})
            counts.setdefault(cls.__name__, _UNSEEN_COUNT)
    return parameters, len(sentences), len(trees)


def main(arguments: Sequence[str] | None = None) -> None:
    command = argparse.ArgumentParser(description="Count the English lexicon and probabilities.")
    command.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain or .xz")
    command.add_argument("--wordnet", type=Path, required=True, help="the folder of data.noun")
    command.add_argument("--output", type=Path, default=PARAMETERS)
    options = command.parse_args(arguments)
    try:
        parameters, converted, read = train(options.treebanks, options.wordnet)
        parameters.save(options.output)
    except OSError as error:
        command.error(str(error))
    print(f"{converted:,} of {read:,} trees converted, {len(parameters.words):,} entries")


if __name__ == "__main__":
    main()
