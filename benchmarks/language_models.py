"""Prints the table of docs/language-models.md: every model beside its baseline.

python -m benchmarks.language_models DIRECTORY [--only GROUP]...
"""

import argparse
import importlib
import sys
import time
from pathlib import Path

from benchmarks.lm_rows.common import Data, Row

GROUPS = ("ngrams", "splits", "bigrams", "parsing", "neural")
HEADING = (
    "| Model | Perplexity | Baseline | Its perplexity | Change | Paper | Note |\n"
    "|---|--:|---|--:|--:|---|---|"
)


def format_row(row: Row) -> str:
    # Adding zero turns a rounded -0.0 into 0.0.
    change = round(row.perplexity / row.baseline_perplexity - 1, 3) + 0.0
    return (
        f"| {row.model} | {row.perplexity:.2f} | {row.baseline} | {row.baseline_perplexity:.2f} "
        f"| {change:+.1%} | {row.paper} | {row.note} |"
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train and score every language model.")
    parser.add_argument("directory", type=Path, help="holds train.txt.xz, dev.txt.xz, test.txt.xz")
    parser.add_argument("--only", action="append", choices=GROUPS, help="run this group of rows")
    options = parser.parse_args(arguments)
    try:
        data = Data(options.directory)
    except OSError as error:
        parser.error(str(error))
    print(HEADING)
    for group in options.only or GROUPS:
        started = time.process_time()
        for row in importlib.import_module(f"benchmarks.lm_rows.{group}").rows(data):
            print(format_row(row), flush=True)
        print(f"{group}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)


if __name__ == "__main__":
    main()
