"""Writes the labelled claims that the texts stand for: `written_claims.py OUT TEXT…`.

A line that opens with "=" is evidence, and the lines under it are claims about it. As it stands, a
claim is supported. Each mark in it makes one that is not:

    {true|contradicted}   <true|unverifiable>   [an addition that is unverifiable]

A line that opens with "?" is unverifiable as a whole.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MARK = re.compile(r"\{([^|]*)\|([^}]*)\}|<([^|]*)\|([^>]*)>|\[([^]]*)\]")


def as_true(text: str) -> str:
    return MARK.sub(lambda mark: mark[1] or mark[3] or "", text)


def claims_in(line: str) -> Iterator[tuple[str, str]]:
    if line.startswith("? "):
        yield line[2:], "unverifiable"
        return
    yield as_true(line), "supported"
    for mark in MARK.finditer(line):
        wrong = mark[2] or mark[4] or mark[5]
        claim = as_true(line[: mark.start()]) + wrong + as_true(line[mark.end() :])
        yield claim, "contradicted" if mark[2] else "unverifiable"


def rows_in(path: Path) -> Iterator[dict[str, object]]:
    for number, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n"), 1):
        evidence, *lines = block.splitlines()
        for line in lines:
            for claim, label in claims_in(line):
                yield {
                    "claim": claim,
                    "evidence": [evidence.removeprefix("= ")],
                    "label": label,
                    "source": f"{path.stem}-{number}",
                }


if __name__ == "__main__":
    out, *texts = map(Path, sys.argv[1:])
    out.parent.mkdir(exist_ok=True)
    out.write_text("".join(json.dumps(row) + "\n" for text in texts for row in rows_in(text)))
