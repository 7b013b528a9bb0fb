#!/usr/bin/env python3
"""Measures `gavel grade` on classes of growing size, with every report written and most tests failing.

Each submission is a distinct copy of one small executable, so the figures are Gavel's and not the compiler's.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

# Passes one test in ten. A failure prints as much as the evidence keeps, and no two are alike.
SUBMISSION = r"""
#include <stdio.h>
#include <time.h>
int main(void) {
    int test;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (scanf("%d", &test) != 1) return 1;
    setvbuf(stderr, NULL, _IOFBF, 4096);
    for (int line = 0; line < 200; ++line) {
        printf("%ld\n", test % 10 == 0 || line < 20 ? 100000L + line : now.tv_nsec + line);
        fprintf(stderr, "debug %ld\n", now.tv_nsec);
    }
}
"""
REPORTS = ["--csv", "r.csv", "--junit", "r.xml", "--html", "r.html", "--feedback", "pages"]
BROWSER_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --enable-logging=stderr --window-size=1400,900"
).split()
STOPWATCH = b'<script>document.body.offsetHeight; console.log("opened in " + performance.now());</script>'


def make_class(folder: Path, submissions: int, tests: int) -> None:
    (folder / "tests").mkdir()
    (folder / "class").mkdir()
    answer = "".join(f"{100000 + line}\n" for line in range(200))
    for test in range(1, tests + 1):
        (folder / f"tests/{test}.in").write_text(f"{test}\n{answer}")
        (folder / f"tests/{test}.out").write_text(answer)
    subprocess.run(["cc", "-O2", "-xc", "-", "-o", folder / "program"], input=SUBMISSION.encode(), check=True)
    program = (folder / "program").read_bytes()
    for student in range(submissions):
        copy = folder / f"class/student{student}"
        copy.write_bytes(program + str(student).encode())
        copy.chmod(0o755)


def grade(gavel: Path, folder: Path) -> tuple[float, float]:
    """Seconds, and peak MiB. The peak is an upper bound: it is the most of Gavel, its children and this script."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    with open(folder / "log", "wb") as log:
        start = time.perf_counter()
        command = [str(gavel), "grade", "tests", "class", *REPORTS]
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 1:
        raise SystemExit(f"gavel exited with {child.returncode}:\n{(folder / 'log').read_text()[-2000:]}")
    return seconds, usage.ru_maxrss / 1024


def time_to_open(folder: Path) -> str:
    """From the start of navigation until the whole file is read and the page is laid out."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        return "no chromium"
    page = folder / "timed.html"
    shutil.copyfile(folder / "r.html", page)
    with open(page, "ab") as file:
        file.write(STOPWATCH)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    outputs = [f"--user-data-dir={folder / 'profile'}", f"--screenshot={folder / 'shot.png'}"]
    command = [browser, *BROWSER_FLAGS, *as_root, *outputs, page.as_uri()]
    log = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stderr
    found = re.search(r"opened in ([\d.]+)", log)
    return f"{float(found[1]) / 1000:.2f} s" if found else "not seen"


def measure(gavel: Path, submissions: int, tests: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_class(folder, submissions, tests)
        first, first_peak = grade(gavel, folder)
        again, again_peak = grade(gavel, folder)
        cells = [
            f"{submissions:,} × {tests}",
            f"{first:.1f} s",
            f"{1000 * first / (submissions * tests):.2f} ms",
            f"{again:.1f} s",
            f"{max(first_peak, again_peak):.0f} MiB",
            f"{(folder / 'r.html').stat().st_size / 2**20:.0f} MiB",
            time_to_open(folder),
        ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[300, 3000], help="submissions in each class")
    parser.add_argument("--tests", type=int, default=50)
    parser.add_argument("--gavel", type=Path, default=Path(__file__).parents[2] / "build/bin/gavel")
    arguments = parser.parse_args()
    print("| Class | First run | For each test | Regrade | Peak memory | HTML report | Opens in |")
    print("|---|---|---|---|---|---|---|")
    for size in arguments.sizes:
        print(measure(arguments.gavel.resolve(), size, arguments.tests), flush=True)


if __name__ == "__main__":
    main()
