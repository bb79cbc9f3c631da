"""Puts the program into the wheel. It is built first, unless ASSAY_STAGED is a finished one."""

import os
import platform
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The oldest glibc is that of the sysroot in deps/build.txt.
TAG = f"py3-none-manylinux_2_28_{platform.machine()}"


class ProgramHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("To work on assay, run `make build && pip install -e ./python`.")
        self._scratch = tempfile.TemporaryDirectory()
        staged = os.environ.get("ASSAY_STAGED") or self._build(Path(self._scratch.name))
        build_data["force_include"][str(staged)] = "assay/_program"
        build_data.update(tag=TAG, pure_python=False)

    def _build(self, prefix: Path) -> Path:
        subprocess.run(["make", "-C", self.root, "install", f"PREFIX={prefix}"], check=True)
        return prefix / "lib/assay"
