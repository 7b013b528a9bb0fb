#!/usr/bin/env python3
"""Packs a build of the targets gavel-portable and manual into an archive that needs only the host's C library."""

import argparse
import os
import platform
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from licences import PackagingError, output_of, write_licences  # noqa: E402

PROMISED_GLIBC = (2, 34)  # RHEL 9 has the oldest of the distributions of 2022
GLIBC_FILE = re.compile(r"lib(c|m|dl|rt|pthread)\.so\.\d+")


def shared_libraries(program: Path) -> list[Path]:
    """All that the program loads, but for the C library."""
    found = re.findall(r"(\S+) => (.+?)(?: \(0x\w+\))?$", output_of("ldd", program), re.M)
    return [Path(file) for name, file in found if not GLIBC_FILE.fullmatch(name)]


def needed_glibc(files: list[Path]) -> tuple[int, ...]:
    headers = output_of("objdump", "--private-headers", *files).replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")
    return max(tuple(map(int, version)) for version in re.findall(r"GLIBC_(\d+)\.(\d+)", headers))


def lay_out(build: Path, version: str, top: Path) -> tuple[int, ...]:
    """Fills the archive's folder, and returns the version of glibc that it needs."""
    output_of("cmake", "--install", build, "--prefix", top)
    program, helper = top / "bin/gavel", top / "libexec/gavel/gavel-helper"
    shutil.copy(build / "portable/gavel", program)
    output_of("strip", helper)
    if "NEEDED" in output_of("objdump", "--private-headers", helper):
        raise PackagingError("gavel-helper is not static; install the C library's static form")
    libraries = shared_libraries(program)
    (top / "lib/gavel").mkdir(parents=True)
    for library in libraries:
        shutil.copy(library, top / "lib/gavel")
    write_licences(build, libraries, version, top / "share/doc/gavel/licences")
    for path in (top, *top.rglob("*")):
        path.chmod(0o755 if path.is_dir() or path in (program, helper) else 0o644)
    return needed_glibc([program, *libraries])


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    return entry


def write_archive(top: Path) -> Path:
    archive = top.with_name(f"{top.name}.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=6, format=tarfile.GNU_FORMAT) as tar:
        tar.add(top, top.name, filter=owned_by_root)
    return archive


def write_deb(build: Path, top: Path, glibc: str) -> Path:
    settings = {
        "INSTALL_CMAKE_PROJECTS": "",
        "INSTALLED_DIRECTORIES": f"{top};usr",
        "STRIP_FILES": "OFF",
        "DEBIAN_PACKAGE_SHLIBDEPS": "OFF",
        "DEBIAN_PACKAGE_DEPENDS": f"g++, libc6 (>= {glibc})",
    }
    overrides = [word for name, value in settings.items() for word in ("-D", f"CPACK_{name}={value}")]
    output_of("cpack", "--config", build / "CPackConfig.cmake", "-B", top.parent, *overrides)
    return next(top.parent.glob("*.deb"))


def pack(build: Path, out: Path, deb: bool) -> None:
    if shutil.which("dpkg-query") is None:
        raise PackagingError("the licences come from dpkg's packages, so make the archive on Debian or Ubuntu")
    version = output_of(build / "portable/gavel", "--version").split()[1]
    with tempfile.TemporaryDirectory(prefix=".dist-", dir=out) as scratch:
        top = Path(scratch, f"gavel-{version}-linux-{platform.machine()}")
        needed = lay_out(build, version, top)
        glibc = ".".join(map(str, needed))
        for file in [write_archive(top), *([write_deb(build, top, glibc)] if deb else [])]:
            made = file.replace(out / file.name)
            print(f"{made}: {made.stat().st_size / 1e6:.1f} MB, needs glibc {glibc} or later")
    if needed > PROMISED_GLIBC:
        print("That is too new for some distributions of 2022. An archive that is made on Debian 12 runs on them.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--out", type=Path, help="where the files go (default: the build folder)")
    parser.add_argument("--deb", action="store_true", help="also make a Debian package of the same files")
    arguments = parser.parse_args()
    os.umask(0o022)  # for the folders that cpack adds
    try:
        pack(arguments.build.resolve(), (arguments.out or arguments.build).resolve(), arguments.deb)
    except (PackagingError, OSError) as error:
        sys.exit(f"dist: {error}")


if __name__ == "__main__":
    main()
