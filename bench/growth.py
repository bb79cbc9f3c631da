"""Each command at some size and at ten times that. A ratio of 1 means that time grows as the input.

The verifier is `lexical` and the language model a tiny one, so that no model hides other costs.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from bench.common import BUILD, ROOT, Row, conclude, parse_flags, read_file, read_rows, timed
from bench.programs import as_lines, lines_and_peak

TINY = ROOT / "tests/fixtures/decoders/llama"
LEXICAL = "--verifier lexical"
# In order, since some read what others write.
COMMANDS = {
    "text": "text corpus.jsonl",
    "check records": f"check responses.jsonl {LEXICAL} -o results.jsonl",
    "check a document": f"check long.md --against corpus.jsonl {LEXICAL}",
    "report": "report results.jsonl -o report.html",
    "index add": "index add index corpus.jsonl",
    "index search": "index search index --queries questions.jsonl",
    "check an index": f"check long.md --index index {LEXICAL}",
    "eval verifier": f"eval verifier claims.jsonl {LEXICAL}",
    "eval responses": f"eval responses responses.jsonl {LEXICAL}",
    "calibrate": f"calibrate claims.jsonl {LEXICAL}",
    "generate": f"generate questions.jsonl --model {TINY} -n 2 --max-tokens 8 -o samples.jsonl",
    "eval qa": "eval qa samples.jsonl",
    "reward": f"reward responses.jsonl {LEXICAL}",
    "data difficulty": "data difficulty samples.jsonl",
    "data filter": "data filter claims.jsonl --unique --exclude questions.jsonl",
    "data claims": "data claims corpus.jsonl",
    "data knowledge": "data knowledge questions.jsonl --corpus corpus.jsonl --base base.jsonl",
    "data map": "data map questions.jsonl --set completion=Yes. -o lessons.jsonl",
    "train sft": f"train sft --model {TINY} --data lessons.jsonl --out run",
}


def numbered(rows: Sequence[Row], count: int, field: str) -> list[Row]:
    """The number keeps repeated rows apart, so that none is answered from another."""
    return [
        row | {"id": number, field: f"{row[field]} See note {number}."}
        for number, row in enumerate(islice(cycle(rows), count))
    ]


def write_inputs(flags: argparse.Namespace, size: int) -> None:
    corpus = numbered(read_file(flags, "corpus/squad"), 2 * size, "text")
    files = {
        "corpus": corpus,
        "claims": numbered(read_rows(flags, "verify/factcheck_gpt"), size, "claim"),
        "responses": numbered(read_rows(flags, "responses/ragtruth"), size // 4, "response"),
        "questions": numbered(read_rows(flags, "qa/squad"), size, "prompt"),
    }
    for name, rows in files.items():
        Path(f"{name}.jsonl").write_text(as_lines(rows))
    Path("long.md").write_text("\n\n".join(row["text"] for row in corpus[: size // 20]))


def measure(flags: argparse.Namespace, size: int) -> dict[str, tuple[float, int]]:
    """The seconds and the peak megabytes of each command."""
    costs = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(flags, size)
        for name, words in COMMANDS.items():
            command = [str(BUILD / "bin/assay"), *words.split(), "--threads", str(flags.threads)]
            try:
                seconds, (_, peak) = timed(partial(lines_and_peak, command))
            except subprocess.CalledProcessError:
                raise SystemExit(f"{name} failed; its message is above") from None
            costs[name] = round(seconds, 2), peak
            print(json.dumps({name: costs[name], "size": size}), flush=True)
    return costs


def main() -> None:
    flags = parse_flags(__doc__, size=1000)
    flags.data = flags.data.resolve()
    small, large = (measure(flags, size) for size in (flags.size, 10 * flags.size))
    conclude({name: 10 * small[name][0] / large[name][0] for name in COMMANDS})


if __name__ == "__main__":
    main()
