"""Time and memory of a row's contenders, each in a process of its own, taking turns."""

import gc
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.rows import Parse, Row
from benchmarks.workloads import ROWS

RUNS = 9
SECONDS_PER_CONTENDER = 4.0


class Mismatch(Exception):
    """The contenders did not do the same work, so their times mean nothing."""


@dataclass
class Measurement:
    """`runs` holds the CPU seconds of one call in each run; `memory` is in bytes."""

    runs: list[float]
    memory: int | None
    result: object

    @property
    def time(self) -> float:
        return min(self.runs)


def measure(row: Row, names: list[str], data: Path | None, quick: bool) -> dict[str, Measurement]:
    """Raises `Mismatch` unless all results are equal, and equal to the known one if any."""
    texts = {name: row.text(name, data, quick) for name in names}
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        workers = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in names}

        def run(job, name):
            return workers[name].submit(job, row.name, name, data, texts[name]).result()

        found = {name: run(_first_run, name) for name in names}
        check_results(row, found, row.known_result(texts[names[0]], data))
        for _ in range(1 if quick else RUNS - 1):
            for name, measurement in found.items():
                if sum(measurement.runs) * row.calls < SECONDS_PER_CONTENDER:
                    measurement.runs.append(run(_later_run, name))
    return found


def check_results(row: Row, found: dict[str, Measurement], known: object) -> None:
    results = {} if known is None else {"the known answer": known}
    results |= {name: measurement.result for name, measurement in found.items()}
    first, *others = results
    if different := [name for name in others if results[name] != results[first]]:
        raise Mismatch(f"{row.name}: {', '.join(different)} and {first} disagree")


@cache
def _parser(row: str, name: str, data: Path | None) -> Parse:
    return ROWS[row].build(name, data)


def _first_run(row: str, name: str, data: Path | None, text: str) -> Measurement:
    """Only the first run shows memory: later ones reuse what the allocator has kept."""
    parse = _parser(row, name, data)
    gc.collect()
    baseline = _reset_peak_memory()
    seconds, result = _timed(parse, text, ROWS[row].calls)
    memory = None if baseline is None else _peak_memory() - baseline
    return Measurement([seconds], memory, ROWS[row].contenders[name].normalize(result))


def _later_run(row: str, name: str, data: Path | None, text: str) -> float:
    gc.collect()
    return _timed(_parser(row, name, data), text, ROWS[row].calls)[0]


def _timed(parse: Parse, text: str, calls: int) -> tuple[float, object]:
    start = _cpu_seconds()
    for _ in range(calls):
        result = parse(text)
    # A parser that pauses the collector is charged for the collection that it has put off.
    gc.collect(0)
    return (_cpu_seconds() - start) / calls, result


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _reset_peak_memory() -> int | None:
    """The resident size now, or None where the system cannot forget an earlier peak."""
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return None
    return _peak_memory()


def _peak_memory() -> int:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024
