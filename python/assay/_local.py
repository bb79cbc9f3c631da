"""The server on this host. All processes that want the same flags share one.

Each user holds a shared lock on a file, and the server stops once nobody does. The system lets go
of a lock however its holder ends, so no server is left behind.
"""

import fcntl
import hashlib
import json
import os
import secrets
import select
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from assay._errors import LOG, AssayError
from assay._http import Server, request
from assay._program_path import find_program

PATIENT_SECONDS = 15
# These make another server of the same flags.
SETTINGS = ("ASSAY_CHECKERS", "OPENAI_BASE_URL", "SEARXNG_URL", "SERPER_URL")


def flags_of(options: Mapping[str, Any]) -> list[str]:
    """Paths become absolute, so that a process in another folder finds them."""
    flags = []
    for name, given in sorted(options.items()):
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is None or isinstance(value, bool):
                flags += [flag] if value else []
                continue
            text = str(value)
            is_path = "/" in text or "." in text or name in ("index", "against", "verifier")
            if is_path and text != "lexical" and os.path.exists(text):  # noqa: PTH110
                text = str(Path(text).absolute())
            flags.append(f"{flag}={text}")
    return flags


def stamp_of(path: str) -> int:
    """It changes when a file is edited, or a folder's list of files."""
    return Path(path).stat().st_mtime_ns if path.startswith("/") and os.access(path, os.F_OK) else 0


def folder_for(command: Sequence[str]) -> Path:
    root = Path(tempfile.gettempdir()) / f"assay-{os.getuid()}"
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid() or root.lstat().st_mode & 0o077:
        raise AssayError(f"others may use {root}; remove it, or set TMPDIR")
    stamps = [stamp_of(word.partition("=")[2] or word) for word in command]
    identity = [command, stamps, os.uname().nodename, [os.environ.get(name) for name in SETTINGS]]
    folder = root / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:24]
    folder.mkdir(exist_ok=True)
    return folder


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    with (folder / "start.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a child that was forked meanwhile has it too


def running_in(folder: Path) -> Server | None:
    try:
        server = Server(**json.loads((folder / "server.json").read_text()))
        request(server, "/metrics", None, timeout=60)
    except (OSError, ValueError, AssayError):
        return None
    return server


def start_in(folder: Path, command: Sequence[str]) -> Server:
    key = secrets.token_urlsafe()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--port=0", f"--while-held={folder / 'users.lock'}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"ASSAY_API_KEY": key, "ASSAY_CONFIG": "none"},
            start_new_session=True,  # Ctrl-C in one notebook must not stop it for the others
        )
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdout
    with process.stdout:
        if not select.select([process.stdout], [], [], PATIENT_SECONDS)[0]:
            LOG.warning("the server is still loading or downloading; see %s", folder / "log")
        url = process.stdout.readline().decode().strip()
    said = (folder / "log").read_text(errors="replace").strip()
    if not url:
        raise AssayError(f"the server did not start: {said}")
    for line in said.splitlines():
        if "warning" in line:
            LOG.warning("%s", line)
    (folder / "server.json").write_text(json.dumps({"url": url, "key": key}))
    return Server(url, key)


class LocalServer:
    def __init__(self, flags: Sequence[str]) -> None:
        self._flags = flags
        self._folder: Path | None = None
        self._hold: IO[str] | None = None
        self._server: Server | None = None

    def get(self) -> Server:
        if server := self._server:
            return server
        command = [find_program(), "serve", *self._flags]
        self._folder = folder = self._folder or folder_for(command)
        with alone_in(folder):
            if not self._hold:
                self._hold = (folder / "users.lock").open("a")
                fcntl.flock(self._hold, fcntl.LOCK_SH)
            self._server = server = running_in(folder) or start_in(folder, command)
        return server

    def doubt(self) -> None:
        """The next get() looks whether it still runs."""
        self._server = None

    def close(self) -> None:
        hold, self._hold, self._server = self._hold, None, None
        if hold:
            hold.close()

    __del__ = close

    def __reduce__(self) -> tuple[type["LocalServer"], tuple[Sequence[str]]]:
        return LocalServer, (self._flags,)
