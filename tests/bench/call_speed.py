"""Many calls of a function in one process, against one call."""

from measure import Bench, Command, at_most

FUNCTIONS = (
    ("Python", "add.py", "def add(a, b):\n    return a + b\n", 2),
    ("Java", "Solution.java", "class Solution {\n    long add(long a, long b) { return a + b; }\n}\n", 3),
)


def calls(bench: Bench) -> None:
    def graded(count: int, name: str) -> Command:
        tests = bench.work / f"calls{count}"
        tests.mkdir(exist_ok=True)
        for test in range(count):
            (tests / f"{test}.in").write_text(f"{test}\n1\n")
            (tests / f"{test}.ans").write_text(f"{test + 1}\n")
        return [*bench.grade(tests, bench.work / name), "--function", "add(a: int, b: int) -> int", "--one-process"]

    for language, name, source, target in FUNCTIONS:
        (bench.work / name).write_text(source)
        one, many = bench.medians(graded(1, name), graded(50, name))
        at_most(f"`grade --one-process`, 50 {language} calls", many, "one call", one, target)
