"""What the rows of the language models' table are made from."""

from pathlib import Path

from attrs import frozen

from modelcc.lm import Corpus, NGram, Vocabulary


@frozen
class Row:
    """Both perplexities are of the same test text. `paper` is the source's own figure."""

    model: str
    perplexity: float
    baseline: str
    baseline_perplexity: float
    paper: str = ""
    note: str = ""


class Data:
    """The three texts. Words seen once in training count as the ordinary word UNK."""

    def __init__(self, directory: Path) -> None:
        self.train, self.dev, self.test = (
            Corpus.read(directory / f"{name}.txt.xz") for name in ("train", "dev", "test")
        )
        self.vocabulary = Vocabulary.count(self.train, min_count=2, unknown="UNK")
        self._ngrams: dict[int, NGram] = {}

    def ngram(self, order: int) -> NGram:
        """The plain model of the whole training text."""
        if order not in self._ngrams:
            self._ngrams[order] = NGram.train(self.train, order, vocabulary=self.vocabulary)
        return self._ngrams[order]
