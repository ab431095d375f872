"""The n-gram model that is conditioned on the parser's predictions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from attrs import asdict, astuple

from modelcc.lm.arrays import Floats
from modelcc.lm.backoff import BackoffTable
from modelcc.lm.checks import check_count
from modelcc.lm.corpus import Corpus, Sentence, Sentences, development_text, training_text
from modelcc.lm.mixture import fit_weights
from modelcc.lm.model import Document, LanguageModel
from modelcc.lm.predicted import StateSource, check_predictor, parsed_states
from modelcc.lm.prediction import english_predictor
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.syntax.chance import Chance
from modelcc.lm.syntax.gate import evidence, fit_gate, shares
from modelcc.lm.syntax.methods import BOTH, Feature, Split, methods
from modelcc.lm.syntax.tables import ParsedText, SplitTables
from modelcc.lm.vocabulary import Vocabulary

_SMALLEST_WEIGHT = 1e-12


class SyntaxNGram(LanguageModel):
    """Kneser-Ney tables chosen by what the parser says is still due. A query is one parse."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        source: StateSource | Chance,
        splits: Sequence[SplitTables],
        coefficients: Floats,
    ) -> None:
        """Use `train` or `load`. With one column of `coefficients`, the weights are constant."""
        self.vocabulary = vocabulary
        self._source = source
        self._splits = splits
        self._coefficients = coefficients

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        order: int = 5,
        dev: Sentences | None = None,
        *,
        method: str = "best",
        vocabulary: Vocabulary | None = None,
        prune: bool = False,
        control: bool = False,
        predictor: StateSource | None = None,
    ) -> Self:
        """Parses every prefix of the text and counts by the predictions.

        Args:
            dev: Other text, on which the interpolation is fitted. Without it, weights are equal.
            method: "v", "n" or "vn" for a split by the verb, the noun or both; "1a", "1b", "2a" or
                "2b" for the paper's interpolations; "nodes" for a mix that also knows the nearest
                virtual node; "best" for one that knows the parser's parts of speech as well.
            vocabulary, prune: As for `NGram.train`.
            control: Replace the predictions by random ones that are as frequent.
            predictor: A function like `english_predictor().details_all`, to use in its place.
                Such a model cannot be saved.
        """
        check_count("order", order)
        known = methods(order)
        if method not in known:
            raise ValueError(f"there is no method {method!r}; choose from {', '.join(known)}")
        held_out = None if dev is None else development_text(dev)
        corpus, vocabulary = training_text(sentences, vocabulary)
        parser = english_predictor().details_all if predictor is None else predictor
        source = Chance.like(parsed_states(corpus, vocabulary, parser)) if control else parser
        text = _parse(corpus, vocabulary, source)
        splits = [SplitTables.train(s, text, prune) for s in track(known[method].splits, "Tables")]
        coefficients = np.zeros((len(splits), 1))
        if held_out is not None and len(splits) > 1:
            coefficients = _fit(splits, _parse(held_out, vocabulary, source), known[method].gated)
        return cls(vocabulary, source, splits, coefficients)

    def weights(self, history: Sentence = ()) -> tuple[float, ...]:
        """The share of each of the method's tables after this history."""
        return tuple(self._shares(self._parse([history]))[:, -1].tolist())

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        total = np.zeros(len(self.vocabulary))
        for weight, table, features in self._contexts(history):
            total += weight * table.distribution(features)
        return total

    def _probability(self, word: int, history: Sentence, document: Document) -> float:
        contexts = self._contexts(history)
        return sum(weight * table.probability(word, chain) for weight, table, chain in contexts)

    def _score(self, corpus: Corpus) -> Floats:
        text = self._parse(corpus)
        scores = np.array([split.score(text) for split in track(self._splits, "Scoring")])
        mixed: Floats = (self._shares(text) * scores).sum(axis=0)
        return mixed

    def _contexts(self, history: Sentence) -> list[tuple[float, BackoffTable, list[int]]]:
        text = self._parse([history])
        weights = self._shares(text)[:, -1].tolist()
        return [
            (w, *split.last_context(text)) for w, split in zip(weights, self._splits, strict=True)
        ]

    def _parse(self, sentences: Sentences) -> ParsedText:
        return _parse(Corpus.of(sentences), self.vocabulary, self._source)

    def _shares(self, text: ParsedText) -> Floats:
        gated = self._coefficients.shape[1] > 1
        return shares(self._coefficients, _evidence(self._splits if gated else (), text))

    def state(self) -> State:
        settings: dict[str, Any] = {"splits": [astuple(split.split) for split in self._splits]}
        arrays: dict[str, Any] = {"coefficients": self._coefficients}
        if isinstance(self._source, Chance):
            arrays |= asdict(self._source)
        elif self._source == english_predictor().details_all:
            settings["predictor"] = english_predictor().fingerprint
        else:
            raise TypeError("a SyntaxNGram with a predictor of its own cannot be saved")
        for number, split in enumerate(self._splits):
            arrays |= split.arrays(f"{number}.")
        return State(settings, arrays)

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        splits = [
            SplitTables.from_arrays(_restore_split(*split), state.arrays, vocabulary, f"{number}.")
            for number, split in enumerate(state.settings["splits"])
        ]
        coefficients = state.array("coefficients", np.float64, len(splits), None)
        model = cls(vocabulary, _restore_source(state), splits, coefficients)
        if not np.isclose(model.probabilities().sum(), 1):
            raise ValueError("its probabilities do not sum to 1")
        return model


def _parse(corpus: Corpus, vocabulary: Vocabulary, source: StateSource | Chance) -> ParsedText:
    if isinstance(source, Chance):
        return ParsedText(corpus, vocabulary, source.states(corpus, vocabulary))
    return ParsedText(corpus, vocabulary, parsed_states(corpus, vocabulary, source))


def _evidence(splits: Sequence[SplitTables], text: ParsedText) -> Floats:
    return evidence([split.backoffs(text) for split in splits], len(text.states))


def _fit(splits: Sequence[SplitTables], text: ParsedText, gated: bool) -> Floats:
    scores = np.array([split.score(text) for split in splits])
    if gated:
        return fit_gate(scores, _evidence(splits, text))
    return np.log(np.maximum(fit_weights(scores), _SMALLEST_WEIGHT))[:, None]


def _restore_split(by: int, chain: Any, joined: bool) -> Split:
    # The trial query in `restore` finds the other mistakes, but sees only one state.
    if by not in range(BOTH + 1):
        raise ValueError(f"no method splits by {by!r}")
    features = (Feature(check_count("a distance", distance, 0), mask) for distance, mask in chain)
    return Split(by, tuple(features), joined)


def _restore_source(state: State) -> StateSource | Chance:
    if "values" in state.arrays:
        return Chance.restore(state)
    check_predictor(state.settings["predictor"])
    return english_predictor().details_all
