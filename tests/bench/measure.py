"""What the groups of bench.py measure with, and how they print a row."""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
SOURCE = Path(__file__).resolve().parents[2]


@dataclass
class Bench:
    build: Path
    work: Path
    rounds: int

    @property
    def gavel(self) -> Path:
        return self.build / "bin/gavel"

    def tool(self, name: str) -> Path:
        return self.build / "bench" / name

    def seconds(self, command: Command) -> float:
        start = time.perf_counter()
        subprocess.run(command, cwd=self.work, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    def medians(self, *commands: Command) -> list[float]:
        """The first round fills the caches and is not counted."""
        rounds = [[self.seconds(command) for command in commands] for _ in range(self.rounds + 1)]
        return [statistics.median(times) for times in zip(*rounds[1:])]

    def bare(self, inputs: Sequence[Path], *command: str | Path) -> Command:
        with tempfile.NamedTemporaryFile("w", dir=self.work, delete=False) as listing:
            listing.writelines(f"{path}\n" for path in inputs)
        return [self.tool("bare_spawn"), listing.name, *command]

    def grade(self, tests: Path, program: Path, jobs: int = 1) -> Command:
        return [self.gavel, "grade", tests, program, f"-j{jobs}", "--isolation", "full"]

    def sums(self, count: int) -> tuple[Path, list[Path]]:
        folder = self.work / f"sums{count}"
        if not folder.exists():
            folder.mkdir()
            for test in range(count):
                (folder / f"{test}.in").write_text(f"{test} 1\n")
                (folder / f"{test}.ans").write_text(f"{test + 1}\n")
        return folder, [folder / f"{test}.in" for test in range(count)]

    def package(self, name: str, settings: str, role: str, program: Path) -> Path:
        """A Kattis package with one test, and one program in the folder `role`."""
        folder = self.work / name
        shutil.copytree(self.sums(1)[0], folder / "data/secret")
        (folder / "problem.yaml").write_text(settings)
        (folder / role).mkdir()
        shutil.copy(program, folder / role)
        return folder

    def compiled(self, source: Path) -> Path:
        """Linked as Gavel links it."""
        program = self.work / "-".join(source.with_suffix("").parts[-4:])
        subprocess.run(["g++", "-std=gnu++20", "-O2", "-static", "-pthread", "-o", program, source], check=True)
        return program


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def at_most(work: str, ours: float, baseline: str, theirs: float, target: float) -> None:
    ratio = ours / theirs
    outcome = "met" if ratio <= target else "MISSED"
    print(f"| {work} | {shown(ours)} | {baseline} | {shown(theirs)} | {ratio:.2f}× | at most {target}×: {outcome} |")


def faster(work: str, ours: float, baseline: str, theirs: float, target: float = 0) -> None:
    ratio = theirs / ours
    outcome = f"{target}×: {'met' if ratio >= target else 'MISSED'}" if target else "none"
    print(f"| {work} | {shown(ours)} | {baseline} | {shown(theirs)} | {ratio:.2f}× faster | {outcome} |")
