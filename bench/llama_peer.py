"""llama.cpp behind the requests of assay-rollout-probe. It runs in .deps/llama.

llama_peer.py GGUF THREADS flash|plain unified|apart
"""

import json
import sys
import time
from typing import Any

import llama_cpp as ll

MOST_SEQUENCES = 32
TOKENS_FOR_EACH = 256


def make_context(path: str, threads: int, flash: bool, unified: bool) -> Any:
    ll.llama_backend_init()
    model = ll.llama_model_load_from_file(path.encode(), ll.llama_model_default_params())
    settings = ll.llama_context_default_params()
    settings.n_ctx = MOST_SEQUENCES * TOKENS_FOR_EACH
    settings.n_seq_max = MOST_SEQUENCES
    settings.n_threads = settings.n_threads_batch = threads
    settings.flash_attn_type = int(flash)
    settings.kv_unified = unified
    return ll.llama_init_from_model(model, settings)


def make_sampler(request: dict[str, Any], seed: int) -> Any:
    chain = ll.llama_sampler_chain_init(ll.llama_sampler_chain_default_params())
    ll.llama_sampler_chain_add(chain, ll.llama_sampler_init_top_k(request["top_k"]))
    ll.llama_sampler_chain_add(chain, ll.llama_sampler_init_temp(request["temperature"]))
    ll.llama_sampler_chain_add(chain, ll.llama_sampler_init_dist(seed))
    return chain


def decode(context: Any, batch: Any, rows: list[tuple[int, int, int, bool]]) -> float:
    """Each row is a token, its position, its sequence, and whether its logits are read."""
    batch.n_tokens = len(rows)
    for i, (token, position, sequence, is_read) in enumerate(rows):
        batch.token[i], batch.pos[i], batch.logits[i] = token, position, is_read
        batch.n_seq_id[i], batch.seq_id[i][0] = 1, sequence
    start = time.perf_counter()
    if ll.llama_decode(context, batch) != 0:
        raise SystemExit("llama_decode failed")
    return time.perf_counter() - start


def roll_out(context: Any, batch: Any, request: dict[str, Any]) -> dict[str, Any]:
    """Each prompt is computed once, and its samples share it."""
    prompts, samples = request["prompts"], request["samples"]
    memory = ll.llama_get_memory(context)
    ll.llama_memory_clear(memory, False)
    rows: list[tuple[int, int, int, bool]] = []
    readers: list[int] = []
    for number, prompt in enumerate(prompts):
        rows += [
            (token, at, number * samples, at + 1 == len(prompt)) for at, token in enumerate(prompt)
        ]
        readers += [len(rows) - 1] * samples
    seconds = decode(context, batch, rows)
    sequences = range(len(readers))
    for sequence in sequences:
        if sequence % samples:
            ll.llama_memory_seq_cp(memory, sequence - sequence % samples, sequence, -1, -1)

    samplers = [make_sampler(request, seed) for seed in sequences]
    drawn: list[list[int]] = [[] for _ in sequences]
    for step in range(request["tokens"]):
        if step > 0:
            rows = [
                (drawn[i][-1], len(prompts[i // samples]) + step - 1, i, True) for i in sequences
            ]
            seconds += decode(context, batch, rows)
            readers = list(sequences)
        for i in sequences:
            drawn[i].append(ll.llama_sampler_sample(samplers[i], context, readers[i]))
    return {"samples": drawn, "decode_seconds": seconds}


def main() -> None:
    path, threads, attention, cache = sys.argv[1:]
    context = make_context(path, int(threads), attention == "flash", cache == "unified")
    batch = ll.llama_batch_init(2048, 0, 1)
    for line in sys.stdin:
        print(json.dumps(roll_out(context, batch, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
