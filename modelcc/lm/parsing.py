"""Any probabilistic parser as a language model, through its prefix probabilities.

One parse of the history gives the probability of each kind of token coming next (Jurafsky et al.
1995). A table, made once by scanning the vocabulary, shares each kind out among its words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np

from modelcc import LimitError, ParseError, Parser, Prefix
from modelcc.errors import END_OF_INPUT
from modelcc.lm.arrays import Floats, Integers, ascends, sums_to_one
from modelcc.lm.checks import check_word
from modelcc.lm.corpus import Corpus, Sentence, Sentences, training_text
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import END_ID, UNKNOWN_ID, Vocabulary

Shares: TypeAlias = tuple[Integers, Floats]
"""Some words of the vocabulary, ascending, and their probabilities, which sum to 1."""

_SMOOTHING = 1e-3
_SAMPLE = 2_000  # Tokens of the training text that are parsed to see how common each kind is.
_LONGEST_SAMPLED = 100  # Words. A parse is cubic, and a line may hold a whole chapter.


class ParserModel(LanguageModel):
    """The parser reads the words of the history as they are, with a space after each.

    Where a word does not parse, a new sentence starts with it, or failing that after it. Hooks play
    no part. What the parser expects and the vocabulary lacks goes to the unknown word.

    Args:
        vocabulary: A token gives each word that it matches the matcher's or the learned
            probability. Where these sum to more than 1, as with a regex, they are scaled down.
        smoothing: The share of every distribution that is spread evenly, so that nothing is
            impossible. With 0, a sentence has the probability that the parser's prefixes give it.
    """

    def __init__(
        self,
        parser: Parser[Any],
        vocabulary: Vocabulary,
        *,
        smoothing: float = _SMOOTHING,
        _tokens: Mapping[str, Shares] | None = None,
    ) -> None:
        if not 0 <= smoothing <= 1:
            raise ValueError(f"the smoothing must be from 0 to 1, not {smoothing}")
        self.parser, self.vocabulary, self.smoothing = parser, vocabulary, float(smoothing)
        self._tokens = _declared(parser, vocabulary) if _tokens is None else _tokens

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        parser: Parser[Any] | None = None,
        *,
        vocabulary: Vocabulary | None = None,
        smoothing: float = _SMOOTHING,
    ) -> Self:
        """Takes from a text how common each word is. The grammar's probabilities stay as they are.

        `parser` defaults to English with constant probabilities. Only that model can be saved.
        """
        corpus, vocabulary = training_text(sentences, vocabulary)
        parser = parser or _english()
        tokens = _counted(parser, corpus, vocabulary)
        return cls(parser, vocabulary, smoothing=smoothing, _tokens=tokens)

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        *_, prefix = prefixes(self.parser, history)
        found = np.full(len(self.vocabulary), self.smoothing / len(self.vocabulary))
        for weight, (words, shares) in self._expected(prefix):
            found[words] += weight * shares
        return found

    def _score(self, corpus: Corpus) -> Floats:
        found = np.full(corpus.token_count, self.smoothing / len(self.vocabulary))
        ids = corpus.ids(self.vocabulary)
        every = (p for words in track(corpus, "Parsing") for p in prefixes(self.parser, words))
        for token, (prefix, word) in enumerate(zip(every, ids, strict=True)):
            for weight, (words, shares) in self._expected(prefix):
                index = words.searchsorted(word)
                if index < len(words) and words[index] == word:
                    found[token] += weight * shares[index]
        return found

    def _expected(self, prefix: Prefix[Any]) -> Iterator[tuple[float, Shares]]:
        for text, start, probability, is_literal in prefix.expected():
            typed = prefix.text[start:]
            if not is_literal and text == END_OF_INPUT:
                shares = _certainly(END_ID)
            elif not typed and text in self._tokens:
                shares = self._tokens[text]
            else:
                # A literal of several words, or a declared name, goes on with its next word.
                rest = text.split()[len(typed.split()) :] if is_literal else []
                shares = _certainly(self.vocabulary.id_in_text(rest[0]) if rest else UNKNOWN_ID)
            yield (1 - self.smoothing) * probability, shares

    def state(self) -> State:
        if self.parser is not _english():
            raise TypeError("a ParserModel of your own parser cannot be saved, since that is code")
        arrays: dict[str, Any] = {}
        for number, (words, shares) in enumerate(self._tokens.values()):
            arrays |= {f"words{number}": words, f"shares{number}": shares}
        return State({"smoothing": self.smoothing, "tokens": list(self._tokens)}, arrays)

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        tokens = {}
        for number, name in enumerate(map(check_word, state.settings["tokens"])):
            words = state.array(f"words{number}", np.signedinteger, None)
            shares = state.array(f"shares{number}", np.float64, len(words))
            if not (ascends(words, len(vocabulary)) and sums_to_one(shares, 0)):
                raise ValueError(f"the words of {name} are no distribution")
            tokens[name] = words, shares
        return cls(_english(), vocabulary, smoothing=state.settings["smoothing"], _tokens=tokens)


def prefixes(parser: Parser[Any], words: Sentence) -> Iterator[Prefix[Any]]:
    """The empty prefix, then one for each word. It starts afresh where a word does not parse."""
    prefix = parser.prefix()
    yield prefix
    for word in words:
        prefix = _fed(prefix, word) or _fed(fresh := parser.prefix(), word) or fresh
        yield prefix


def _fed(prefix: Prefix[Any], word: str) -> Prefix[Any] | None:
    try:
        return prefix.feed(f"{word} ")
    except (ParseError, LimitError):
        return None


def _english() -> Parser[Any]:
    # Most users of language models never need the languages, which take a while to import.
    from modelcc.languages import english

    return english.parser(scorer=False, tokenized=True)


def _certainly(word: int) -> Shares:
    return np.array([word]), np.ones(1)


def _matches(parser: Parser[Any], word: str) -> dict[str, float]:
    """The tokens that are the whole word, each with its probability."""
    tokens = parser.scan(word).tokens
    return {t.name: t.probability for t in tokens if t.text == word and t.probability > 0}


def _declared(parser: Parser[Any], vocabulary: Vocabulary) -> dict[str, Shares]:
    weights = defaultdict[str, dict[int, float]](dict)
    for word in track(range(UNKNOWN_ID + 1, len(vocabulary)), "Scanning"):
        for name, probability in _matches(parser, vocabulary[word]).items():
            weights[name][word] = probability
    for row in weights.values():
        row[UNKNOWN_ID] = max(1 - sum(row.values()), 0)
    return {name: _shares(row) for name, row in weights.items()}


def _counted(parser: Parser[Any], corpus: Corpus, vocabulary: Vocabulary) -> dict[str, Shares]:
    """Divides each word's count among its tokens by Bayes' rule, without regard to its context."""
    priors, counts = _priors(parser, corpus), Counter(chain.from_iterable(corpus))
    # Half an occurrence each leaves room for the words of the vocabulary that the text lacks.
    unseen = [(word, 0.5) for word in vocabulary[UNKNOWN_ID + 1 :] if word not in counts]
    weights = defaultdict[str, dict[int, float]](lambda: defaultdict(float))
    for word, count in track([*counts.items(), *unseen], "Scanning"):
        joint = {name: p * (priors[name] + 1) for name, p in _matches(parser, word).items()}
        total = sum(joint.values())
        for name, weight in joint.items():
            weights[name][vocabulary.id_in_text(word)] += count * weight / total
    return {name: _shares(row) for name, row in weights.items()}


def _priors(parser: Parser[Any], corpus: Corpus) -> dict[str, float]:
    """How often the parser expects each kind of token, in a sample."""
    priors = defaultdict[str, float](float)
    for words in track(corpus[:: corpus.token_count // _SAMPLE + 1], "Parsing"):
        for prefix in prefixes(parser, words[:_LONGEST_SAMPLED]):
            for expected in prefix.expected():
                priors[expected.text] += expected.probability
    return priors


def _shares(weights: Mapping[int, float]) -> Shares:
    words = sorted(weights)
    shares = np.array([weights[word] for word in words])
    return np.array(words), shares / shares.sum()
