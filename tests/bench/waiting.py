"""The groups of bench.py for the places where a person sits and waits."""

import subprocess
import sys

from measure import SOURCE, Bench, Command, at_most, faster

PROGRAMS = SOURCE / "tests/bench/programs"
STRESS_LOOP = (
    'for i in $(seq "$1"); do python3 "$2" "$i" >in && "$3" <in >out && python3 "$4" <in >ans && cmp out ans || exit 1; done'
)
DIRECT_PIPES = 'rm -f back && mkfifo back && "$1" <back | "$2" >back'


def python(bench: Bench) -> None:
    """The times are for one case. A baseline has next to no fixed cost, so it is run on a tenth of the cases."""
    generator, reference, solution = PROGRAMS / "generate.py", PROGRAMS / "brute.py", PROGRAMS / "best_sum.cpp"
    stress: Command = [bench.gavel, "stress", solution, "--ref", reference, "--cases", "500", "-j1", "--isolation", "full"]
    loop, generated, drawn = bench.medians(
        ["sh", "-c", STRESS_LOOP, "sh", "50", generator, bench.compiled(solution), reference],
        [*stress, "--gen", generator],
        [*stress, "--spec", "n in 1..10; a[n] in -100..100"],
    )
    faster("`stress -j1`, Python generator and reference, a case of 500", generated / 500, "shell loop", loop / 50, 5)
    faster("the same from a spec", drawn / 500, "shell loop", loop / 50, 8)

    (many, many_inputs), (few, few_inputs) = bench.sums(1000), bench.sums(100)
    trivial = SOURCE / "tests/bench/trivial.cpp"
    checker: Command = ["--checker", PROGRAMS / "check.py"]
    cold, warm = bench.medians([*bench.grade(few, trivial), *checker, "--cold-start"], [*bench.grade(many, trivial), *checker])
    faster("`grade -j1`, Python checker, a test of 1,000", warm / 1000, "`--cold-start`", cold / 100, 5)

    package = bench.package("validated", "name: Sum\n", "input_validators", PROGRAMS / "validate.py")
    validate: Command = [bench.gavel, "validate", package, "-j1", "--isolation", "full"]
    cold, warm = bench.medians([*validate, *few_inputs, "--cold-start"], [*validate, *many_inputs])
    faster("`validate -j1`, Python validator, a test of 1,000", warm / 1000, "`--cold-start`", cold / 100, 5)


def interactive(bench: Bench) -> None:
    asker, replier = PROGRAMS / "ask.c", PROGRAMS / "reply.c"
    package = bench.package("dialogue", "name: Turns\nvalidation: custom interactive\n", "output_validators", asker)
    direct, ours = bench.medians(
        ["sh", "-c", DIRECT_PIPES, "sh", bench.compiled(asker), bench.compiled(replier)],
        [*bench.grade(package, replier), "--time-limit", "5"],
    )
    at_most("50,000 interactive turns in C", ours, "direct pipes", direct, 1.3)


def verify(bench: Bench) -> None:
    """The first run has an empty cache, and takes so long that it is made only once."""
    cache = bench.work / "verify-cache"
    command: Command = ["env", f"XDG_CACHE_HOME={cache}", bench.gavel, "verify", "puzzle"]
    first = bench.seconds(command)
    faster("`verify puzzle` again, with nothing changed", bench.medians(command)[0], "the first run", first, 20)


def watch(bench: Bench) -> None:
    script = SOURCE / "tests/bench/watch_speed.py"
    subprocess.run([sys.executable, "-B", script, bench.build, "--rounds", str(bench.rounds)], check=True)
