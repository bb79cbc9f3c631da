"""Tokens a second for 4 prompts by 8 samples by 128 tokens, and for one sequence alone."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path

import torch
import transformers as hf
from huggingface_hub import snapshot_download

from bench.common import DEFAULT_DECODER, ROOT, Row, conclude, parse_flags, read_file, sample, timed
from bench.programs import LineServer, rollout_probe

LLAMA_PYTHON = ROOT / ".deps/llama/bin/python"
# Without bf16 instructions assay would run in f32, which is no like precision.
HAS_BF16 = "bf16" in Path("/proc/cpuinfo").read_text()
LIKE_PRECISION = {"int8": "Q8_0"} | ({"bf16": "BF16"} if HAS_BF16 else {})
ROUNDS = 3

type Runner = Callable[[Row], Row]


def transformers_runner(model: str, dtype: str) -> Runner:
    network = hf.AutoModelForCausalLM.from_pretrained(model, dtype=dtype).eval()
    tokenizer = hf.AutoTokenizer.from_pretrained(model, padding_side="left")

    def run(request: Row) -> Row:
        inputs = tokenizer.pad({"input_ids": request["prompts"]}, return_tensors="pt")
        with torch.inference_mode():
            tokens = network.generate(
                **inputs,
                do_sample=True,
                temperature=request["temperature"],
                top_k=request["top_k"],
                num_return_sequences=request["samples"],
                max_new_tokens=request["tokens"],
                eos_token_id=None,
            )
        return {"samples": tokens[:, inputs["input_ids"].shape[1] :].tolist()}

    return run


def asking(server: LineServer) -> Runner:
    return lambda request: dict(server.ask(**request))


def llama_runners(flags: argparse.Namespace, kind: str, stack: ExitStack) -> dict[str, Runner]:
    folder = (
        snapshot_download(
            flags.model, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"]
        )
        if not Path(flags.model).is_dir()
        else flags.model
    )
    file = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "model.gguf"
    subprocess.run([LLAMA_PYTHON, ROOT / "scripts/make_gguf.py", folder, file, kind], check=True)
    runners = {}
    for settings in product(("flash", "plain"), ("unified", "apart")):
        command: list[str | Path] = [LLAMA_PYTHON, ROOT / "bench/llama_peer.py", file]
        command += [str(flags.threads), *settings]
        runners[" ".join(settings)] = asking(stack.enter_context(LineServer(command, quiet=True)))
    return runners


def fastest(name: str, runners: dict[str, Runner], request: Row) -> Runner:
    """By a trial on half of the tokens."""
    seconds = {}
    for variant, run in runners.items():
        run(request | {"tokens": 2})
        seconds[variant] = timed(partial(run, request | {"tokens": request["tokens"] // 2}))[0]
    best = min(seconds, key=seconds.__getitem__)
    print(f"{name} is fastest with {best}", flush=True)
    return runners[best]


def rates(contenders: dict[str, dict[str, Runner]], request: Row) -> dict[str, float]:
    count = len(request["prompts"]) * request["samples"] * request["tokens"]
    runners = {
        name: fastest(name, variants, request) if len(variants) > 1 else variants[""]
        for name, variants in contenders.items()
    }
    best: dict[str, float] = {}
    # In turns, so that a slow spell of the machine falls on all.
    for _, (name, run) in product(range(ROUNDS), runners.items()):
        seconds, answer = timed(partial(run, request))
        if sum(map(len, answer["samples"])) != count:
            raise SystemExit(f"{name} did not give {count} tokens")
        times = {name: seconds}
        if "decode_seconds" in answer:
            times[f"{name} without sampling"] = answer["decode_seconds"]
        for key, elapsed in times.items():
            best[key] = max(best.get(key, 0), round(count / elapsed, 1))
    print(json.dumps(best), flush=True)
    return best


def main() -> None:
    flags = parse_flags(__doc__, size=128, model=DEFAULT_DECODER)
    subprocess.run([ROOT / "scripts/install-env.sh", "llama"], check=True)
    torch.set_num_threads(flags.threads)
    tokenizer = hf.AutoTokenizer.from_pretrained(flags.model)
    rows = sample(read_file(flags, "prompts/longfact_objects"), 4)
    chats = [[{"role": "user", "content": row["prompt"]}] for row in rows]
    prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, return_dict=False)
    print(f"{flags.model}: prompts of {list(map(len, prompts))} tokens, {flags.threads} threads")
    group = {
        "prompts": prompts,
        "samples": 8,
        "tokens": flags.size,
        "temperature": 1.0,
        "top_k": 50,
    }

    with ExitStack() as stack:
        contenders = {
            "transformers": {
                dtype: transformers_runner(flags.model, dtype) for dtype in ("float32", "bfloat16")
            }
        }
        for precision, kind in LIKE_PRECISION.items():
            run = asking(stack.enter_context(rollout_probe(flags, precision)))
            run(group | {"tokens": 2})
            contenders[f"assay {precision}"] = {"": run}
            contenders[f"llama.cpp {kind}"] = llama_runners(flags, kind, stack)
        batched = rates(contenders, group)
        alone = rates(contenders, group | {"prompts": prompts[:1], "samples": 1})
    ratios = {
        "transformers": batched["assay int8"] / batched["transformers"],
        "llama.cpp": batched["assay int8"] / batched["llama.cpp Q8_0"],
    }
    if HAS_BF16:
        ratios["llama.cpp-bf16"] = batched["assay bf16"] / batched["llama.cpp BF16"]
    conclude(ratios, tokens_per_second=batched, tokens_per_second_alone=alone)


if __name__ == "__main__":
    main()
