"""The same model in transformers, and how any peer is run at its best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import torch
import transformers as hf

from bench.common import Logits, Pair, timed

WINDOW = 512
BATCH_SIZES = (1, 2, 4, 8, 16, 32)

type Batch = dict[str, Any]  # input_ids and attention_mask, as arrays

hf.logging.set_verbosity_error()
hf.logging.disable_progress_bar()


@cache
def tokenizer_of(model: str) -> Any:
    return hf.AutoTokenizer.from_pretrained(model)


def load_model(model: str, dtype: str = "float32") -> Any:
    return hf.AutoModelForSequenceClassification.from_pretrained(model, dtype=dtype).eval()


def token_count(model: str, pair: Pair) -> int:
    return len(tokenizer_of(model)(*pair).input_ids)


def supports(model: str, logits: Logits) -> list[float]:
    labels = hf.AutoConfig.from_pretrained(model).id2label
    column = next(index for index, name in labels.items() if name.lower() == "entailment")
    return list(torch.tensor(logits).softmax(-1)[:, column].tolist())


def encode(model: str, pairs: Sequence[Pair]) -> Batch:
    firsts, seconds = zip(*pairs, strict=True)
    encoded = tokenizer_of(model)(
        list(firsts), list(seconds), padding=True, truncation=True, max_length=WINDOW
    )
    return {name: np.array(encoded[name]) for name in ("input_ids", "attention_mask")}


@dataclass
class Peer:
    name: str
    variant: str
    model: str
    forward: Callable[[Batch], Any]
    batch_size: int = 1

    def logits(self, pairs: Sequence[Pair]) -> Logits:
        """In batches of like length, so that little is padding."""
        order = sorted(range(len(pairs)), key=lambda index: token_count(self.model, pairs[index]))
        rows: dict[int, list[float]] = {}
        for start in range(0, len(order), self.batch_size):
            members = order[start : start + self.batch_size]
            batch = encode(self.model, [pairs[index] for index in members])
            rows.update(zip(members, self.forward(batch).tolist(), strict=True))
        return [rows[index] for index in range(len(pairs))]

    def tune(self, pairs: Sequence[Pair]) -> float:
        """Doubles the batch size until it is clearly past the best, and returns the best time."""
        self.logits(pairs[:2])
        seconds: dict[int, float] = {}
        for size in BATCH_SIZES:
            self.batch_size = size
            seconds[size], _ = timed(partial(self.logits, pairs))
            if seconds[size] > 1.08 * min(seconds.values()) or size >= len(pairs):
                break
        self.batch_size = min(seconds, key=lambda size: seconds[size])
        return seconds[self.batch_size]


def transformers_peer(model: str, threads: int, dtype: str = "float32") -> Peer:
    torch.set_num_threads(threads)
    network = load_model(model, dtype)

    def forward(batch: Batch) -> Any:
        with torch.inference_mode():
            return network(**{name: torch.tensor(rows) for name, rows in batch.items()}).logits

    return Peer("transformers", dtype, model, forward)


def fastest(variants: Sequence[Peer], pairs: Sequence[Pair]) -> Peer:
    """One that is several times slower on a few pairs, as emulated bf16 is, is not tuned."""
    first_look = []
    for peer in variants:
        peer.logits(pairs[:1])
        first_look.append(timed(partial(peer.logits, pairs[:4]))[0])
    close = [p for p, s in zip(variants, first_look, strict=True) if s < 1.6 * min(first_look)]
    return min(close, key=lambda peer: peer.tune(pairs))


def best_transformers(model: str, threads: int, pairs: Sequence[Pair]) -> Peer:
    variants = [transformers_peer(model, threads, dtype) for dtype in ("float32", "bfloat16")]
    return fastest(variants, pairs)
