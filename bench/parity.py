"""How closely assay follows tokenizers and transformers, and what int8 costs beside f32."""

import argparse
from itertools import batched

import numpy as np
from tokenizers import Tokenizer

from bench import peers
from bench.common import balanced_accuracy, conclude, pair_of, parse_flags, read_rows, sample
from bench.programs import Probe

SHORT_FILES = ("fever_symmetric", "factcheck_gpt", "expertqa")
PAIRS_FOR_TRANSFORMERS = 32


def token_mismatches(flags: argparse.Namespace, probe: Probe) -> dict[str, int]:
    tokenizer = Tokenizer.from_pretrained(flags.model)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    names = sorted(path.name.split(".")[0] for path in flags.data.glob(f"verify/*.{flags.split}.*"))
    pairs = [pair_of(row) for name in names for row in read_rows(flags, f"verify/{name}")]
    differing = 0
    for group in batched(pairs, 100, strict=False):
        both = zip(probe.ask(tokens=group), tokenizer.encode_batch(list(group)), strict=True)
        differing += sum(ours != theirs.ids for ours, theirs in both)
    return {"pairs": len(pairs), "differing": differing}


def main() -> None:
    flags = parse_flags(__doc__, size=1000)
    model = flags.model
    every_row = [row for name in SHORT_FILES for row in read_rows(flags, f"verify/{name}")]
    fitting = [row for row in every_row if peers.token_count(model, pair_of(row)) <= peers.WINDOW]
    rows = sample(fitting, flags.size)
    pairs = [pair_of(row) for row in rows]

    logits = {}
    with Probe(flags, "f32") as probe:
        tokens = token_mismatches(flags, probe)
        logits["f32"] = probe.logits(pairs)
    with Probe(flags, "int8") as probe:
        logits["int8"] = probe.logits(pairs)
    theirs = peers.transformers_peer(model, flags.threads).logits(pairs[:PAIRS_FOR_TRANSFORMERS])
    supports = {name: np.array(peers.supports(model, rows)) for name, rows in logits.items()}
    conclude(
        {},
        token_ids=tokens,
        largest_f32_logit_gap=np.abs(np.array(logits["f32"][: len(theirs)]) - theirs).max(),
        pairs=len(pairs),
        int8_changed_verdicts=int(((supports["f32"] >= 0.5) != (supports["int8"] >= 0.5)).sum()),
        int8_largest_support_gap=round(np.abs(supports["f32"] - supports["int8"]).max(), 3),
        balanced_accuracy={
            name: balanced_accuracy(rows, (values >= 0.5).tolist())
            for name, values in supports.items()
        },
    )


if __name__ == "__main__":
    main()
