"""Runs assay and its probe."""

import argparse
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from bench.common import BUILD, Logits, Pair, Row


def check_command(flags: argparse.Namespace, file: str = "-", verifier: str = "") -> list[str]:
    options = ["--verifier", verifier or flags.model, "--threads", str(flags.threads)]
    return [str(BUILD / "bin/assay"), "check", file, "--format", "jsonl", "--no-cache", *options]


def run(flags: argparse.Namespace, *arguments: str | Path, feed: str = "") -> list[Row]:
    options = ["--format", "jsonl", "--no-cache", "--threads", str(flags.threads)]
    output = subprocess.check_output(
        [BUILD / "bin/assay", *arguments, *options], input=feed.encode()
    )
    return [json.loads(line) for line in output.splitlines()]


def check(flags: argparse.Namespace, records: Sequence[Row], verifier: str = "") -> list[Row]:
    feed = "".join(json.dumps(record) + "\n" for record in records)
    return run(flags, "check", "-", "--verifier", verifier or flags.model, feed=feed)


def accepts(result: Row) -> bool:
    return all(claim["verdict"] == "supported" for claim in result["claims"])


class Probe:
    """assay's classifier alone, on the pairs that a peer gets."""

    def __init__(self, flags: argparse.Namespace, precision: str) -> None:
        self._process = subprocess.Popen(
            [BUILD / "bin/assay-probe", flags.model, precision, str(flags.threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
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
            raise SystemExit("assay-probe has stopped; its message is above")
        return json.loads(answer)

    def logits(self, pairs: Sequence[Pair]) -> Logits:
        return list(self.ask(logits=pairs))
