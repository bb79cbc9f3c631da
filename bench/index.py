"""Indexing and top-10 queries on a million passages, beside bm25s and SQLite's FTS5."""

import argparse
import json
import os
import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from bench.common import conclude, parse_flags, read_rows, sample, timed
from bench.programs import as_lines, run, with_peak

QUERIES = 5000
FTS5_QUERIES = 40  # it is slow
WORDS_PER_PASSAGE = (40, 120)
RARE_WORDS = 2_000_000
RARE_SHARE = 0.04
TOP = 10


def passages(data: Path, count: int) -> Iterator[str]:
    """Words as often as the corpora have them, and a Zipf tail of made-up ones, as names give."""
    counts = Counter(
        word
        for path in sorted(data.glob("corpus/*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
        for word in re.findall(r"\w+", json.loads(line)["text"])
    )
    letters = str.maketrans("0123456789", "bakodilume")
    words = np.array(
        [*counts, *(f"z{rank}".translate(letters) for rank in range(RARE_WORDS))], dtype=object
    )
    common = np.array(list(counts.values()), dtype=float)
    rare = 1 / np.arange(len(counts), len(counts) + RARE_WORDS)
    bounds = np.cumsum(
        np.concatenate([common / common.sum() * (1 - RARE_SHARE), rare / rare.sum() * RARE_SHARE])
    )
    draw = np.random.default_rng(0)
    for size in draw.integers(*WORDS_PER_PASSAGE, count):
        yield " ".join(words[np.searchsorted(bounds[:-1], draw.random(size))]) + "."


def texts_in(corpus: Path) -> Iterator[str]:
    with corpus.open(encoding="utf-8") as lines:
        for line in lines:
            yield json.loads(line)["text"]


def build_assay(flags: argparse.Namespace, corpus: Path) -> dict[str, float]:
    add = partial(with_peak, flags, "index", "add", corpus.with_suffix(".index"), corpus)
    seconds, ((report,), peak) = timed(add)
    return {
        "seconds": round(seconds, 1),
        "peak_megabytes": peak,
        "disk_megabytes": round(report["bytes"] / 1e6),
    }


def time_assay(
    flags: argparse.Namespace, index: Path, queries: Sequence[str]
) -> tuple[float, float]:
    """Its start is timed apart, as the peers' loading is. Writing the hits as JSON counts."""
    file = index.with_name("queries.jsonl")

    def best_seconds(asked: Sequence[str]) -> float:
        file.write_text(as_lines([{"prompt": query} for query in asked]))
        search = partial(run, flags, "index", "search", index, "--queries", file, "-o", os.devnull)
        return min(timed(search)[0] for _ in range(3))

    start = best_seconds(queries[:1])
    return start, (best_seconds(queries) - start) / len(queries)


def time_bm25s(corpus: Path, queries: Sequence[str], threads: int) -> tuple[float, float]:
    """Its numba back end, compiled beforehand. It neither saves its index nor returns any text."""
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )

    def build(texts: Sequence[str]) -> bm25s.BM25:
        retriever = bm25s.BM25(backend="numba")
        retriever.index(tokenize(texts), show_progress=False)
        return retriever

    def ask(retriever: bm25s.BM25) -> None:
        retriever.retrieve(tokenize(queries), k=TOP, n_threads=threads, show_progress=False)

    ask(build(list(islice(texts_in(corpus), 1000))))
    build_seconds, retriever = timed(lambda: build(list(texts_in(corpus))))
    return build_seconds, min(timed(partial(ask, retriever))[0] for _ in range(3)) / len(queries)


def time_fts5(corpus: Path, queries: Sequence[str], threads: int) -> float:
    """With one connection for each thread, on a merged index, and without stop words."""
    path = corpus.with_suffix(".sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(text, content='', tokenize='porter')"
        )
        database.executemany("INSERT INTO passages(text) VALUES (?)", zip(texts_in(corpus)))
        database.execute("INSERT INTO passages(passages) VALUES ('optimize')")

    def ask(share: int) -> None:
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA mmap_size = 2000000000")
            for words in bm25s.tokenize(
                queries[share::threads], stopwords="en_plus", return_ids=False, show_progress=False
            ):
                match = " OR ".join(f'"{word}"' for word in words)
                database.execute(
                    "SELECT rowid FROM passages(?) ORDER BY rank LIMIT ?", (match, TOP)
                ).fetchall()

    with ThreadPoolExecutor(threads) as pool:
        return min(timed(lambda: list(pool.map(ask, range(threads))))[0] for _ in range(2)) / len(
            queries
        )


def main() -> None:
    flags = parse_flags(__doc__, size=1_000_000)
    flags.split = "train"  # only for its number of questions
    queries = [row["prompt"] for row in sample(read_rows(flags, "qa/squad"), QUERIES)]
    with tempfile.TemporaryDirectory() as folder:
        corpus, tenth = Path(folder) / "all.jsonl", Path(folder) / "tenth.jsonl"
        with corpus.open("w", encoding="utf-8") as lines:
            for number, text in enumerate(passages(flags.data, flags.size)):
                print(json.dumps({"id": str(number), "text": text}, ensure_ascii=False), file=lines)
        with corpus.open("rb") as lines:
            tenth.write_bytes(b"".join(islice(lines, flags.size // 10)))
        builds = {
            flags.size // 10: build_assay(flags, tenth),
            flags.size: build_assay(flags, corpus),
        }
        print(f"{corpus.stat().st_size / 1e6:.0f} MB of text; assay builds: {builds}", flush=True)

        start, seconds = time_assay(flags, corpus.with_suffix(".index"), queries)
        query_seconds = {"assay": seconds}
        their_build, query_seconds["bm25s"] = time_bm25s(corpus, queries, flags.threads)
        query_seconds["fts5"] = time_fts5(corpus, queries[:FTS5_QUERIES], flags.threads)
    conclude(
        {
            "bm25s-build": their_build / builds[flags.size]["seconds"],
            "bm25s-query": query_seconds["bm25s"] / query_seconds["assay"],
            "fts5": query_seconds["fts5"] / query_seconds["assay"],
        },
        builds=builds,
        assay_start_seconds=round(start, 2),
        bm25s_build_seconds=round(their_build, 1),
        queries_per_second={name: round(1 / seconds, 1) for name, seconds in query_seconds.items()},
    )


if __name__ == "__main__":
    main()
