"""Trains and scores predictors: `python -m modelcc.lm.prediction --help`."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from modelcc import Error
from modelcc.languages.treebank import read_treebank
from modelcc.lm.prediction import ENGLISH, TransitionPredictor
from modelcc.lm.prediction.analysis import Example, example_of
from modelcc.lm.prediction.chart import ChartPredictor
from modelcc.lm.prediction.evaluation import evaluate
from modelcc.lm.prediction.training import train


def main(arguments: Sequence[str] | None = None) -> None:
    command = argparse.ArgumentParser(
        prog="python -m modelcc.lm.prediction",
        description="Score the predictions of verbs and nouns against a treebank.",
    )
    command.add_argument("treebank", type=Path, help="a CoNLL-U file, plain or .xz, to score on")
    command.add_argument("--model", type=Path, help="a predictor's file, if not the bundled one")
    command.add_argument("--train", type=Path, nargs="+", help="first write --model from these")
    command.add_argument("--chart", action="store_true", help="score the chart parser too")
    options = command.parse_args(arguments)
    if options.train and not options.model:
        command.error("--train needs --model, the file to write")
    try:
        examples = _examples([options.treebank])
        if options.train:
            train(_examples(options.train)).save(options.model)
        predictor = TransitionPredictor.load(options.model or ENGLISH)
    except (OSError, Error, ValueError) as error:
        command.error(str(error))
    print("transitions:", evaluate(predictor, examples))
    print(f"  one word at a time: {_seconds_online(predictor, examples) * 1e3:.4f} ms each")
    if options.chart:
        print("chart:", evaluate(ChartPredictor(), examples))


def _examples(paths: Sequence[Path]) -> list[Example]:
    return [example_of(tree) for path in paths for tree in read_treebank(path)]


def _seconds_online(predictor: TransitionPredictor, examples: Sequence[Example]) -> float:
    start, answers = time.process_time(), []
    for example in examples:
        progress = predictor.start()
        for word in example.words:
            progress = progress.feed(word)
            answers.append((progress.verb_due, progress.noun_due))
    return (time.process_time() - start) / (len(answers) or 1)


if __name__ == "__main__":
    main()
