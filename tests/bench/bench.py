#!/usr/bin/env python3
"""Times Gavel beside its baselines. The commands of one group take turns, and each figure is a median."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

sys.dont_write_bytecode = True

from call_speed import calls
from measure import SOURCE, Bench, Command, at_most, faster, shown
from mutant_speed import mutants
from serving import load, serve
from waiting import interactive, python, verify, watch
from warm_speed import warm
from worst_inputs import growth, orders

SHELL_LOOP = 'for i in "$1"/*.in; do timeout 2 "$2" <"$i" >out && diff -qb out "${i%in}ans" || exit 1; done'
BUBBLEWRAP = (
    "--unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
    "--ro-bind /etc/ld.so.cache /etc/ld.so.cache --proc /proc --tmpfs /tmp"
).split()


def grading(bench: Bench) -> None:
    tests, inputs = bench.sums(2000)
    program = bench.tool("trivial")
    bare, one, two, static = bench.medians(
        bench.bare(inputs, program),
        bench.grade(tests, program),
        bench.grade(tests, program, 2),
        bench.grade(tests, SOURCE / "tests/bench/trivial.cpp"),
    )
    at_most("`grade -j1`, 2,000 tests, dynamic executable", one, "bare spawn", bare, 1.4)
    at_most("the same from source, static, build cached", static, "bare spawn, dynamic", bare, 0.8)
    faster("the same with `-j2`", two, "`-j1`", one, 1.7)


def peers(bench: Bench) -> None:
    tests, inputs = bench.sums(500)
    program = bench.tool("trivial")
    ours, wrapped, loop = bench.medians(
        bench.grade(tests, program),
        bench.bare(inputs, shutil.which("bwrap") or "bwrap", *BUBBLEWRAP, "--ro-bind", program, "/a", "/a"),
        ["sh", "-c", SHELL_LOOP, "sh", tests, program],
    )
    faster("`grade -j1`, 500 tests, dynamic executable", ours, "bubblewrap per test", wrapped, 2.5)
    faster("the same", ours, "`timeout` + `diff` loop", loop, 1.8)


def startup(bench: Bench) -> None:
    tests, inputs = bench.sums(1)
    program = bench.tool("trivial")
    repeats = inputs * 100
    bare, ours = bench.medians(bench.bare(repeats, program), bench.bare(repeats, *bench.grade(tests, program)))
    at_most("`grade`, one executable on one test", ours / 100, "one bare spawn", bare / 100, 25)


def archive(bench: Bench) -> None:
    newest = max(bench.build.glob("gavel-*.tar.gz"), key=os.path.getmtime)
    subprocess.run(["tar", "-xf", newest, "-C", bench.work], check=True)
    unpacked = bench.work / newest.name.removesuffix(".tar.gz") / "bin/gavel"
    repeats = bench.sums(1)[1] * 200
    theirs, ours = bench.medians(*(bench.bare(repeats, gavel, "--version") for gavel in (bench.gavel, unpacked)))
    faster("`gavel --version` from the archive", ours / 200, "with the system's libraries", theirs / 200, 2)


def stress(bench: Bench) -> None:
    source = SOURCE / "problems/puzzle/submissions/accepted/fast.cpp"
    command: Command = [bench.gavel, "stress", "puzzle", source, "--cases", "3000", "--seed", "1", "-j1"]
    # To learn which boards it draws, a first run is given a solution that also notes each one down.
    noted, recorder = bench.work / "noted", bench.work / "recorder"
    program = bench.compiled(source)
    recorder.write_text(f'#!/bin/sh\ntee -a "{noted}" | "{program}"\n')
    recorder.chmod(0o755)
    bench.seconds([*command[:3], recorder, *command[4:], "--isolation", "none"])
    lines = noted.read_text().splitlines(keepends=True)
    boards = [bench.work / f"board{at}" for at in range(len(lines) // 3)]
    for at, board in enumerate(boards):
        board.write_text("".join(lines[3 * at : 3 * at + 3]))
    bare, ours = bench.medians(bench.bare(boards, program), [*command, "--isolation", "full"])
    at_most(f"`stress puzzle -j1`, {len(boards):,} boards", ours, "bare spawn, same boards", bare, 1.4)


def spec(bench: Bench) -> None:
    """Twenty arrays go through one process, so that its start does not count; the times are for one array."""
    arrays = "repeat 20 { a[200000] in -1e9..1e9 }"
    afresh: Command = ["sh", "-c", 'rm -rf "$0" && exec "$@"']
    theirs, ours = bench.medians(
        [*afresh, "printed", bench.tool("print_loop"), "printed", "20", "200000"],
        [*afresh, "drawn", bench.gavel, "gen", "--spec", arrays, "--count", "1", "--out", "drawn", "-j1"],
    )
    at_most("`gen --spec`, 200,000 integers", ours / 20, "C `printf` loop", theirs / 20, 1)
    theirs, ours = bench.medians(
        [bench.tool("check_loop"), "printed", "4000000"], [bench.gavel, "validate", "--spec", arrays, "printed"]
    )
    faster("`validate --spec`, 200,000 integers", ours / 20, "iostream loop", theirs / 20, 3)

    source = SOURCE / "tests/suite/inversions/ref.c"
    program = bench.compiled(source)
    command: Command = [bench.gavel, "stress", source, "--spec", source.with_name("input.spec"), "--cases", "1000", "-j1"]
    noted, recorder = bench.work / "noted-inputs", bench.work / "input-recorder"
    noted.mkdir()
    recorder.write_text(f'#!/bin/sh\ntee "$(mktemp -p "{noted}")" | "{program}"\n')
    recorder.chmod(0o755)
    bench.seconds([*command, "--ref", recorder, "--isolation", "none"])  # the solution decides some of the inputs
    inputs = sorted(noted.iterdir())
    bare, ours = bench.medians(bench.bare(inputs * 2, program), [*command, "--ref", source, "--isolation", "full"])
    at_most(f"`stress --spec -j1`, {len(inputs):,} cases", ours, "bare spawn, both programs, same inputs", bare, 1.3)


def compare(bench: Bench) -> None:
    draw = random.Random(1)
    lines = "".join(f"{draw.randrange(10**9)}\n" for _ in range(100_000))
    floats = [draw.uniform(-1000, 1000) for _ in range(100_000)]
    files = {
        "lf": lines * 101,
        "copy": lines * 101,
        "crlf": lines.replace("\n", "\r\n") * 101,
        "fine": "".join(f"{value:.9f}\n" for value in floats) * 100,
        "coarse": "".join(f"{value:.7f}\n" for value in floats) * 100,
    }
    for name, text in files.items():
        (bench.work / name).write_bytes(text.encode())
    os.sync()
    ours, loop = [bench.gavel, "compare"], bench.tool("token_loop")
    theirs, same = bench.medians(["cmp", "copy", "lf"], [*ours, "copy", "lf"])
    faster("`compare`, 100 MB identical", same, "`cmp`", theirs, 1)
    theirs, crlf = bench.medians([loop, "crlf", "lf"], [*ours, "crlf", "lf"])
    faster("`compare`, 100 MB CRLF against LF", crlf, "iostream token loop", theirs, 15)
    theirs, near = bench.medians([loop, "coarse", "fine", "floats"], [*ours, "coarse", "fine", "float_tolerance", "1e-6"])
    faster("`compare`, 10 M floats with a tolerance", near, "iostream token loop", theirs, 10)


def slowest_board(bench: Bench, program: Path, boards: Sequence[Path]) -> Path:
    def cost(board: Path, repeats: int) -> float:
        return bench.seconds(bench.bare([board] * repeats, program))

    suspects = sorted(boards, key=lambda board: cost(board, 2))[-20:]
    return max(suspects, key=lambda board: cost(board, 50))


def solvers(bench: Bench) -> None:
    textbook_boards = {"swapgame": "9 8 7\n6 5 4\n3 2 1\n", "puzzle": "1 2 3\n4 5 6\n8 7 0\n"}
    for problem, worst in textbook_boards.items():
        folder = SOURCE / "problems" / problem
        fast = bench.compiled(folder / "submissions/accepted/fast.cpp")
        textbook = bench.compiled(next(folder.glob("submissions/*/textbook.cpp")))
        (bench.work / "worst").write_text(worst)
        bench.seconds([bench.gavel, "gen", problem, "--count", "2000", "--out", f"{problem}-boards"])
        board = slowest_board(bench, fast, [*folder.glob("data/secret/*.in"), *bench.work.glob(f"{problem}-boards/*.in")])
        theirs, ours, table = bench.medians(
            bench.bare([bench.work / "worst"], textbook),
            bench.bare([board] * 100, fast),
            bench.bare([board] * 10, bench.tool("table_time")),
        )
        faster(f"`{problem}`: fast solution, slowest of 2,050 boards", ours / 100, "textbook, worst board", theirs, 50)
        if problem == "swapgame":
            faster("the whole Swap Game table, one thread", table / 10, "textbook, worst board", theirs, 40)


def scaling(bench: Bench) -> None:
    """A host's speed drifts over minutes, so each run is set against the time that its own programs took."""

    def overhead(tests: Path) -> tuple[float, float]:
        command = [*bench.grade(tests, SOURCE / "tests/bench/trivial.cpp"), "--json"]
        start = time.perf_counter()
        report = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        whole = time.perf_counter() - start
        times = [test["wall_ms"] / 1000 for test in json.loads(report)["submissions"][0]["tests"]]
        return whole / sum(times), whole / len(times)

    few = bench.sums(1000)[0]
    # Links keep the files in the page cache, as the few are, so that only Gavel's own cost can grow.
    linked = bench.work / "linked"
    linked.mkdir()
    for test in range(100_000):
        for kind in ("in", "ans"):
            os.link(few / f"{test % 1000}.{kind}", linked / f"{test}.{kind}")
    for kind, many in (("linked to 1,000", linked), ("each with its own files", bench.sums(100_000)[0])):
        small = sorted([overhead(few) for _ in range(6)][1:])[2]
        large = overhead(many)
        outcome = "met" if large[0] <= 1.2 * small[0] else "MISSED"
        print(
            f"| a test of 100,000, {kind} | {shown(large[1])}, {large[0]:.2f}× its program | a test of 1,000 "
            f"| {shown(small[1])}, {small[0]:.2f}× its program | {large[0] / small[0]:.2f}× | at most 1.2×: {outcome} |"
        )


def graded(bench: Bench, body: str, limit: float) -> tuple[str, float]:
    """The verdict and CPU seconds of a C program that runs `body` and then prints the right answer."""
    source = bench.work / "work.c"
    source.write_text(f'#include <stdio.h>\n#include <time.h>\nint main(void) {{ {body} puts("1"); }}\n')
    command = [*bench.grade(bench.sums(1)[0], source), "--json", "--time-limit", str(limit)]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["submissions"][0]
    return result["verdict"], result["cpu_ms"] / 1000


def count_flips(bench: Bench, kind: str, body_taking: Callable[[float], str]) -> None:
    limit = 0.3
    spin = ["timeout", "600", "sh", "-c", "while :; do :; done"]
    spinners = [subprocess.Popen(spin, start_new_session=True) for _ in os.sched_getaffinity(0)]
    try:
        for share, wanted in ((0.7, "AC"), (1.5, "TLE")):
            verdicts, times = zip(*(graded(bench, body_taking(share * limit), limit) for _ in range(100)))
            flips = 100 - verdicts.count(wanted)
            used = f"{shown(min(times))} to {shown(max(times))}"
            outcome = "met" if flips == 0 else "MISSED"
            work = f"{kind}, {share:.0%} of {limit} s, every core busy"
            print(f"| {work} | {used} | | | {flips} flips in 100 | none: {outcome} |")
    finally:
        for spinner in spinners:
            spinner.terminate()
            spinner.wait()


def stability(bench: Bench) -> None:
    count_flips(bench, "fixed CPU time", lambda seconds: f"while (clock() < {seconds} * CLOCKS_PER_SEC) {{}}")


def drift(bench: Bench) -> None:
    """A fixed amount of work, sized on the idle machine, so that the host's own changes of speed show."""

    def work(steps: int) -> str:
        return (
            "static volatile unsigned table[1 << 16]; unsigned x = 1;"
            f"for (long i = 0; i < {steps}L; ++i) x = x * 1664525u + ++table[x >> 16];"
        )

    speed = 50_000_000 / statistics.median(graded(bench, work(50_000_000), 30)[1] for _ in range(9))
    count_flips(bench, "fixed work", lambda seconds: work(round(seconds * speed)))

    source, program = bench.work / "alone.c", bench.work / "alone"
    body = f'{work(round(0.21 * speed))} printf("%ld", clock());'
    source.write_text(f"#include <stdio.h>\n#include <time.h>\nint main(void) {{ {body} }}\n")
    subprocess.run(["gcc", "-O2", "-static", "-o", program, source], check=True)
    times = [int(subprocess.check_output([program])) / 1e6 for _ in range(100)]
    over = sum(seconds > 0.3 for seconds in times)
    print(f"| the same 70% with no Gavel, idle machine | {shown(min(times))} to {shown(max(times))} | | | {over} over in 100 | |")


def header(bench: Bench) -> None:
    source = bench.work / "contest.cpp"
    body = (SOURCE / "problems/puzzle/submissions/accepted/textbook.cpp").read_text()

    def build_time(include: str) -> float:
        source.write_text(f"{include}\n{body}// {time.time_ns()}\n")
        return bench.seconds(bench.bare([SOURCE / "problems/puzzle/data/sample/1.in"], bench.gavel, "run", "--json", source))

    # A macro that the header uses makes the compiler pass over the precompiled one.
    includes = ("#include <bits/stdc++.h>", "#define NDEBUG\n#include <bits/stdc++.h>")
    rounds = [[build_time(include) for include in includes] for _ in range(bench.rounds + 1)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds[1:]))
    faster("building a contest source, precompiled header", ours, "plain header", theirs, 2)


USUAL = (
    *(grading, peers, startup, archive, header, stress, spec, python, warm, calls, serve),
    *(interactive, verify, watch, mutants, compare, solvers),
)
LONG = (scaling, stability, drift, load, growth, orders)  # minutes each, so only when they are named
GROUPS: dict[str, Callable[[Bench], None]] = {group.__name__: group for group in (*USUAL, *LONG)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("groups", nargs="*", help=f"some of: {' '.join(GROUPS)}")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {' '.join(unknown)}")
    print("| Work | Time | Baseline | Time | Ratio | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="gavel-bench-") as work:
        os.environ["XDG_CACHE_HOME"] = f"{work}/cache"
        os.environ["PATH"] = "/usr/bin:/bin"  # the system's Python, as others can take far longer to start
        for group in [GROUPS[name] for name in arguments.groups] or USUAL:
            group(Bench(arguments.build.resolve(), Path(work), arguments.rounds))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
