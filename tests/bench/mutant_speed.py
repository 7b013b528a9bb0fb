"""The row of bench.py for `gavel strengthen`."""

import json
import shutil

from measure import SOURCE, Bench, Command, faster

# Most mutants fail, for which grade exits with 1. A search of one case is incomplete, so its report is checked instead.
GRADE_EACH = 'for mutant in "$2"/*.cpp; do "$0" grade "$1" "$mutant" -j1 || [ $? = 1 ] || exit; done'
STRENGTHEN = '"$0" strengthen "$1" --mutants 10000 --cases 1 -j1 --json >"$2.json" || true'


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
    report, count = json.loads(folder.with_suffix(".json").read_text()), len(list(folder.iterdir()))
    if report["error"] or report["mutants"]["tried"] != count:
        raise RuntimeError(f"strengthen did not try all {count} mutants: {report['error'] or report['mutants']}")
    faster(f"`strengthen -j1`, {count} C++ mutants", ours, "`grade -j1` on each", loop, 3)
