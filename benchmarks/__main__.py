"""Time modelcc beside other parsers and print a Markdown table.

The exit status is 1 if contenders disagree on a result. A missed target is only marked.
"""

import argparse
import platform
import sys
from pathlib import Path

from benchmarks import table
from benchmarks.measuring import Mismatch, measure
from benchmarks.workloads import ROWS


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of: {', '.join(ROWS)}")
    parser.add_argument("--data", type=Path, metavar="DIR", help="holds gum.pcfg and CommandTalk")
    parser.add_argument("--only", choices=["modelcc"], help="leave the peers out")
    parser.add_argument("--quick", action="store_true", help="small inputs and two runs")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}; choose from {', '.join(ROWS)}")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a directory")
    return options


def main() -> int:
    options = read_options()
    notes = [f"{platform.python_implementation()} {platform.python_version()}."]
    if options.quick:
        notes.append("Inputs are smaller than the table says, so the targets do not apply.")
    status = 0
    print(table.HEADER, flush=True)
    for row in (ROWS[name] for name in options.rows or ROWS):
        if row.needs_data and options.data is None:
            notes.append(f"Skipped {row.name}: it needs --data.")
            continue
        names = [name for name in row.contenders if name.startswith(options.only or "")]
        try:
            found = measure(row, names, options.data, options.quick)
        except Mismatch as mismatch:
            notes.append(f"FAILED {mismatch}.")
            status = 1
            continue
        for comparison in row.comparisons:
            has_target = comparison.at_least or comparison.at_most or comparison.seconds
            if has_target or comparison.peer in found:
                print(table.line(comparison, found), flush=True)
    print("", *notes, sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
