"""The table of docs/accuracy.md: each checker on each labelled file, by `assay eval verifier`."""

import argparse
import hashlib
import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

from bench import peers
from bench.chunks import pairs_by_sentence
from bench.common import BUILD, Row, conclude, parse_flags, read_rows, sample, timed
from bench.programs import Probe, as_lines, run

HEADLINE = ("verify/wice", "verify/factcheck_gpt", "verify/expertqa", "responses/ragtruth")
OTHERS = ("verify/fever_symmetric", "verify/summedits", "verify/contract_nli", "verify/wice_long")
# These show what carries over, so nothing is tuned on them.
HELD_OUT = ("verify/contract_nli", "verify/wice", "verify/wice_long")
USUAL = "usual"
MODES = ("fast", "balanced", "thorough")
# With the flags of `assay eval`. Any other row is a model's name.
ROWS = {mode: ["--mode", mode] for mode in MODES} | {"no-rules": ["--no-rules"]}


def usual_scores(flags: argparse.Namespace, rows: Sequence[Row]) -> tuple[float, list[Row]]:
    """On assay's own int8 model, so that only the method differs."""
    records = [pairs_by_sentence(flags.model, row) for row in rows]
    pairs = [pair for record in records for sentence in record for pair in sentence]
    with Probe(flags, "int8") as probe:
        probe.logits(pairs[:1])
        seconds, logits = timed(lambda: probe.logits(pairs))
    supports = iter(peers.supports(flags.model, logits))
    best = [[max(islice(supports, len(one))) for one in record] for record in records]
    return seconds, [
        {"id": row["id"], "support": min(scores, default=1), "sentences": len(scores)}
        for row, scores in zip(rows, best, strict=True)
    ]


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def from_scores(flags: argparse.Namespace, rows: Sequence[Row], scores: Sequence[Row]) -> list[Row]:
    results = flags.scores / "scores.tmp"
    results.write_text(as_lines(scores))
    return run(flags, "eval", "verifier", "-", "--results", results, feed=as_lines(rows))


def evaluate(flags: argparse.Namespace, name: str, rows: Sequence[Row]) -> list[Row]:
    if name != USUAL:
        more = ROWS.get(name, ["--verifier", name])
        return run(flags, "eval", "verifier", "-", *more, feed=as_lines(rows))
    seconds, scores = usual_scores(flags, rows)
    lines = from_scores(flags, rows, scores)
    lines[-1]["speed"] = {"claims_per_second": sum(row["sentences"] for row in scores) / seconds}
    return lines


def stored(flags: argparse.Namespace, name: str, data: str) -> list[Row]:
    """The items and the summary. Scores on disk serve again, also for a smaller sample."""
    # The usual way reads all of a padded page, and so takes a smaller sample.
    size = flags.size // 5 if name == USUAL and data.endswith("_long") else flags.size
    rows = sample(read_rows(flags, data), size)
    stem = f"{Path(name).name}.{Path(data).name}.{flags.split}"
    for path in flags.scores.glob(f"{stem}.*.jsonl"):
        *items, summary = read_lines(path)
        if {row["id"] for row in rows} <= {item["id"] for item in items}:
            *items, again = from_scores(flags, rows, [as_score(item) for item in items])
            return [*items, again | {"speed": summary["speed"]}]
    lines = evaluate(flags, name, rows)
    (flags.scores / f"{stem}.{len(rows)}.jsonl").write_text(as_lines(lines))
    return lines


def as_score(item: Row) -> Row:
    if item["status"] == "failed":
        return item | {"claims": []}
    return {"id": item["id"], "support": 1 if item["support"] is None else item["support"]}


def pooled_ece(flags: argparse.Namespace, runs: Sequence[list[Row]]) -> list[float]:
    items = [item for lines in runs for item in lines[:-1] if item["status"] != "failed"]
    records = [{"id": i, "claim": "?", "label": item["label"]} for i, item in enumerate(items)]
    scores = [as_score(item) | {"id": i} for i, item in enumerate(items)]
    ece = from_scores(flags, records, scores)[-1]["metrics"]["ece_balanced"]
    return [round(ece[key], 3) for key in ("value", "low", "high")]


def figures_of(flags: argparse.Namespace, name: str) -> Row:
    names = [data for data in HEADLINE + OTHERS if flags.split == "dev" or data not in HELD_OUT]
    runs = {data: stored(flags, name, data) for data in names}
    accuracy = {
        data: round(100 * lines[-1]["metrics"]["balanced_accuracy"]["value"], 1)
        for data, lines in runs.items()
    }
    headline = [data for data in names if data in HEADLINE]
    return {
        "balanced_accuracy": accuracy,
        "mean": round(mean(accuracy[data] for data in headline), 1),
        "failed": sum(lines[-1]["failed"] for lines in runs.values()),
        "ece": pooled_ece(flags, [runs[data] for data in headline]),
        "ece_of_all": pooled_ece(flags, list(runs.values())),
        "claims_per_second": round(runs["responses/ragtruth"][-1]["speed"]["claims_per_second"], 1),
    }


def keep_scores(flags: argparse.Namespace) -> None:
    """Unless a folder is given, each program with its weights gets its own."""
    files = [BUILD / "bin/assay", *sorted(BUILD.glob("models/assay/*/*"))]
    build = hashlib.sha256(b"".join(map(Path.read_bytes, files)) + flags.model.encode())
    flags.scores = flags.scores or BUILD / "accuracy" / build.hexdigest()[:12]
    flags.scores.mkdir(parents=True, exist_ok=True)


def table_of(flags: argparse.Namespace, names: Sequence[str]) -> dict[str, Row]:
    keep_scores(flags)
    figures = {}
    for name in names:
        figures[name] = figures_of(flags, name)
        print(name, json.dumps(figures[name]), flush=True)
    return figures


def main() -> None:
    flags = parse_flags(__doc__, size=50)
    conclude({}, **table_of(flags, flags.rows or ["balanced", USUAL, "lexical"]))


if __name__ == "__main__":
    main()
