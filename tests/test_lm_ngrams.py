"""Kneser-Ney n-grams, ARPA files, and the two bigram models."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from modelcc.lm import Corpus, FormatError, GoodTuringBigram, NGram, SVDBigram, Vocabulary
from modelcc.lm.arrays import group
from tests.oracle import ngrams as oracle

TRAIN, TEST = oracle.text(1), oracle.text(2, 25)
VOCABULARY = Vocabulary(f"w{number}" for number in range(40))
TOKENS = [(word, s[:i]) for s in TEST for i, word in enumerate([*s, "</s>"])]


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("order", [1, 2, 3, 5, 12])
def test_kneser_ney_agrees_with_the_textbook(order, prune):
    model = NGram.train(TRAIN, order, vocabulary=VOCABULARY, prune=prune)
    reference = oracle.KneserNey(list(oracle.events(TRAIN, order)), VOCABULARY, order, prune)
    expected = pytest.approx([reference.probability(*token) for token in TOKENS], rel=1e-9)
    assert model.token_probabilities(TEST) == expected
    assert [math.exp(model.log_probability(*token)) for token in TOKENS] == expected
    assert [model.distribution(history)[word] for word, history in TOKENS] == expected
    assert [model.probabilities(h).sum() for _, h in TOKENS] == pytest.approx([1] * len(TOKENS))


def test_the_test_text_reaches_the_formula_for_discounts():
    reference = oracle.KneserNey(list(oracle.events(TRAIN, 3)), VOCABULARY, 3)
    assert (0.5, 1.0, 1.5) not in (reference.discounts[2], reference.discounts[3])


def test_pruning_drops_the_singletons_from_trigrams_up():
    counts = [Counter(g for g in oracle.events(TRAIN, n) if len(g) == n) for n in (2, 3)]
    sizes = NGram.train(TRAIN, 3, prune=True).sizes
    assert sizes[1:] == (len(counts[0]), sum(count > 1 for count in counts[1].values()))


def test_a_limited_vocabulary_is_the_same_as_replacing_the_words():
    vocabulary = Vocabulary.count(TRAIN, size=5, unknown="UNK")
    train, test = ([[w if w in vocabulary else "UNK" for w in s] for s in t] for t in (TRAIN, TEST))
    limited = NGram.train(TRAIN, 3, vocabulary=vocabulary)
    assert len(limited.vocabulary) == 7
    assert limited.perplexity(TEST) == NGram.train(train, 3, vocabulary=vocabulary).perplexity(test)


def test_keys_too_large_to_pack_are_still_grouped():
    distinct, indexes = group(np.array([2**62, 5, 2**62, 0]))
    assert (distinct.tolist(), indexes.tolist()) == ([0, 5, 2**62], [2, 1, 2, 0])


@pytest.mark.parametrize("name", ["m.arpa", "m.arpa.gz", "m.arpa.xz", "m.arpa.bz2"])
@pytest.mark.parametrize(("order", "prune"), [(1, False), (4, False), (12, True)])
def test_arpa_files_come_back_the_same(tmp_path, name, order, prune):
    model = NGram.train(TRAIN[:60], order, prune=prune)
    model.write_arpa(tmp_path / name)
    read = NGram.read_arpa(tmp_path / name)
    assert (read.vocabulary, read.sizes) == (model.vocabulary, model.sizes)
    assert read.token_probabilities(TEST) == pytest.approx(model.token_probabilities(TEST), 1e-6)


def by_backoff(path, order):
    lines = oracle.arpa_lines(path.read_text())
    return [10 ** oracle.arpa_log10(lines, gram) for gram in oracle.events(TEST, order)]


def test_a_written_file_means_the_same_to_another_reader(tmp_path):
    model = NGram.train(TRAIN, 4, vocabulary=VOCABULARY)
    model.write_arpa(tmp_path / "m.arpa")
    assert model.token_probabilities(TEST) == pytest.approx(
        by_backoff(tmp_path / "m.arpa", 4), 1e-6
    )


def test_a_file_with_gaps_and_in_any_order_is_read_and_written(tmp_path):
    generator = random.Random(0)
    sections = [[("<s>",), *((word,) for word in VOCABULARY)]]
    for order in (2, 3, 4):
        grams = sorted({gram for gram in oracle.events(TEST, order) if len(gram) == order})
        sections.append(generator.sample(grams, len(grams) // 2))
    lines = ["A comment", "\\data\\", *(f"ngram {len(s[0])}={len(s)}" for s in sections)]
    for section in sections:
        lines.append(f"\\{len(section[0])}-grams:")
        for gram in section:
            backoff = f"\t{generator.uniform(-1, 1)}" * (len(gram) < 4 and generator.random() < 0.7)
            lines.append(f"{-generator.random()}\t{' '.join(gram)}{backoff}")
    (tmp_path / "a.arpa").write_bytes("\r\n".join([*lines, "\\end\\"]).encode())
    expected = pytest.approx(by_backoff(tmp_path / "a.arpa", 4), 1e-6)
    model = NGram.read_arpa(tmp_path / "a.arpa")
    assert model.token_probabilities(TEST) == expected
    model.write_arpa(tmp_path / "b.arpa")
    assert by_backoff(tmp_path / "b.arpa", 4) == expected


SMALL = (
    "\\data\\\nngram 1=2\nngram 2=2\n\n\\1-grams:\n-0.3 a -0.1\n-0.3 </s>\n\n"
    "\\2-grams:\n-0.2 a a\n-0.4 a </s>\n\n\\end\\\n"
)
LINE = "expected a log probability, a 2-gram and perhaps a backoff weight, found"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "data", ": this is not an ARPA file: it has no line \\data\\"),
        ("ngram 1=2", "ngram one", ":2: expected ngram 1=COUNT, found 'ngram one'"),
        ("1=2", "1=3", ":9: the header promises 3 1-grams, but there are 2"),
        ("\\2-grams:", "\\3-grams:", ":9: expected \\2-grams:, found '\\\\3-grams:'"),
        ("\\end\\\n", "", ":12: expected \\end\\, found the end of the file"),
        ("a a", "a b", ":10: 'b' is not among the 1-grams"),
        ("-0.2 a a", "-0.2 a", f":10: {LINE} '-0.2 a'"),
        ("-0.2 a a", "nan a a", f":10: {LINE} 'nan a a'"),
        ("-0.2 a a", "2 a a", f":10: {LINE} '2 a a'"),
        ("a </s>", "a a", ": the 2-gram 'a a' is listed twice"),
    ],
)
def test_a_bad_arpa_file_is_refused_with_its_line(tmp_path, old, new, message):
    (path := tmp_path / "m.arpa").write_text(SMALL.replace(old, new))
    with pytest.raises(FormatError) as caught:
        NGram.read_arpa(path)
    assert str(caught.value) == f"{path}{message}"


def test_a_file_without_an_unknown_word_rules_unknown_words_out(tmp_path):
    (tmp_path / "m.arpa").write_text(SMALL)
    model = NGram.read_arpa(tmp_path / "m.arpa")
    assert (model.log_probability("b", ["a"]), model.perplexity([["b"]])) == (-math.inf, math.inf)


def test_only_ascii_white_space_is_beyond_arpa(tmp_path):
    NGram.train([["new\xa0york"]]).write_arpa(tmp_path / "m.arpa")
    assert "new\xa0york" in NGram.read_arpa(tmp_path / "m.arpa").vocabulary
    with pytest.raises(ValueError, match="'new york' is empty or has white space"):
        NGram.train([["new york"]]).write_arpa(tmp_path / "m.arpa")


def test_good_turing_frees_as_much_as_there_are_singletons():
    train = oracle.text(3, 3000, words=400)
    model, pairs = GoodTuringBigram.train(train), Counter(oracle.events(train, 2))
    totals = Counter(first for first, _ in pairs.elements())
    small = {first for (first, _), count in pairs.items() if count <= 5}
    lost = {
        (a, b): count - totals[a] * math.exp(model.log_probability(b, [] if a == "<s>" else [a]))
        for (a, b), count in pairs.items()
        if a in small
    }
    assert sum(lost.values()) == pytest.approx(Counter(pairs.values())[1])
    assert all(abs(loss) < 1e-9 for pair, loss in lost.items() if pairs[pair] > 5)


def test_svd_adds_what_the_approximation_has_over_the_counts():
    model, corpus = SVDBigram.train(TRAIN, 3), Corpus(TRAIN)
    words = model.vocabulary
    counts = np.zeros((len(words) + 1, len(words)))
    np.add.at(counts, (corpus.previous(words), corpus.ids(words)), 1)
    left, values, right = np.linalg.svd(counts)
    excess = np.maximum(left[:, :3] * values[:3] @ right[:3] - counts, 0)
    assert excess.max() > 1
    for row, history in enumerate([*([word] for word in words), []]):
        added = model.counts(history) - model.with_strength(0).counts(history)
        assert added.min() >= 0
        assert added == pytest.approx(excess[row], abs=1e-3)


def test_a_word_follows_what_a_similar_word_follows():
    train = [["in", "yen"], ["in", "dollars"], ["million", "dollars"]] * 8 + [["in", "dollars"]]
    model = SVDBigram.train(train, 3)
    before = model.baseline.distribution(["million"])["yen"]
    assert model.distribution(["million"])["yen"] > 5 * before


def test_a_fitted_strength_is_no_worse_than_none_or_all():
    model = SVDBigram.train(TRAIN, 3, dev=TEST)
    rivals = model.baseline.perplexity(TEST), model.with_strength(1).perplexity(TEST)
    assert model.perplexity(TEST) <= min(rivals) + 1e-9
