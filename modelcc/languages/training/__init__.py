"""Makes a language's files from treebanks. Only `learning` needs PyTorch."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from modelcc.languages.conversion import check_tree, to_sentence
from modelcc.languages.features import cased
from modelcc.languages.language import CONTRACTIONS, COUNTS, NETWORK, Language
from modelcc.languages.training.counting import count
from modelcc.languages.treebank import Tree, TreebankError


def train(
    language: Language, trees: Sequence[Tree], seed: int = 0, report: Callable[[str], None] = print
) -> None:
    """Writes into the language's directory. With 0 `epochs`, its network stays as it is.

    Raises:
        TreebankError: There is no sentence, or one that is not a tree.
    """
    if not trees:
        raise TreebankError("there is no sentence to train on")
    for tree in trees:
        check_tree(tree.tokens)
    language.directory.mkdir(parents=True, exist_ok=True)
    if language.epochs:
        from modelcc.languages.training.learning import learn

        learn(trees, language.epochs, seed, report).save(language.directory / NETWORK)
    sentences = []
    for tree in trees:
        with suppress(TreebankError):
            sentences.append(to_sentence(tree.tokens, language.anaphors))
    report(f"{len(sentences):,} of {len(trees):,} trees converted")
    count(sentences, lambda entry: _entry(entry, language)).save(language.directory / COUNTS)
    table = json.dumps(contractions(trees), ensure_ascii=False, sort_keys=True)
    (language.directory / CONTRACTIONS).write_text(table + "\n", encoding="utf-8")


def _entry(text: str, language: Language) -> str:
    return language.spelling.word.sub(lambda word: cased(word[0]), text)


def contractions(trees: Sequence[Tree]) -> dict[str, tuple[str, ...]]:
    """The tokens that are more often several words than one, and have a letter for each."""
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for tree in trees:
        for form, first, stop, _ in tree.written:
            words = tuple(token.form.lower() for token in tree.tokens[first:stop])
            readings[form.lower().replace("’", "'")][words] += 1
    usual = {form: counts.most_common(1)[0] for form, counts in readings.items()}
    # One that was seen once is as likely a slip, such as "students" for "student's".
    return {f: words for f, (words, n) in usual.items() if 1 < len(words) <= len(f) and n > 1}
