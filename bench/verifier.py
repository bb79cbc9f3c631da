"""Pairs a second on the same model, pairs and threads, with each peer at its best."""

from functools import partial

import transformers as hf

from bench import peers, runtimes
from bench.common import Logits, Pair, conclude, pair_of, parse_flags, read_rows, sample, timed
from bench.programs import Probe

FILES = ("factcheck_gpt", "expertqa", "fever_symmetric")
ROUNDS = 3


def matrix_operations(model: str, pairs: list[Pair]) -> tuple[float, list[int]] | None:
    """Those of an encoder's linear layers as assay runs them, and the largest one's shape."""
    config = hf.AutoConfig.from_pretrained(model)
    if not hasattr(config, "intermediate_size"):
        return None
    width, inner = config.hidden_size, config.intermediate_size
    whole_layer = 4 * width * width + 2 * width * inner
    # The last layer needs only the keys and values of most tokens.
    per_token = (config.num_hidden_layers - 1) * whole_layer + 2 * width * width
    tokens = sum(peers.token_count(model, pair) for pair in pairs)
    return 2.0 * per_token * tokens, [1024, width, inner]


def main() -> None:
    flags = parse_flags(__doc__, size=64)
    model, threads = flags.model, flags.threads
    every_pair = [pair_of(row) for name in FILES for row in read_rows(flags, f"verify/{name}")]
    fitting = [pair for pair in every_pair if peers.token_count(model, pair) <= peers.WINDOW]
    drawn = sample(fitting, flags.size + 16)
    pairs, examples = drawn[16:], drawn[:16]
    tokens = sum(peers.token_count(model, pair) for pair in pairs)
    print(f"{model}: {len(pairs)} pairs, {tokens} tokens, {threads} threads", flush=True)

    makers = (runtimes.onnxruntime_peers, runtimes.openvino_peers, runtimes.ctranslate2_peers)
    variants = [make(model, threads, examples) for make in makers]
    rivals = [peers.best_transformers(model, threads, pairs)]
    rivals += [peers.fastest(kind, pairs) for kind in variants if kind]

    seconds: dict[str, float] = {}
    logits: dict[str, Logits] = {}
    work = matrix_operations(model, pairs)
    bare_rate = 0.0
    with Probe(flags, "int8") as probe:
        probe.logits(examples)
        runners = {"assay": probe.logits} | {peer.name: peer.logits for peer in rivals}
        # In turns, so that a slow spell of the machine falls on all.
        for _ in range(ROUNDS):
            for name, run in runners.items():
                elapsed, logits[name] = timed(partial(run, pairs))
                seconds[name] = min(elapsed, seconds.get(name, elapsed))
            if work:
                bare_rate = max(bare_rate, probe.ask(bare_rate=work[1]))

    labels = {peer.name: f"{peer.variant}, batch {peer.batch_size}" for peer in rivals}
    reference = peers.supports(model, logits["transformers"])
    for name, elapsed in seconds.items():
        line = f"{name:13} {len(pairs) / elapsed:6.1f} pairs/s  {labels.get(name, 'int8'):24}"
        if name != "ctranslate2":
            both = zip(peers.supports(model, logits[name]), reference, strict=True)
            line += f"{sum((a >= 0.5) != (b >= 0.5) for a, b in both)} verdicts differ"
        print(line)
    share = round(work[0] / seconds["assay"] / bare_rate, 2) if work else None
    if share:
        print(
            f"assay reaches {share:.0%} of oneDNN's bare int8 rate of {bare_rate / 1e9:.0f} GOP/s"
        )
    conclude(
        {peer.name: seconds[peer.name] / seconds["assay"] for peer in rivals},
        pairs_per_second={name: round(len(pairs) / value, 2) for name, value in seconds.items()},
        share_of_bare_rate=share,
    )


if __name__ == "__main__":
    main()
