"""Verb valence as a language model: a verb chooses a frame, and the frame a word.

P(word | verb) is the sum over frames of P(frame | verb) P(word | frame). The first factor was
counted from a treebank. The second is learned from plain text by expectation maximisation.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from modelcc.lm.arrays import Floats, Integers, group, pack, sums_to_one
from modelcc.lm.corpus import Corpus, Sentence, Sentences, development_text, training_text
from modelcc.lm.mixture import fit_weights
from modelcc.lm.model import Document, LanguageModel, base_vocabulary
from modelcc.lm.ngram import NGram
from modelcc.lm.predicted import check_predictor, parsed_states
from modelcc.lm.prediction import TAG, Node, english_predictor
from modelcc.lm.prediction.network import TAGS
from modelcc.lm.prediction.nodes import nearest_nodes
from modelcc.lm.prediction.transitions import TAG_SHIFT
from modelcc.lm.progress import track
from modelcc.lm.storage import State
from modelcc.lm.vocabulary import Vocabulary

if TYPE_CHECKING:
    from modelcc.languages.valence import Valence

# The places where a frame has a say.
_ELSEWHERE, _AFTER_VERB, _AFTER_OBJECT = -1, 0, 1
_PLACES = (_AFTER_VERB, _AFTER_OBJECT)
_NOUNS = [TAGS.index(tag) for tag in ("NOUN", "PROPN", "PRON", "NUM")]
_IN_NOMINALS = [*_NOUNS, TAGS.index("DET"), TAGS.index("ADJ")]
_ROUNDS = 20
_PRIOR_COUNT = 100.0  # How many occurrences draw a frame's words towards those of all frames.


class ValenceModel(LanguageModel):
    """Predicts the word after a verb, and the word after a verb and a simple nominal.

    There it is mixed with `base`, which predicts all other words alone. The English predictor
    says which words are verbs, and where a nominal may end.

    Attributes:
        weights: The share of the frames' prediction at each of the two places.
    """

    def __init__(
        self, base: LanguageModel, frames: Floats, words: Floats, weights: Sequence[float]
    ) -> None:
        """`frames` and `words` are by place, word and frame: P(frame | verb), P(word | frame)."""
        self.base, self.vocabulary, self.weights = base, base.vocabulary, tuple(weights)
        self._frames, self._words = frames, words
        if frames.shape != words.shape or words.shape[:-1] != (len(_PLACES), len(self.vocabulary)):
            raise ValueError("the frames do not fit the vocabulary")
        if len(weights) != len(_PLACES) or not all(0 <= weight <= 1 for weight in weights):
            raise ValueError(f"the weights must be two numbers from 0 to 1, not {weights}")

    @classmethod
    def train(
        cls,
        sentences: Sentences,
        base: LanguageModel | None = None,
        *,
        dev: Sentences | None = None,
        valence: "Valence | None" = None,
        vocabulary: Vocabulary | None = None,
    ) -> Self:
        """Learns which words each frame brings.

        Args:
            base: By default the words' plain frequencies, which gives valence alone.
            dev: The text to fit `weights` on. Without it they are one half.
            valence: The frames of each verb, if not those of the bundled English.
            vocabulary: That of the default `base`.
        """
        held_out = None if dev is None else development_text(dev)
        corpus, vocabulary = training_text(sentences, base_vocabulary(base, vocabulary))
        base = base or NGram.train(corpus, 1, vocabulary=vocabulary)
        frames, ids = _frames(valence, vocabulary), corpus.ids(vocabulary)
        places, verbs = _places(corpus, vocabulary)
        words = [_learned(frames[p], verbs[places == p], ids[places == p]) for p in _PLACES]
        model = cls(base, frames, np.array(words), [0.5] * len(_PLACES))
        if held_out is not None:
            model.weights = model._fitted(held_out)
        return model

    def _fitted(self, dev: Corpus) -> tuple[float, ...]:
        places = _places(dev, self.vocabulary)[0]
        both = np.array([self._by_frames(dev), self.base._score(dev)])
        return tuple(float(fit_weights(both[:, places == place])[0]) for place in _PLACES)

    def _probabilities(self, history: Sentence, document: Document) -> Floats:
        places, verbs = _places(Corpus([history]), self.vocabulary)
        found, place = self.base._probabilities(history, document), int(places[-1])
        if place == _ELSEWHERE:
            return found
        own: Floats = self._words[place] @ self._frames[place, verbs[-1]]
        return found + self.weights[place] * (own - found)

    def _score(self, corpus: Corpus) -> Floats:
        weights = np.array([*self.weights, 0])[_places(corpus, self.vocabulary)[0]]
        found = self.base._score(corpus)
        return np.asarray(found + weights * (self._by_frames(corpus) - found))

    def _by_frames(self, corpus: Corpus) -> Floats:
        places, verbs = _places(corpus, self.vocabulary)
        found, rows = np.zeros(corpus.token_count), np.flatnonzero(places != _ELSEWHERE)
        words = self._words[places[rows], corpus.ids(self.vocabulary)[rows]]
        found[rows] = (self._frames[places[rows], verbs[rows]] * words).sum(1)
        return found

    def state(self) -> State:
        settings = {"weights": self.weights, "predictor": english_predictor().fingerprint}
        return State(settings, {"frames": self._frames, "words": self._words}, [self.base])

    @classmethod
    def restore(cls, vocabulary: Vocabulary, state: State) -> Self:
        check_predictor(state.settings["predictor"])
        frames = state.array("frames", np.float64, len(_PLACES), len(vocabulary), None)
        words = state.array("words", np.float64, *frames.shape)
        if not (sums_to_one(frames, 2) and sums_to_one(words, 1)):
            raise ValueError("the frames' probabilities do not sum to 1")
        return cls(state.part(LanguageModel), frames, words, state.settings["weights"])


def _places(corpus: Corpus, vocabulary: Vocabulary) -> tuple[Integers, Integers]:
    """For each token its place, and the verb that it follows."""

    def find() -> tuple[Integers, Integers]:
        states, tokens = parsed_states(corpus, vocabulary), np.arange(corpus.token_count)
        tags = (states & TAG) >> TAG_SHIFT
        # The token after the last word that is outside a nominal. A sentence's first is one too.
        opening = np.maximum.accumulate(np.where(np.isin(tags, _IN_NOMINALS), 0, tokens))
        has_verb = (tags[opening] == TAGS.index("VERB")) & (corpus.positions > 0)
        may_end = np.isin(tags, _NOUNS) & (nearest_nodes(states) != Node.NOUN_HEAD)
        cases = [has_verb & (opening == tokens), has_verb & may_end]
        places = np.select(cases, _PLACES, _ELSEWHERE).astype(np.int8)
        return places, corpus.ids(vocabulary)[opening - 1]

    return corpus.derived((_places, vocabulary), find)


def _frames(valence: "Valence | None", vocabulary: Vocabulary) -> Floats:
    """For each place and each word as a verb, the probability of each frame."""
    # Most users of language models never need the languages, which take a while to import.
    from modelcc.languages.english.valence import FRAMES as BUNDLED
    from modelcc.languages.valence import FRAMES, Valence

    valence = valence or Valence.load(BUNDLED)
    lemmas = [valence.lemmas.get(word) for word in vocabulary]
    rows = {lemma: list(valence.distribution(lemma).values()) for lemma in set(lemmas)}
    after_verb = np.array([rows[lemma] for lemma in lemmas])
    is_participle = [word in valence.participles or word.endswith("ed") for word in vocabulary]
    after_verb[:, FRAMES.index("passive")] *= is_participle
    # In "saw her leave" and "said she left", too, a nominal follows the verb.
    has_nominal = [f.startswith("NP") or f in ("perception", "that-S", "other") for f in FRAMES]
    frames = np.array([after_verb, after_verb * has_nominal])
    return np.asarray(frames / frames.sum(2, keepdims=True))


def _learned(frames: Floats, verbs: Integers, words: Integers) -> Floats:
    """P(word | frame), from the verb and the word of each occurrence."""
    # SciPy takes longer to import than a saved model takes to answer.
    from scipy.sparse import csr_array

    size = len(frames)
    pairs, numbers = group(pack(verbs, words, size))
    verbs, words = np.divmod(pairs, size)
    counts = csr_array((np.bincount(numbers), (words, np.arange(len(pairs)))), (size, len(pairs)))
    overall = counts.sum(1)[:, None] + 0.01
    overall /= overall.sum()
    found: Floats = np.repeat(overall, frames.shape[1], 1)
    for _ in track(range(_ROUNDS), "Learning frames"):
        joint = frames[verbs] * found[words]
        found = counts @ (joint / joint.sum(1, keepdims=True)) + _PRIOR_COUNT * overall
        found /= found.sum(0)
    return found
