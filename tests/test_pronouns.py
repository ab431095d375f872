"""The pronoun estimator, on a flat model so that no parser's mistakes get in the way."""

import json
import lzma
import pickle
import re
from typing import Annotated

import pytest

import modelcc
from modelcc import Element, pattern, probability, reference, span, walk
from modelcc.languages import english, xbar
from modelcc.languages.english import pronouns
from modelcc.languages.english.pronouns import Model, train
from modelcc.languages.english.pronouns.evaluation import Example, evaluate, read_examples

NOUNS = "New York|Ann|John|Mary|Darcy|Elizabeth|dogs|ball|table|doctor|woman|man|house"
PRONOUNS = "(?i:himself|she|her|him|he|it|they|I)"


@pattern(rf"(?:{NOUNS})\b")
class Noun(Element):
    text: str


@pattern(rf"{PRONOUNS}\b")
class Pronoun(Element):
    text: str
    antecedent: Annotated[Noun | None, reference(implicit=True)] = None


@pattern(rf"(?!(?:{NOUNS}|{PRONOUNS})\b)\w+|[^\w\s]")
class Other(Element): ...


class Words(Element):
    words: list[Noun | Pronoun | Other]


def flat_parser(estimator=pronouns.antecedent_probability):
    return modelcc.generate(Words, syntax={(Pronoun, "antecedent"): [probability(estimator)]})


def antecedents(root, cls=Pronoun):
    return [w.antecedent and w.antecedent.text for w in walk(root) if isinstance(w, cls)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John met Mary. She smiled at him.", ["Mary", "John"]),
        ("Mr. Darcy looked at Elizabeth. She laughed.", ["Elizabeth"]),
        ("The dogs chased the ball. They wanted it.", ["dogs", "ball"]),
        ("The woman thanked the man because he helped her.", ["man", "woman"]),
        ("Mary bought a house. She liked it.", ["Mary", "house"]),
        ("The doctor found a ball and took it.", ["ball"]),
        ("Ann left. She is a doctor.", ["Ann"]),
        ("The doctor said that she was tired.", ["doctor"]),
        ("When she arrived, Mary sat down.", ["Mary"]),
        ("New York is big. It never sleeps.", ["New York"]),
        ("Darcy said that John hurt himself.", ["John"]),
        ("He saw the house.", [None]),
        ("The table broke. She left.", [None]),
        ("Ann sat on the table. It is important to rest.", [None]),
        ("\ufeffJohn met Mary.\r\n\r\nShe smiled.", ["Mary"]),
    ],
)
def test_best_antecedents(text, expected):
    assert antecedents(flat_parser().parse(text)) == expected


def test_the_best_candidate_costs_nothing():
    assert flat_parser().parse_all("John met Mary. She smiled at him.").best().probability == 1


def test_other_pronouns_add_no_readings():
    assert [reading.probability for reading in flat_parser().parse_all("Ann and I left")] == [1]


def test_a_noun_out_of_reach_is_no_candidate():
    assert flat_parser().parse_all(f"Mary {'. ' * pronouns.REACH} She left").count() == 1


@pytest.mark.parametrize("known", [flat_parser().parse("John Mary"), Noun("Mary")])
def test_a_noun_of_another_text_is_judged_by_its_word(known):
    assert antecedents(flat_parser().parse("She left.", known=[known])) == ["Mary"]


def test_english_resolves_across_sentences():
    first, second = english.parse("John met Mary. She smiled at him.")
    assert antecedents(second, xbar.Pronoun) == ["Mary", "John"]
    she = next(word for word in walk(second) if isinstance(word, xbar.Pronoun))
    assert any(word is she.antecedent for word in walk(first))
    assert span(she.antecedent).start == 9


def test_evaluate_counts_antecedents_that_cover_a_mention():
    text = "John met Mary. She smiled."
    examples = [Example(text, 15, (9,)), Example(text, 15, (0,)), Example(text, 5, (0,))]
    assert evaluate(examples, english.parse) == (1, 3)


@pytest.fixture
def training_files(tmp_path):
    """In these passages a pronoun refers to the object, unlike in most English."""
    lines = []
    for first, second in [("Bo", "Cy"), ("Cy", "Di"), ("Di", "Bo")] * 10:
        text = f"{first} met {second}. He left."
        lines.append(json.dumps({"text": text, "pronoun": [11, 13], "antecedents": [[7, 9]]}))
    (tmp_path / "examples").write_text("\ufeff" + "\r\n".join(lines) + "\n\n", "utf-8")
    (tmp_path / "treebank").write_text("1\tmet\tmeet\tVERB\t_\t_\t0\troot\t_\t_\n")
    (tmp_path / "data.noun").write_text("00000001 18 n 01 aunt 0 000 | the sister of a parent\n")
    (tmp_path / "index.noun").write_text("  licence\naunt n 1 0 1 0 00000001\n")
    (tmp_path / "text").write_text("Zoe said that she knew.\n" * 2)
    options = [f"--{name}={tmp_path / name}" for name in ("treebank", "text", "output")]
    return [str(tmp_path / "examples"), f"--wordnet={tmp_path}", *options]


def test_training_learns_from_the_examples(training_files, tmp_path):
    train.main(training_files)
    model = Model.load(tmp_path / "output")
    assert [model.entries[word].gender for word in ("aunt", "zoe")] == ["she", "she"]
    parser = pickle.loads(pickle.dumps(flat_parser(model.probability)))
    assert antecedents(parser.parse("John met Darcy. He left.")) == ["Darcy"]
    assert antecedents(flat_parser().parse("John met Darcy. He left.")) == ["John"]


def test_training_twice_gives_the_same_file(training_files, tmp_path):
    train.main(training_files)
    first = (tmp_path / "output").read_bytes()
    train.main(training_files)
    assert (tmp_path / "output").read_bytes() == first


def test_a_bad_example_is_reported_with_its_line(tmp_path):
    (path := tmp_path / "examples").write_text('\n{"text": "He left."}\n')
    with pytest.raises(modelcc.Error, match=re.escape(f"{path}, line 2: expected a JSON object")):
        read_examples(path)


def test_a_model_of_another_version_is_refused(tmp_path):
    (path := tmp_path / "model").write_bytes(lzma.compress(b'{"version": 0}'))
    with pytest.raises(modelcc.ModelError, match="version 0, not 1; train the pronoun model again"):
        Model.load(path)
