"""The row of bench.py for `gavel strengthen`."""

import shutil

from measure import SOURCE, Bench, Command, faster

# Both commands exit with 1 for a program that fails, which most mutants do.
GRADE_EACH = 'for mutant in "$2"/*.cpp; do "$0" grade "$1" "$mutant" -j1 || [ $? = 1 ] || exit; done'
STRENGTHEN = '"$0" strengthen "$1" --mutants 10000 --cases 1 -j1 || [ $? = 1 ]'


def mutants(bench: Bench) -> None:
    """One round, as the loop takes minutes. Each side starts with an empty cache."""
    package, folder = bench.work / "one-solution", bench.work / "mutants"
    shutil.copytree(SOURCE / "problems/swapgame", package, ignore=shutil.ignore_patterns("submissions", "gavel.yaml"))
    solution = package / "submissions/accepted/fast.cpp"
    solution.parent.mkdir(parents=True)
    shutil.copy(SOURCE / "problems/swapgame/submissions/accepted/fast.cpp", solution)
    folder.mkdir()
    bench.seconds([bench.tool("write_mutants"), solution, folder])

    def cold(name: str, script: str) -> Command:
        return ["env", f"XDG_CACHE_HOME={bench.work / name}", "sh", "-c", script, bench.gavel, package, folder]

    ours, loop = bench.seconds(cold("strengthen-cache", STRENGTHEN)), bench.seconds(cold("loop-cache", GRADE_EACH))
    faster(f"`strengthen -j1`, {len(list(folder.iterdir()))} C++ mutants", ours, "`grade -j1` on each", loop, 3)
