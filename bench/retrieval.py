"""Recall in one index of every corpus: by words, with embeddings, and with reranking too."""

import argparse
import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.common import Row, conclude, parse_flags, read_rows, sample, timed
from bench.programs import as_lines, run

MODES = {"bm25": ["--no-dense"], "dense": ["--dense"], "dense+rerank": ["--dense", "--rerank"]}


def has_paragraph(row: Row, hits: Sequence[Row]) -> bool:
    return any(row["id"].rpartition("-")[0] == hit["source"] for hit in hits)


def has_both(row: Row, hits: Sequence[Row]) -> bool:
    """The files do not name their gold passages, so two stand in for them: one whose title the
    question names, and another that has the answer or whose title it names too."""

    def mentions(text: str, phrase: str) -> bool:
        return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None

    named = {hit["title"] for hit in hits if mentions(row["prompt"], hit["title"].split(" (")[0])}
    answering = {
        hit["title"]
        for hit in hits
        if any(mentions(f"{hit['title']} {hit['text']}", answer) for answer in row["answers"])
    }
    if row["answers"][0] in ("yes", "no"):
        return len(named) > 1
    return bool(named) and bool(answering) and len(named | answering) > 1


def recall(
    flags: argparse.Namespace,
    index: Path,
    rows: Sequence[Row],
    is_hit: Callable[[Row, Sequence[Row]], bool],
) -> dict[str, float]:
    # Without their titles, which would narrow the search to one article.
    queries = as_lines([{"prompt": row["prompt"]} for row in rows])
    figures = {}
    for name, options in MODES.items():
        results = run(
            flags, "index", "search", index, "--queries", "-", "-k", "5", *options, feed=queries
        )
        found = sum(is_hit(row, result["hits"]) for row, result in zip(rows, results, strict=True))
        figures[name] = round(found / len(rows), 3)
    return figures


def main() -> None:
    flags = parse_flags(__doc__, size=1290)
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        embedder = ["--embedder", flags.embedder] if flags.embedder else ["--dense"]
        seconds, (added,) = timed(
            lambda: run(flags, "index", "add", index, flags.data / "corpus", *embedder)
        )
        print(f"{added['passages']} passages, {added['passages'] / seconds:.0f} embedded a second")
        figures["squad"] = recall(
            flags, index, sample(read_rows(flags, "qa/squad"), flags.size), has_paragraph
        )
        for name in ("hotpotqa", "musique") if flags.split == "dev" else ():
            figures[name] = recall(flags, index, read_rows(flags, f"qa/{name}"), has_both)
    conclude({}, recall_at_5=figures)


if __name__ == "__main__":
    main()
