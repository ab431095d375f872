"""What the tests of learning and prediction share."""

from hypothesis import given, note, settings

import modelcc
from tests.oracle.classes import build_parser, program_of
from tests.oracle.strategies import SEEDED, Features, models_with_texts

END = "end of input"

FEATURES = {
    "probabilities": Features(probabilities=True),
    "free order": Features(probabilities=True, free_order=True),
    "position": Features(position=True),
}


def loaded(folder, text, suffix="pcfg", **options):
    path = folder / f"grammar.{suffix}"
    path.write_text(text, encoding="utf-8")
    return modelcc.load(path, **options)


def chances(prefix):
    return {expected.text: expected.probability for expected in prefix.expected()}


def text_of(root):
    return modelcc.span(root).source.text


def for_random_models(features, check):
    """Calls `check(parser, texts)` with those of a random model's texts that it reads."""

    @settings(SEEDED, max_examples=SEEDED.max_examples // 4)
    @given(models_with_texts(features))
    def run(case):
        model, texts = case
        note(program := program_of(model))
        parser = build_parser(program)
        check(parser, [text for text in texts if parses(parser, text)])

    run()


def parses(parser, text):
    try:
        parser.parse_all(text)
    except modelcc.ParseError:
        return False
    return True
