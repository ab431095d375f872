"""Makes a language's files from treebanks. Only `learning` needs PyTorch."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from modelcc.languages import contractions, roles
from modelcc.languages.conversion import to_sentence
from modelcc.languages.features import cased
from modelcc.languages.language import CONTRACTIONS, COUNTS, NETWORK, Language
from modelcc.languages.training.counting import count
from modelcc.languages.treebank import Tree, TreebankError, check_tree


def train(
    language: Language, trees: Sequence[Tree], seed: int = 0, report: Callable[[str], None] = print
) -> None:
    """Writes into the language's directory. With 0 `epochs`, its network stays as it is.

    Raises:
        TreebankError: There is no sentence, or one that `check_example` refuses.
    """
    if not trees:
        raise TreebankError("there is no sentence to train on")
    for tree in trees:
        check_example(tree)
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
    contractions.save(contractions.learned(trees), language.directory / CONTRACTIONS)
    if language.train_more:
        language.train_more(trees, language.directory)


def check_example(tree: Tree) -> None:
    """Raises `TreebankError` unless it is a tree with universal tags.

    A network that had learned another tag would give words that the model has no class for.
    """
    check_tree(tree.tokens)
    for token in tree.tokens:
        if token.tag not in roles.WORD_CLASS_OF:
            problem = f"{token.form!r} in {tree.text!r} has the tag {token.tag!r}"
            raise TreebankError(f"{problem}; give a universal one in the fourth column")


def _entry(text: str, language: Language) -> str:
    return language.spelling.word.sub(lambda word: cased(word[0]), text)
