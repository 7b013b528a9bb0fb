"""Collects the licences of the Debian packages whose files went into a build."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
COMMON_LICENCES = Path("/usr/share/common-licenses")

INDEX = """\
Gavel is under the MIT licence, in ../copyright. Its programs, and the libraries in lib/gavel, hold code from these
packages of {system}, unchanged:

{table}

NAME.txt has the authors and the terms of each. Where it refers to a file in /usr/share/common-licenses, that file is
in common-licenses here. Where a library offers a choice of the GPL and the LGPL, Gavel uses it under the LGPL. GCC's
libraries are used under its Runtime Library Exception.

Libraries under the LGPL are linked statically. You may change them, link Gavel with your version, and reverse-engineer
Gavel to debug that. To link again, on {system}:

1. Get the library's source with `apt-get source NAME=VERSION`. Change, build and install it.
2. In the source of Gavel {version}, run `./dev dist`. If your library is not installed as a package, run
   `cmake -B build -DCMAKE_PREFIX_PATH=ITS_PREFIX` and `cmake --build build --target gavel-portable`, and copy
   build/portable/gavel to bin, and build/libexec/gavel/gavel-helper to libexec/gavel.

If you pass these programs on, offer Gavel's source and the source of those libraries with them.
"""


class PackagingError(Exception):
    """Something is missing, so no archive is made."""


@dataclass(frozen=True, order=True)
class Package:
    source: str
    version: str
    name: str


def output_of(*command: str | Path, check: bool = True) -> str:
    environment = os.environ | {"LC_ALL": "C", "LD_LIBRARY_PATH": ""}
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if check and finished.returncode != 0:
        raise PackagingError(f"{command[0]} failed:\n{finished.stderr or finished.stdout}")
    return finished.stdout


def linked_files(build: Path) -> set[Path]:
    """The static libraries that gave a member to a program, and the object files, as the linker's maps name them."""
    maps = "".join((build / "portable" / name).read_text() for name in ("gavel.map", "gavel-helper.map"))
    return {Path(name) for name in set(re.findall(r"(?<!\S)/[^\s(]+\.(?:a(?=\()|o\b)", maps))}


def included_files(build: Path) -> set[Path]:
    """The headers that the compiler read for anything but the tests. Some libraries are nothing else."""
    if (build / "build.ninja").exists():
        records = output_of("ninja", "-C", build, "-n", "-t", "deps").split("\n\n")
    else:
        records = [file.read_text() for file in build.rglob("*.o.d")]
    words = {word for record in records if not record.startswith("tests/") for word in record.split()}
    headers = {Path(word) for word in words if word.startswith("/") and "/include/" in word}
    if not headers:
        raise PackagingError(f"{build} has no record of the headers that were compiled")
    return headers


def packages_of(files: Iterable[Path]) -> set[Package]:
    # dpkg knows some files of /usr/lib by their older place, /lib.
    real = {str(file.resolve()) for file in files}
    listing = output_of("dpkg-query", "--search", *real, *(file.removeprefix("/usr") for file in real), check=False)
    owners = {f"/usr{file.removeprefix('/usr')}": name for name, file in re.findall(r"^(\S+?),? .*?(/.*)", listing, re.M)}
    if strays := real - owners.keys():
        raise PackagingError(f"the licence of {min(strays)} is not known, as it is not from a Debian package")
    fields = "${source:Package} ${source:Version} ${Package}\n"
    names = {name.removesuffix(":") for name in owners.values()}
    return {Package(*line.split()) for line in output_of("dpkg-query", "-W", "-f", fields, *names).splitlines()}


def write_licences(build: Path, shipped: Iterable[Path], version: str, folder: Path) -> None:
    used = {file.resolve() for file in (*linked_files(build), *included_files(build), *shipped)}
    foreign = (file for file in used if not file.is_relative_to(SOURCE) and not file.is_relative_to(build))
    # The packages of one source share their terms.
    packages = {package.source: package for package in sorted(packages_of(foreign))}.values()
    (folder / "common-licenses").mkdir(parents=True)
    for package in packages:
        terms = Path("/usr/share/doc", package.name, "copyright").read_bytes()
        (folder / f"{package.source}.txt").write_bytes(terms)
        texts = {name.decode() for name in re.findall(rb"common-licenses/([\w.-]*\w)", terms)}
        # Version 3 of the LGPL only adds to the GPL.
        for name in texts | {"GPL-3"}:
            shutil.copyfile(COMMON_LICENCES / name, folder / "common-licenses" / name)
    table = "\n".join(f"    {package.source:<24}{package.version}" for package in packages)
    system = output_of("sh", "-c", '. /etc/os-release && echo "$PRETTY_NAME"').strip()
    (folder / "README").write_text(INDEX.format(system=system, table=table, version=version))
