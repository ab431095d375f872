"""Parses an English sentence with the X-bar model: its tokens, its readings and the best one.

python examples/english_xbar.py ["Another sentence."]
"""

import sys
from itertools import groupby

import modelcc
from modelcc.languages import english


def show_tokens(text: str) -> None:
    graph = english.parser().scan(text)
    print(f"Lexical graph: {len(graph.tokens)} tokens, {graph.count():,} token sequences")
    tokens = sorted(graph.tokens, key=lambda token: (token.start, token.end, -token.probability))
    for (start, end), group in groupby(tokens, key=lambda token: (token.start, token.end)):
        classes = ", ".join(f"{token.name} {token.probability:.2g}" for token in group)
        print(f"  {start:>3}-{end:<3} {text[start:end]:<12} {classes}")
    print("  Each number is the probability of the class, for this word in this sentence.")


def show_readings(text: str) -> None:
    forest = english.parser().parse_all(text)
    best = forest.best()
    print(f"\nReadings: {forest.count():,}")
    print(f"The best has probability {best.probability:.3g}, {best.confidence:.0%} of their sum:\n")
    print(modelcc.format_tree(best.root))


def main(text: str) -> None:
    print(f"{text}\n")
    try:
        show_tokens(text)
        show_readings(text)
    except modelcc.ParseError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]) or "I saw a picture of New York")
