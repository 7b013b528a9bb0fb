#!/usr/bin/env python3
"""Runs gavel stress, with its default settings, on problems that each have a spec, a wrong solution and a reference.

Every bug must be caught. Where small_inputs.py can list a problem's inputs, the shrunk input must also be a minimum:
no input fails that has fewer values, or as many with a smaller sum of magnitudes.
"""

import argparse
import functools
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
from small_inputs import LISTERS, size_of  # noqa: E402

SUITE = Path(__file__).resolve().parent
VERDICTS = {"commonest": "TLE", "depth-sum": "TLE", "height": "RTE"}  # the others give WA
MOST_LISTED = 20_000
ANY_TOTAL = 2**70
# With the defaults, nearly all of the time goes to waiting for a brute force or a slow solution to pass its limit.
SHORT_LIMITS = ["--time-limit", "400ms", "--tool-time-limit", "250ms"]


class Miss(Exception):
    """Gavel did not do what the suite asks."""


@functools.cache
def compiled(source: Path, work: Path) -> Path:
    program = work / f"{source.parent.name}-{source.stem}"
    subprocess.run(["gcc", "-O1", "-w", "-static", "-o", program, source, "-lm"], check=True)
    return program


@functools.cache
def fails(name: str, text: str, work: Path) -> bool:
    wrong, right = (
        subprocess.run([compiled(SUITE / name / source, work)], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
        for source in ("wrong.c", "ref.c")
    )
    return wrong != right


def prove_minimum(name: str, shrunk: str, work: Path) -> None:
    values, total = size = size_of(shrunk)
    is_listed = False
    for count, text in enumerate(itertools.chain(LISTERS[name](values - 1, ANY_TOTAL), LISTERS[name](values, total))):
        if count == MOST_LISTED:
            raise Miss(f"too many inputs are smaller than {shrunk[:200]!r}")
        if size_of(text) < size and fails(name, text, work):
            raise Miss(f"shrunk to {shrunk[:200]!r}, but {text!r} fails too")
        is_listed |= text == shrunk
    if not is_listed or not fails(name, shrunk, work):
        raise Miss(f"{shrunk!r} is not valid, or does not fail")


def stress(gavel: Path, name: str, seed: int, flags: list[str], work: Path) -> str:
    folder = SUITE / name
    command: list[str | Path] = [gavel, "stress", next(folder.glob("wrong.*")), "--ref", folder / "ref.c"]
    command += ["--spec", folder / "input.spec", "--seed", str(seed), "--json", *flags]
    finished = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    if finished.returncode != 1:
        raise Miss(f"not caught: exit status {finished.returncode} {finished.stderr.strip()}")
    report = json.loads(finished.stdout)
    verdict, shrunk = report["failure"]["verdict"], report["failure"]["input"]
    if verdict != VERDICTS.get(name, "WA"):
        raise Miss(f"caught as {verdict}")
    if name in LISTERS:
        prove_minimum(name, shrunk, work)
    size = "1 MiB or more" if len(shrunk) >= 2**20 else f"{len(shrunk):,} bytes"  # the report cuts it there
    outcome = f"the minimum, {shrunk!r}" if name in LISTERS else size
    return f"{verdict} within {report['cases']} cases, shrunk to {outcome}"


def main() -> int:
    names = sorted(spec.parent.name for spec in SUITE.glob("*/input.spec"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help="default: all")
    parser.add_argument("--gavel", type=Path, default="build/bin/gavel", help="default: %(default)s")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], metavar="N", help="default: 1 to 5")
    parser.add_argument("--short-limits", action="store_true", help="give stress " + " ".join(SHORT_LIMITS))
    arguments = parser.parse_args()
    flags = SHORT_LIMITS if arguments.short_limits else []
    if unknown := set(arguments.problems) - set(names):
        parser.error(f"no such problem: {' '.join(unknown)}")
    misses = 0
    with tempfile.TemporaryDirectory(prefix="gavel-suite-") as work:
        for name, seed in itertools.product(arguments.problems or names, arguments.seeds):
            start = time.monotonic()
            try:
                outcome = stress(arguments.gavel.resolve(), name, seed, flags, Path(work))
            except Miss as miss:
                outcome = f"MISSED: {miss}"
                misses += 1
            print(f"{name:16} seed {seed} {time.monotonic() - start:5.1f} s  {outcome}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
