"""The time to the first verdict, beside transformers', and peak memory as the input grows."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from bench.common import Row, conclude, parse_flags, read_rows, sample
from bench.programs import as_lines, check_command

TRANSFORMERS = """
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging
logging.disable_progress_bar()
model, threads, file = sys.argv[1:]
torch.set_num_threads(int(threads))
row = json.loads(open(file).readline())
tokenizer = AutoTokenizer.from_pretrained(model, local_files_only=True)
network = AutoModelForSequenceClassification.from_pretrained(
    model, dtype="float32", local_files_only=True)
with torch.inference_mode():
    inputs = tokenizer(row["evidence"][0], row["claim"], return_tensors="pt")
    print(network(**inputs).logits.tolist(), flush=True)
"""


def first_line_seconds(command: Sequence[str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        if not process.stdout.readline():
            raise SystemExit(f"{command[0]} gave no verdict")
        return time.perf_counter() - start


def peak_megabytes(command: Sequence[str], file: Path, records: int) -> int:
    """Read while the program waits for more input, with all of its results written."""
    with (
        subprocess.Popen(["cat", file, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as feed,
        subprocess.Popen(command, stdin=feed.stdout, stdout=subprocess.PIPE) as process,
    ):
        assert feed.stdin and process.stdout
        written = sum(1 for _ in islice(process.stdout, records))
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        feed.stdin.close()
    if written < records or not peak:
        raise SystemExit("assay stopped early; its message is above")
    return round(int(peak[1]) * 1024 / 1e6)


def write_rows(file: Path, rows: Sequence[Row], count: int) -> None:
    # The number keeps any two records apart, so that none is answered from another.
    with file.open("w") as lines:
        for number, row in enumerate(islice(cycle(rows), count)):
            evidence = [f"{row['evidence'][0]} See note {number}."]
            print(json.dumps(row | {"evidence": evidence}), file=lines)


def main() -> None:
    flags = parse_flags(__doc__)
    short = read_rows(flags, "verify/fever_symmetric")
    responses = sample(read_rows(flags, "responses/ragtruth"), 50)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "records.jsonl"
        write_rows(file, short, 1)
        commands = {
            "assay": check_command(flags, str(file)),
            "transformers": [
                *(sys.executable, "-c", TRANSFORMERS),
                *(flags.model, str(flags.threads), str(file)),
            ],
        }
        first = {
            name: round(min(first_line_seconds(command) for _ in range(4)), 2)
            for name, command in commands.items()
        }
        peaks = {}
        for count in (1_000, 10_000):
            write_rows(file, short, count)
            peaks[f"{count} claims"] = peak_megabytes(check_command(flags), file, count)
        file.write_text(as_lines(responses))
        peaks["50 responses"] = peak_megabytes(check_command(flags), file, len(responses))
    conclude(
        {"transformers": first["transformers"] / first["assay"]},
        first_verdict_seconds=first,
        peak_megabytes=peaks,
    )


if __name__ == "__main__":
    main()
