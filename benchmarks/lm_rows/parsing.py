"""The English parser and verb valence as language models, alone and mixed with n-grams."""

from collections.abc import Iterator

import attrs
import numpy as np

from benchmarks.lm_rows.common import Data, Row
from modelcc.languages.english.valence import FRAMES
from modelcc.languages.valence import Valence
from modelcc.lm import Corpus, ParserModel, ValenceModel
from modelcc.lm.mixture import fit_weights
from modelcc.lm.model import perplexity

# A chart takes milliseconds for each prefix, so only one sentence in so many is parsed.
DEV_STEP, TEST_STEP = 50, 20


def rows(data: Data) -> Iterator[Row]:
    yield from _parser_rows(data)
    yield from _valence_rows(data)


def _parser_rows(data: Data) -> Iterator[Row]:
    model = ParserModel.train(data.train, vocabulary=data.vocabulary)
    texts = _as_seen(data, data.dev[::DEV_STEP]), _as_seen(data, data.test[::TEST_STEP])
    on_dev, on_test = map(model.token_probabilities, texts)
    note = f"every {TEST_STEP}th test sentence"
    unigram = data.ngram(1).perplexity(texts[1])
    yield Row("English parser alone", perplexity(on_test), "1-gram", unigram, note=note)
    for order in (2, 5):
        plain_dev, plain_test = map(data.ngram(order).token_probabilities, texts)
        weights = fit_weights(np.array([on_dev, plain_dev]))
        yield Row(
            f"English parser + {order}-gram",
            perplexity(weights @ np.array([on_test, plain_test])),
            f"{order}-gram",
            perplexity(plain_test),
            note=f"{note}; weight {weights[0]:.2f}",
        )


def _valence_rows(data: Data) -> Iterator[Row]:
    # The control knows where the verbs are, but gives them all the same frames.
    control = attrs.evolve(Valence.load(FRAMES), frames={})
    for order in (1, 5):
        base, name = data.ngram(order), "Valence alone" if order == 1 else "Valence + 5-gram"
        for label, valence in ((name, None), (f"{name}, all verbs alike (control)", control)):
            model = ValenceModel.train(data.train, base, dev=data.dev, valence=valence)
            yield Row(
                label,
                model.perplexity(data.test),
                f"{order}-gram",
                base.perplexity(data.test),
                note="weights {:.2f} and {:.2f}".format(*model.weights),
            )


def _as_seen(data: Data, corpus: Corpus) -> Corpus:
    """The n-grams cannot see how an unknown word is spelled, so the parser may not either."""
    return Corpus(map(data.vocabulary.restrict, corpus))
