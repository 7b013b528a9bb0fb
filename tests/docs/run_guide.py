#!/usr/bin/env python3
"""Follows a guide in a scratch folder, and checks that each command does what the guide shows.

A guide is Markdown. Its reader sees none of these marks:

  ```c file=sol.c            The block is written to that file.
  ```yaml append=gavel.yaml  The block is added to the end of that file.
  ```console                 A line that starts with "$ " is run by bash. The lines below it are its output, with
                             standard error. Every command starts in the scratch folder, and must exit with 0.
  ```console status=0,1      The same, with the exit status of each command.
  <!-- copy: FROM TO -->     A file is copied in. FROM is relative to the guide.
  <!-- varies: REGEX -->     From here on, text that matches may differ from what is shown.

Other blocks are not run. What depends on the machine may always differ: see MACHINE_DEPENDENT
and ON_SOME_HOSTS.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SECONDS_FOR_A_COMMAND = 300
SHOWN_FOLDER = "/home/you"  # stands for the scratch folder in an output

MACHINE_DEPENDENT = [
    r"\b(?:\d+ min )?\d[\d,.]* (?:ms|s|KiB|MiB|GiB)\b(?: +\d+%)?",  # a time or a size, and its share of the limit
    r"\bisolation (?:full|restricted|none)\b",
]
# Printed only on a host that lacks full isolation, or is slow enough for a time limit to be fitted.
ON_SOME_HOSTS = re.compile(
    r"^gavel: warning: programs run with \w+ isolation.*\n|, scaled to .*? this machine"
    r"|^\w+ing \[[#-]+\] .*\n",  # progress, which a log gets twice a minute
    re.M,
)


class GuideError(Exception):
    """The guide itself is malformed."""


@dataclass
class Write:
    name: str
    text: str
    append: bool = False


@dataclass
class Command:
    line: int  # counted from 1, so it is also the index of the first line of its output
    text: str
    shown: list[str]
    varies: list[str]
    status: int = 0


Step = Write | Command


def read_commands(body: list[str], first_line: int, statuses: str | None, varies: list[str]) -> list[Command]:
    commands: list[Command] = []
    for line, text in enumerate(body, first_line):
        if text.startswith("$ "):
            commands.append(Command(line, text[2:], [], varies))
        elif commands:
            commands[-1].shown.append(text)
        else:
            raise GuideError(f'{line}: a console block must start with "$ "')
    if statuses is not None:
        if not re.fullmatch(r"\d+(,\d+)*", statuses) or statuses.count(",") + 1 != len(commands):
            raise GuideError(f"{first_line - 1}: status= needs a number for each of the {len(commands)} commands")
        for command, status in zip(commands, statuses.split(",")):
            command.status = int(status)
    return commands


def read_block(marks: list[str], body: list[str], first_line: int, varies: list[str]) -> list[Step]:
    text = "".join(line + "\n" for line in body)
    match [mark.split("=", 1) for mark in marks]:
        case [["console"]]:
            return [*read_commands(body, first_line, None, varies)]
        case [["console"], ["status", statuses]]:
            return [*read_commands(body, first_line, statuses, varies)]
        case [_, ["file", name]]:
            return [Write(name, text)]
        case [_, ["append", name]]:
            return [Write(name, text, append=True)]
        case [] | [[_]]:
            return []
    raise GuideError(f"{first_line - 1}: unknown marks: {' '.join(marks)}")


def read_steps(lines: list[str], guide_folder: Path) -> list[Step]:
    steps: list[Step] = []
    varies = MACHINE_DEPENDENT
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        if found := re.fullmatch(r"<!-- varies: (.+) -->", line):
            varies = [found[1], *varies]
        elif found := re.fullmatch(r"<!-- copy: (\S+) (\S+) -->", line):
            steps.append(Write(found[2], (guide_folder / found[1]).read_text(encoding="utf-8")))
        elif line.startswith("```"):
            if "```" not in lines[index:]:
                raise GuideError(f"{index}: the block is never closed")
            end = lines.index("```", index)
            steps += read_block(line[3:].split(), lines[index:end], index + 1, varies)
            index = end + 1
    if not any(isinstance(step, Command) for step in steps):
        raise GuideError("1: it shows no command")
    return steps


def comparable(lines: list[str], varies: list[str]) -> list[str]:
    """Masks what may vary. Runs of spaces count as one, as a column is as wide as its figures."""
    masked = (re.sub("|".join(varies), "<varies>", line) for line in lines)
    return "\n".join(" ".join(line.split()) for line in masked).strip("\n").splitlines()


def write(step: Write, folder: Path) -> None:
    path = folder / step.name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a" if step.append else "w", encoding="utf-8") as file:
        file.write(step.text)


def run(command: Command, folder: Path, gavel: Path, cache: Path) -> tuple[int, list[str]]:
    environment = os.environ | {
        "PATH": f"{gavel.parent}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(cache),
        "XDG_CONFIG_HOME": str(folder / "config"),
        "LC_ALL": "C.UTF-8",
    }
    finished = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command.text],
        cwd=folder / "work",
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8-sig",
        timeout=SECONDS_FOR_A_COMMAND,
        check=False,
    )
    output = ON_SOME_HOSTS.sub("", finished.stdout).replace(str(folder / "work"), SHOWN_FOLDER).strip("\n")
    return finished.returncode, [line.rstrip() for line in output.splitlines()]


def follow(guide: Path, gavel: Path, cache: Path | None, update: bool) -> bool:
    """Says whether the guide holds. An update rewrites outputs that differ, but never accepts another exit status."""
    lines = guide.read_text(encoding="utf-8").splitlines()
    outdated: list[tuple[Command, list[str]]] = []
    with tempfile.TemporaryDirectory(prefix="gavel-guide-") as scratch:
        folder = Path(scratch).resolve()
        (folder / "work").mkdir()
        for step in read_steps(lines, guide.parent):
            if isinstance(step, Write):
                write(step, folder / "work")
                continue
            status, output = run(step, folder, gavel, cache or folder / "cache")
            if status != step.status:
                print(f"{guide}:{step.line}: `{step.text}` exits with {status}, not {step.status}:", *output, sep="\n")
                return False
            shown, real = comparable(step.shown, step.varies), comparable(output, step.varies)
            if shown != real:
                outdated.append((step, output))
                print(f"{guide}:{step.line}: `{step.text}` prints something else:")
                print(*difflib.unified_diff(shown, real, "shown", "real", lineterm=""), sep="\n")
    if not outdated:
        return True
    if not update:
        print("If the new output is right, run this again with --update.")
        return False
    for command, output in reversed(outdated):
        lines[command.line : command.line + len(command.shown)] = output
    draft = guide.with_name(guide.name + ".new")
    draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
    draft.replace(guide)
    print(f"Updated {guide}. Check that its sentences still fit the output.")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("guides", nargs="+", type=Path, metavar="GUIDE")
    parser.add_argument("--gavel", default="build/bin/gavel", help="the program to use (default: %(default)s)")
    parser.add_argument("--cache", type=Path, help="a cache that has no results yet (default: an empty one)")
    parser.add_argument("--update", action="store_true", help="rewrite each shown output that differs")
    arguments = parser.parse_args()
    gavel = shutil.which(arguments.gavel)
    if gavel is None or Path(gavel).name != "gavel":
        parser.error(f"{arguments.gavel} is not a program named gavel")
    holds = True
    for guide in arguments.guides:
        try:
            holds &= follow(guide, Path(gavel).absolute(), arguments.cache, arguments.update)
        except GuideError as error:
            print(f"{guide}:{error}", file=sys.stderr)
            return 2
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
