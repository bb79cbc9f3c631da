"""Runs assay and its probe."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.request import Request, urlopen

from bench.common import BUILD, Logits, Pair, Row

SOME_FAILED = 3  # their lines say so
# It starts the program from a small process, whose memory the child's peak cannot inherit.
PEAK = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss)
sys.exit(status != 0)
"""


def check_command(flags: argparse.Namespace, file: str = "-") -> list[str]:
    options = ["--verifier", flags.model, "--threads", str(flags.threads)]
    return [str(BUILD / "bin/assay"), "check", file, "--format", "jsonl", "--no-cache", *options]


def run(
    flags: argparse.Namespace, *arguments: str | Path, feed: str = "", cache: bool = False
) -> list[Row]:
    options = ["--format", "jsonl", "--threads", str(flags.threads)]
    command = [BUILD / "bin/assay", *arguments, *options, *([] if cache else ["--no-cache"])]
    ended = subprocess.run(command, input=feed.encode(), stdout=subprocess.PIPE, check=False)
    if ended.returncode != SOME_FAILED:
        ended.check_returncode()
    return [json.loads(line) for line in ended.stdout.splitlines()]


def with_peak(flags: argparse.Namespace, *arguments: str | Path) -> tuple[list[Row], int]:
    """Its lines, and its peak memory in megabytes."""
    command = [
        BUILD / "bin/assay",
        *arguments,
        "--format",
        "jsonl",
        "--threads",
        str(flags.threads),
    ]
    lines, peak = lines_and_peak(command)
    return [json.loads(line) for line in lines], peak


def lines_and_peak(command: Sequence[str | Path]) -> tuple[list[bytes], int]:
    *lines, peak = subprocess.check_output([sys.executable, "-c", PEAK, *command]).splitlines()
    return lines, round(int(peak) * 1024 / 1e6)


def train(
    flags: argparse.Namespace, objective: str, data: Path, *more: str
) -> tuple[list[Row], int]:
    """The lines of its metrics, and its peak memory. The run is kept beside the data."""
    out = data.with_name("run")
    _, peak = with_peak(
        flags, "train", objective, "--model", flags.model, "--data", data, "--out", out, *more
    )
    return [json.loads(line) for line in (out / "metrics.jsonl").read_text().splitlines()], peak


def as_lines(records: Sequence[Row]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def check(
    flags: argparse.Namespace, records: Sequence[Row], verifier: str = "", *more: str
) -> list[Row]:
    model = verifier or flags.model
    return run(flags, "check", "-", "--verifier", model, *more, feed=as_lines(records))


def accepts(result: Row) -> bool:
    supported = all(claim["verdict"] == "supported" for claim in result["claims"])
    return supported and result["status"] != "failed"


@contextmanager
def serving(flags: argparse.Namespace, *arguments: str | Path) -> Iterator[str]:
    """The address of a fresh server."""
    options = ["--port", "0", "--threads", str(flags.threads)]
    command = [BUILD / "bin/assay", "serve", *arguments, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def post_records(url: str, records: Sequence[Row]) -> list[Row]:
    body = json.dumps({"records": records}).encode()
    with urlopen(Request(url, body, {"Content-Type": "application/json"})) as reply:
        return list(json.load(reply)["results"])


class LineServer:
    """A program that answers each line of JSON with another."""

    def __init__(self, command: Sequence[str | Path], quiet: bool = False) -> None:
        self._command = " ".join(map(str, command))
        errors = subprocess.DEVNULL if quiet else None
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def ask(self, **request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise SystemExit(f"this has stopped: {self._command}")
        return json.loads(answer)


class Probe(LineServer):
    """assay's classifier alone, on the pairs that a peer gets."""

    def __init__(self, flags: argparse.Namespace, precision: str) -> None:
        super().__init__([BUILD / "bin/assay-probe", flags.model, precision, str(flags.threads)])

    def logits(self, pairs: Sequence[Pair]) -> Logits:
        return list(self.ask(logits=pairs))


def rollout_probe(flags: argparse.Namespace, precision: str) -> LineServer:
    return LineServer(
        [BUILD / "bin/assay-rollout-probe", flags.model, precision, str(flags.threads)]
    )
