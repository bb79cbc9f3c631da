"""Claims against their own page, and against that page among many others.

WiCE is only for measuring. With --split train, RAGTruth's sentences are padded in the same way.
"""

import argparse
import random
from functools import partial
from itertools import pairwise

from bench.common import (
    Row,
    balanced_accuracy,
    conclude,
    is_good,
    parse_flags,
    read_rows,
    sample,
    timed,
)
from bench.programs import accepts, check

SHORTEST_PAGE = 3500
PADDED_SIZES = (32_000, 64_000, 128_000)


def wice_rows(flags: argparse.Namespace) -> tuple[list[Row], list[Row]]:
    padded = read_rows(flags, "verify/wice_long")
    by_number = {row["id"].rpartition("-")[2]: row for row in read_rows(flags, "verify/wice")}
    return [by_number[row["id"].rpartition("-")[2]] for row in padded], padded


def ragtruth_rows(flags: argparse.Namespace) -> tuple[list[Row], list[Row]]:
    responses = [
        row
        for row in read_rows(flags, "responses/ragtruth")
        if len(row["context"][0]) > SHORTEST_PAGE and row["context"][0][0] != "{"
    ]
    claims = []
    for row, result in zip(responses, check(flags, responses, "lexical"), strict=True):
        # Two at a time, so that a claim needs several parts of its page.
        for first, second in pairwise(result["claims"]):
            begin, end = first["span"][0], second["span"][1]
            is_marked = any(begin < span[1] and span[0] < end for span in row["spans"])
            claims.append(
                {
                    "claim": f"{first['text']} {second['text']}",
                    "evidence": ["\n".join(row["context"])],
                    "label": "unsupported" if is_marked else "supported",
                }
            )
    rows = [
        row
        for good in (True, False)
        for row in sample([c for c in claims if is_good(c) == good], flags.size // 2)
    ]
    pages = sorted({row["evidence"][0] for row in claims})
    draw = random.Random(0)

    def pad(row: Row) -> Row:
        size, parts = draw.choice(PADDED_SIZES), list(row["evidence"])
        while sum(map(len, parts)) < size:
            parts.append(draw.choice([page for page in pages if page not in parts]))
        return row | {"evidence": ["\n".join(draw.sample(parts, len(parts)))]}

    return rows, [pad(row) for row in rows]


def main() -> None:
    flags = parse_flags(__doc__, size=600)
    own, padded = (wice_rows if flags.split == "dev" else ragtruth_rows)(flags)
    check(flags, padded[:1])
    accuracy, seconds, verdicts = {}, {}, []
    for name, rows in {"own page": own, "long": padded}.items():
        elapsed, results = timed(partial(check, flags, rows))
        verdicts.append([accepts(result) for result in results])
        accuracy[name], seconds[name] = balanced_accuracy(rows, verdicts[-1]), round(elapsed, 1)
    changed = sum(short != long for short, long in zip(*verdicts, strict=True))
    conclude(
        {},
        claims=len(padded),
        changed_verdicts=changed,
        balanced_accuracy=accuracy,
        seconds=seconds,
    )


if __name__ == "__main__":
    main()
