"""Where the program is: in this package, on the PATH, or in the checkout."""

import json
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

from assay._errors import AssayError

PACKED = Path(__file__).parent / "_program/bin/assay"


def checkouts() -> Iterator[Path]:
    """The folders that this package may have come from."""
    yield Path(__file__).parents[2]
    with suppress(metadata.PackageNotFoundError):
        origin = json.loads(metadata.distribution("assay").read_text("direct_url.json") or "{}")
        if "dir_info" in origin:
            yield Path(unquote(urlparse(origin["url"]).path)).parent


def find_program() -> str:
    given = os.environ.get("ASSAY_PROGRAM")
    built = (str(path / "build/bin/assay") for path in checkouts())
    names = [given] if given else [str(PACKED), "assay", *built]
    for name in names:
        if found := shutil.which(name):
            return str(Path(found).resolve())
    raise AssayError(
        f"the program {given or 'assay'} was not found; run `make build` in its checkout, put it "
        "on the PATH, set ASSAY_PROGRAM, or give the url of a server"
    )


def run() -> None:
    """The `assay` command of the wheel."""
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PACKED, ["assay", *sys.argv[1:]])
