"""Times the English parser beside spaCy's `en_core_web_sm`: one thread, a sentence at a time.

python -m benchmarks.english_speed en_ewt-dev.conllu [--spacy PYTHON]

Each runs in a process of its own, in turns, and its best pass counts. spaCy runs without its
entity recogniser and lemmatiser. The first sentence is timed from the start of a process.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from modelcc.languages.treebank import read_treebank

LOADERS = {
    "modelcc": "from modelcc.languages import english; parse = english.parser().parse",
    "spaCy": "import spacy; parse = spacy.load('en_core_web_sm', exclude=['ner', 'lemmatizer'])",
}
TIMING = """
import json, sys, time
texts = json.load(sys.stdin)
start = time.process_time()
for text in texts:
    parse(text)
print(time.process_time() - start)
"""
PASSES = 3


def run(python: str, name: str, texts: list[str]) -> tuple[float, float]:
    """The seconds of parsing, and those of the whole process."""
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    command, start = [python, "-c", LOADERS[name] + TIMING], time.perf_counter()
    output = subprocess.check_output(
        command, input=json.dumps(texts).encode(), env=os.environ | threads
    )
    return float(output), time.perf_counter() - start


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("treebank", type=Path)
    command.add_argument("--spacy", metavar="PYTHON", help="an interpreter that has the model")
    options = command.parse_args()
    trees = read_treebank(options.treebank)
    texts, words = [tree.text for tree in trees], sum(len(tree.tokens) for tree in trees)
    pythons = {"modelcc": sys.executable} | ({"spaCy": options.spacy} if options.spacy else {})
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in pythons}
    for _ in range(PASSES):
        for name, python in pythons.items():
            times[name].append((run(python, name, texts)[0], run(python, name, texts[:1])[1]))
    print("| Parser | Words a second | First sentence |\n|---|---|---|")
    for name, passes in times.items():
        seconds, first = map(min, zip(*passes, strict=True))
        print(f"| {name} | {words / seconds:,.0f} | {first:.2f} s |")


if __name__ == "__main__":
    main()
