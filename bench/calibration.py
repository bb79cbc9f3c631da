"""Fits the calibration that models/checkers.json holds for a public checker, on the train files."""

import json

from bench.common import Row, conclude, is_good, parse_flags, read_rows, sample
from bench.programs import as_lines, run

CLAIMS = ("verify/fever_symmetric", "verify/factcheck_gpt", "verify/expertqa", "verify/summedits")
RESPONSES = "responses/ragtruth"


def evenly(rows: list[Row], size: int) -> list[Row]:
    """So many of each class, so that no file counts for more. A rare class is repeated."""
    kinds = [sample([row for row in rows if is_good(row) == kind], size) for kind in (True, False)]
    return [kind[i % len(kind)] for kind in kinds for i in range(size)]


def main() -> None:
    flags = parse_flags(__doc__, size=600)
    flags.split = "train"
    rows = [row for name in CLAIMS for row in evenly(read_rows(flags, name), flags.size)]
    rows += evenly(read_rows(flags, RESPONSES), flags.size)
    lines = run(flags, "calibrate", "-", "--verifier", flags.model, feed=as_lines(rows))
    print(json.dumps(lines[0], indent=2))
    conclude({}, calibration=lines[0])


if __name__ == "__main__":
    main()
