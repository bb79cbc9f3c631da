#!/usr/bin/env python3
"""Runs clang-tidy on the C++ files whose content, headers, flags or checks have changed."""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".deps/build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "assay-lint"
SETTINGS = [".clang-tidy", "tests/.clang-tidy", "deps/build.txt", "deps/lint.txt"]


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def compile_flags(command: str) -> list[str]:
    words = shlex.split(command)
    return words[1 : words.index("-o")]


def sources_of(unit: Path) -> list[Path]:
    """The project's files that are compiled together as this unit."""
    if unit.suffix == ".cpp":
        return [unit]
    return [Path(name) for name in re.findall(r'^#include "(.+)"$', unit.read_text(), re.MULTILINE)]


def content_key(unit: Path, flags: list[str]) -> str:
    """Covers all that a result depends on, but not the place of the checkout."""
    rule = subprocess.run(
        [TOOLS / "bin/g++", *flags, "-MM", unit], check=True, capture_output=True, text=True
    ).stdout
    inputs = [Path(word) for word in shlex.split(rule.replace("\\\n", " "))[1:]]
    options = [flag for flag in flags if str(ROOT) not in flag]
    names = [str(source.relative_to(ROOT)) for source in sources_of(unit)]
    key = hashlib.sha256(" ".join(names + options).encode())
    for path in inputs + [ROOT / name for name in SETTINGS]:
        if path.suffix != ".cxx":
            key.update(digest(path))
    return key.hexdigest()


def passes(unit: Path, flags: list[str]) -> bool:
    marker = PASSED / content_key(unit, flags)
    if marker.exists():
        return True
    toolchain = [
        f"--gcc-toolchain={TOOLS}",
        f"--sysroot={next(TOOLS.glob('*-conda-linux-gnu/sysroot'))}",
        f"--target={next(TOOLS.glob('*-conda-linux-gnu')).name}",
        f"-isystem{TOOLS}/include",
        "-Wno-unknown-warning-option",
    ]
    # A unit lies in the build folder, where clang-tidy would not find the tests' own checks.
    is_test = sources_of(unit)[0].is_relative_to(ROOT / "tests")
    checks = f"--config-file={ROOT / SETTINGS[is_test]}"
    result = subprocess.run(
        [ROOT / ".deps/lint/bin/clang-tidy", "--quiet", checks, unit, "--", *flags, *toolchain],
        check=False,
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("files", nargs="*", type=Path, help="default: every compiled file")
    arguments = parser.parse_args()

    entries = json.loads((arguments.build / "compile_commands.json").read_text())
    flags = {Path(entry["file"]): compile_flags(entry["command"]) for entry in entries}
    # Headers are checked through the files that include them.
    wanted = {path.resolve() for path in arguments.files}
    units = [unit for unit in flags if not wanted or wanted.intersection(sources_of(unit))]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda unit: passes(unit, flags[unit]), units))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
