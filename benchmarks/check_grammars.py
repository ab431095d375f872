"""Checks loaded grammars against NLTK's published counts and its Viterbi scores, and times them.

python benchmarks/check_grammars.py DIRECTORY

The directory holds commandtalk.cfg.xz, commandtalk_sentences.txt, gum.pcfg and gum-viterbi.tsv.
"""

import lzma
import math
import sys
import tempfile
import time
from pathlib import Path

import modelcc


def timed_load(path: Path, encoding: str) -> modelcc.Parser[modelcc.Tree]:
    before = time.process_time()
    parser = modelcc.load(path, encoding)
    print(f"{path.name}: loaded in {time.process_time() - before:.2f} s")
    return parser


def count(parser: modelcc.Parser[modelcc.Tree], sentence: str) -> float:
    try:
        return parser.parse_all(sentence).count()
    except modelcc.ParseError:
        return 0


def check_commandtalk(directory: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "commandtalk.cfg")
        path.write_bytes(lzma.decompress((directory / "commandtalk.cfg.xz").read_bytes()))
        parser = timed_load(path, "latin-1")
    lines = (directory / "commandtalk_sentences.txt").read_text("latin-1").splitlines()
    cases = [line.split(":", 1) for line in lines if line[:1].isdigit()]
    before = time.process_time()
    right = sum(count(parser, sentence) == int(expected) for expected, sentence in cases)
    print(f"  {right} of {len(cases)} counts agree, in {time.process_time() - before:.3f} s")
    return right == len(cases)


def check_gum(directory: Path) -> bool:
    parser = timed_load(directory / "gum.pcfg", "utf-8")
    lines = (directory / "gum-viterbi.tsv").read_text("utf-8").splitlines()
    cases = [line.split("\t") for line in lines]
    right, seconds = 0, dict[int, list[float]]()
    for tags, expected in cases:
        score = parser.parse_all(tags).best().log_probability
        right += math.isclose(score, float(expected), abs_tol=1e-9)
        before = time.process_time()
        parser.parse(tags)
        seconds.setdefault(len(tags.split()), []).append(time.process_time() - before)
    print(f"  {right} of {len(cases)} scores agree")
    for length, times in sorted(seconds.items()):
        print(f"  {length} tags: best reading in {1000 * sum(times) / len(times):.1f} ms")
    return right == len(cases)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    agreements = [check(Path(sys.argv[1])) for check in (check_commandtalk, check_gum)]
    sys.exit(0 if all(agreements) else 1)
