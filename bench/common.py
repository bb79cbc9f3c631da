"""What the benchmarks share: their flags, their data, their measures and their last line."""

import argparse
import json
import os
import random
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("ASSAY_BUILD", "build")
# The default checker's base, which the peers load too.
DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_DECODER = "HuggingFaceTB/SmolLM2-135M-Instruct"

type Row = dict[str, Any]
type Pair = tuple[str, str]  # evidence, claim
type Logits = list[list[float]]


def parse_flags(
    description: str | None, size: int = 0, model: str = DEFAULT_MODEL
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default=model)
    parser.add_argument("--embedder", help="default: assay's own")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--split", choices=["dev", "train"], default="dev")
    parser.add_argument("--size", type=int, default=size, help="of the sample")
    parser.add_argument("--scores", type=Path, help="a folder to keep them in")
    parser.add_argument("--rows", nargs="+", default=[], help="of the table: those to measure")
    return parser.parse_args()


def read_rows(flags: argparse.Namespace, name: str) -> list[Row]:
    return read_file(flags, f"{name}.{flags.split}")


def read_file(flags: argparse.Namespace, name: str) -> list[Row]:
    path = flags.data / f"{name}.jsonl"
    if not path.is_file():
        raise SystemExit(f"{path} is missing; give DATA= the folder that docs/performance.md lists")
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sample[T](items: Sequence[T], size: int) -> list[T]:
    return random.Random(0).sample(items, min(size, len(items)))


def pair_of(row: Row) -> Pair:
    return "\n".join(row["evidence"]), row["claim"]


def is_good(row: Row) -> bool:
    return row["label"] in ("supported", "faithful")


def balanced_accuracy(rows: Sequence[Row], accepted: Iterable[bool]) -> float:
    hits: dict[bool, list[bool]] = {True: [], False: []}
    for row, verdict in zip(rows, accepted, strict=True):
        hits[is_good(row)].append(verdict == is_good(row))
    return round(sum(50 * sum(kind) / len(kind) for kind in hits.values()), 2)


def timed[T](work: Callable[[], T]) -> tuple[float, T]:
    time.sleep(0.3)  # the threads of whoever ran last may still be spinning
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def conclude(ratios: dict[str, float], **figures: object) -> None:
    rounded = {name: round(ratio, 2) for name, ratio in ratios.items()}
    print(json.dumps({"ratios": rounded, **figures}))
