"""A natural language: its habits of writing, and the directory of what was trained for it."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import attrs

from modelcc import (
    Context,
    Lexicon,
    ModelError,
    Parser,
    Syntax,
    generate,
    probability,
    setup,
    span,
)
from modelcc.languages import contractions, xbar
from modelcc.languages.analysis import THRESHOLD
from modelcc.languages.dependencies import arcs_of, label_by_class
from modelcc.languages.features import cased
from modelcc.languages.network import Network, Weights
from modelcc.languages.parameters import Parameters
from modelcc.languages.scorer import Scorer
from modelcc.languages.spelling import SPACED, Spelling
from modelcc.languages.treebank import Tree

NETWORK, COUNTS, CONTRACTIONS = "network.npz", "counts.json.xz", "contractions.json"

_MEMORY = 600  # Characters before a sentence in which its pronouns look for nouns.
_ANTECEDENTS = xbar.CommonNoun, xbar.ProperNoun


def combined(*syntaxes: Syntax) -> Syntax:
    """All their annotations. With `|`, a later syntax would replace a place's whole list."""
    found: Syntax = {}
    for syntax in syntaxes:
        for place, annotations in syntax.items():
            found[place] = [*found.get(place, ()), *annotations]
    return found


def nearness(pronoun: xbar.Pronoun, context: Context) -> float:
    """A rule of thumb for antecedents: a near noun is likelier, and an earlier one."""
    if (reference := context.reference) is None:
        return 0.2
    return (1 if reference.kind == "anaphoric" else 0.15) / (1 + reference.distance / 100)


def _nearest_antecedent() -> Syntax:
    return {(xbar.Pronoun, "antecedent"): [probability(nearness)]}


@attrs.frozen
class Language:
    """What a language's module declares. `attrs.evolve` gives one with other files.

    Attributes:
        directory: Where `modelcc train` writes.
        anaphors: The pronouns that may have an antecedent, in lower case.
        epochs: How long the bundled network was trained.
        hooks: Gives the constraints and estimators that are written by hand.
        train_more: Makes further files of the language from its trees, in a directory.
    """

    directory: Path
    spelling: Spelling
    anaphors: frozenset[str]
    epochs: int
    hooks: Callable[[], Syntax] = _nearest_antecedent
    train_more: Callable[[Sequence[Tree], Path], None] | None = None

    def syntax(
        self,
        *,
        scorer: bool = True,
        tokenized: bool = False,
        threshold: float = THRESHOLD,
        lexicon: Lexicon | None = None,
    ) -> Syntax:
        """A new mapping for `generate(Sentence, syntax=...)`.

        Args:
            scorer: Whether the network ranks readings. If not, constant probabilities do.
            tokenized: Whether the words are just what lies between white space.
            threshold: The scorer drops tags and arcs that are less probable than this.
            lexicon: Without the scorer, takes the counted one's place. Its tags are class names.
        """
        if not scorer:
            return combined(self._constants(tokenized, lexicon), self.hooks())
        if lexicon is not None:
            raise ModelError("syntax(lexicon=)", "the scorer has no lexicon", "give scorer=False")
        if not 0 < threshold < 0.05:
            problem = f"{threshold!r} is not a small probability"
            raise ModelError("syntax(threshold=)", problem, "give more than 0 and less than 0.05")
        return combined(_scorer(self, tokenized, threshold).syntax(), self.hooks())

    def parser(self, *, scorer: bool = True, tokenized: bool = False) -> Parser[xbar.Sentence]:
        """The parser for one sentence, built once."""
        return _parser(self, scorer, tokenized)

    def parse(self, text: str) -> list[xbar.Sentence]:
        """The best reading of each sentence of a passage, with spans into the passage.

        A pronoun may refer to a noun of an earlier sentence.
        """
        return list(self.sentences(text, self.parser()))

    def sentences(self, text: str, parser: Parser[xbar.Sentence]) -> Iterator[xbar.Sentence]:
        """The same, one at a time, with any parser over this language."""
        nouns: deque[xbar.Word] = deque()
        for start, end in self.spelling.sentence_bounds(text):
            while nouns and span(nouns[0]).start < start - _MEMORY:
                nouns.popleft()
            sentence = parser.parse(text, nouns, start=start, end=end)
            nouns += [arc.word for arc in arcs_of(sentence) if isinstance(arc.word, _ANTECEDENTS)]
            yield sentence

    def word(self, tokenized: bool) -> re.Pattern[str]:
        """The regex for one word or sign."""
        return SPACED if tokenized else self.spelling.word

    def parameters(self) -> Parameters:
        return Parameters.load(self.directory / COUNTS)

    def lexicon(
        self, words: Mapping[str, Mapping[str, float]], tokenized: bool, scale: float = 1
    ) -> Lexicon:
        """For counts by word class, in which one occurrence counts as `scale`."""
        return Lexicon(
            words,
            given="tag",
            smoothing=0.5 * scale,
            guess=True,
            threshold=0.005,
            case="prefer",
            word=self.word(tokenized),
            normalize=cased,
        )

    def _constants(self, tokenized: bool, lexicon: Lexicon | None) -> Syntax:
        parameters = self.parameters()
        lexicon = lexicon or self.lexicon(parameters.words, tokenized)
        return combined(parameters.syntax(lexicon), {xbar.Sentence: [setup(label_by_class)]})


@cache
def _scorer(language: Language, tokenized: bool, threshold: float) -> Scorer:
    network = _network(language.directory)
    table = {} if tokenized else contractions.load(language.directory / CONTRACTIONS)
    return Scorer(network, language.word(tokenized), table, language.anaphors, threshold)


@cache
def _network(directory: Path) -> Network:
    return Network(Weights.load(directory / NETWORK))


@cache
def _parser(language: Language, scorer: bool, tokenized: bool) -> Parser[xbar.Sentence]:
    return generate(xbar.Sentence, syntax=language.syntax(scorer=scorer, tokenized=tokenized))
