#!/usr/bin/env python3
"""Measures what --queue adds to a job, and what a second worker gains. Run it on a quiet machine.

It starts its own nats-server on a loopback port. Each worker runs one job at a time, and has a cache of its own.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# Uses as many milliseconds of CPU time as its input says.
SUBMISSION = r"""
#include <stdio.h>
#include <time.h>
int main(void) {
    long ms;
    if (scanf("%ld", &ms) != 1) return 1;
    while (clock() < ms * (CLOCKS_PER_SEC / 1000)) for (volatile int spin = 0; spin < 10000; ++spin) {}
    puts("done");
}
"""


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Bench:
    def __init__(self, gavel: Path, folder: Path) -> None:
        self.gavel = gavel
        self.folder = folder
        self.url = ""
        self.server = 0

    def environment(self, name: str) -> dict[str, str]:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("GAVEL_QUEUE_")}
        return inherited | {"XDG_CACHE_HOME": str(self.folder / f"{name}-cache")}

    @contextmanager
    def service(self, name: str, argv: list[str | Path]) -> Iterator[tuple[int, str]]:
        """Gives the process's id and its log so far, once it is ready."""
        log = self.folder / f"{name}.log"
        with log.open("w") as errors, subprocess.Popen(argv, stderr=errors, env=self.environment(name)) as process:
            try:
                while "is ready" not in log.read_text():
                    if process.poll() is not None:
                        raise SystemExit(f"{name} did not start: {log.read_text()}")
                    time.sleep(0.05)
                yield process.pid, log.read_text()
            finally:
                process.terminate()

    def start_server(self, stack: ExitStack) -> None:
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        argv: list[str | Path] = [program, "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", self.folder / "store"]
        self.server, log = stack.enter_context(self.service("server", argv))
        self.url = "nats://" + re.findall(r"127\.0\.0\.1:\d+", log)[0]

    def start_worker(self, stack: ExitStack, name: str) -> None:
        stack.enter_context(self.service(name, [self.gavel, "worker", "--queue", self.url, "-j1"]))

    def make_class(self, name: str, submissions: int, tests: int, test_ms: int) -> list[str]:
        """Each submission is a distinct copy of one executable, so that no compiler's time is in the figures."""
        program = self.folder / "program"
        subprocess.run(["cc", "-O2", "-xc", "-", "-o", program], input=SUBMISSION.encode(), check=True)
        for part in "tests", "class":
            (self.folder / name / part).mkdir(parents=True)
        for test in range(tests):
            (self.folder / name / f"tests/{test}.in").write_text(f"{test_ms} {test}\n")
            (self.folder / name / f"tests/{test}.ans").write_text("done\n")
        for student in range(submissions):
            copy = self.folder / name / f"class/{student}"
            copy.write_bytes(program.read_bytes() + str(student).encode())
            copy.chmod(0o755)
        return ["grade", f"{name}/tests", f"{name}/class", "--no-cache"]

    def run(self, arguments: list[str], remote: bool) -> tuple[float, float, float]:
        """The command's wall time, and the CPU time of the client and of the server, in seconds."""
        argv = [str(self.gavel), *arguments, *(["--queue", self.url] if remote else ["-j1"])]
        server, client, start = cpu_seconds(self.server), sum(os.times()[2:4]), time.perf_counter()
        subprocess.run(argv, cwd=self.folder, env=self.environment("client"), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start, sum(os.times()[2:4]) - client, cpu_seconds(self.server) - server

    def medians(self, arguments: list[str], remote: bool, rounds: int) -> list[float]:
        self.run(arguments, remote)  # fills the caches
        return [statistics.median(column) for column in zip(*(self.run(arguments, remote) for _ in range(rounds)))]


def measure(bench: Bench, stack: ExitStack, options: argparse.Namespace) -> None:
    tiny = bench.make_class("tiny", options.jobs, 1, 0)
    heavy = bench.make_class("heavy", options.submissions, 10, 20)
    solution = Path(__file__).parents[2] / "problems/puzzle/submissions/accepted/fast.cpp"
    stress = ["stress", "puzzle", str(solution.resolve()), "--cases", str(options.cases)]
    bench.start_server(stack)
    bench.start_worker(stack, "first")

    local = bench.medians(tiny, False, options.rounds)[0]
    wall, client, server = bench.medians(tiny, True, options.rounds)
    each = 1000 / options.jobs
    print(f"a job of one trivial test: {local * each:.2f} ms here, {wall * each:.2f} ms through the queue")
    print(f"overhead per job: {(wall - local) * each:.2f} ms")
    print(f"CPU time per job: client {client * each:.2f} ms, server {server * each:.2f} ms")
    print(f"so one client can feed about {options.jobs / max(client, server, 0.01):,.0f} jobs a second")

    works = {f"grade, {options.submissions} x 10 tests of 20 ms": heavy, f"stress, {options.cases} boards": stress}
    with_one = {title: bench.medians(work, True, options.rounds)[0] for title, work in works.items()}
    bench.start_worker(stack, "second")
    for title, work in works.items():
        one, two = with_one[title], bench.medians(work, True, options.rounds)[0]
        print(f"{title}: one worker {one:.2f} s, two {two:.2f} s, speed-up {one / two:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, default=Path(__file__).parents[2] / "build/bin/gavel")
    parser.add_argument("--jobs", type=int, default=500, help="for the overhead")
    parser.add_argument("--submissions", type=int, default=20, help="for the speed-up of grade")
    parser.add_argument("--cases", type=int, default=5000, help="for the speed-up of stress")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        measure(Bench(options.gavel.resolve(), Path(folder)), stack, options)


if __name__ == "__main__":
    main()
