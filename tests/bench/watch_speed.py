#!/usr/bin/env python3
"""Times `gavel watch` from a save of a C++ source to its verdict on the samples, beside g++ and the runs."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from bench import Bench, faster

# The usual start of a contest solution, and a few of the containers that follow it.
SOLUTION = """#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto& x : a) cin >> x;
    sort(a.begin(), a.end());
    map<long long, int> count;
    for (auto x : a) ++count[x];
    cout << count.size() << ' ' << a.back() << '\\n';
}
"""
SAMPLES = [("3\n1 2 2\n", "2 2\n"), ("5\n9 7 5 3 1\n", "5 9\n")]
BY_HAND = '"$@" -o sol sol.cpp && for i in *.in; do ./sol <$i | diff -qb - ${i%in}ans || exit 1; done'
# The second has the standard that Gavel builds with, whose headers take longer to read.
COMPILERS = ("g++ -O2", "g++ -O2 -std=gnu++20")


def watching(bench: Bench) -> None:
    for number, (given, answer) in enumerate(SAMPLES, 1):
        (bench.work / f"{number}.in").write_text(given)
        (bench.work / f"{number}.ans").write_text(answer)

    def save() -> None:
        """Each text is new, so that no build is found in the cache."""
        (bench.work / "sol.cpp").write_text(f"{SOLUTION}// {uuid.uuid4()}\n")

    save()
    command = [bench.gavel, "watch", "sol.cpp", "--json"]
    with subprocess.Popen(command, cwd=bench.work, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as watch:

        def wait_for_verdict() -> None:
            line = watch.stdout.readline() if watch.stdout else b""
            if not line or json.loads(line)["result"] != "passed":
                raise RuntimeError(f"gavel watch did not pass the samples: {line!r}")

        try:
            wait_for_verdict()
            rounds = []
            for _ in range(bench.rounds):
                start = time.perf_counter()
                save()
                wait_for_verdict()
                watched = time.perf_counter() - start
                by_hand = [bench.seconds(["sh", "-c", BY_HAND, "sh", *compiler.split()]) for compiler in COMPILERS]
                rounds.append([watched, *by_hand])
        finally:
            watch.terminate()
    ours, *baselines = (statistics.median(times) for times in zip(*rounds))
    works = ("`watch`, from a save of a C++ source to its verdict", "the same")
    for work, compiler, theirs in zip(works, COMPILERS, baselines):
        faster(work, ours, f"`{compiler}` and the runs", theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gavel-bench-") as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        work = Path(scratch, "work")
        work.mkdir()
        watching(Bench(arguments.build.resolve(), work, arguments.rounds))


if __name__ == "__main__":
    main()
