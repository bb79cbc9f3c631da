"""How far a real decoder's logits, greedy text and chat templates are from transformers'."""

import argparse
import tempfile
from importlib.metadata import distribution
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers as hf

from bench.common import DEFAULT_DECODER, conclude, parse_flags, read_rows, sample
from bench.programs import as_lines, rollout_probe, run

CHATS = [
    [{"role": "user", "content": "Hi {{ there }}\n"}],
    [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Où est 東京?"},
        {"role": "assistant", "content": "<think>\nEast.\n</think>\n\nIn Japan."},
        {"role": "user", "content": ' "Why?" <b> '},
    ],
]


def logit_gaps(flags: argparse.Namespace, network: Any, texts: list[list[int]]) -> dict[str, Any]:
    expected = torch.cat([network(torch.tensor([ids])).logits[0] for ids in texts])
    figures: dict[str, Any] = {"tokens": len(expected)}
    for precision in ("f32", "bf16", "int8"):
        parts = []
        with rollout_probe(flags, precision) as probe, tempfile.NamedTemporaryFile() as file:
            for ids in texts:
                probe.ask(logits=ids, file=file.name)
                parts.append(
                    torch.from_numpy(np.fromfile(file.name, np.float32)).view(len(ids), -1)
                )
        logits = torch.cat(parts)
        divergence = torch.kl_div(logits.log_softmax(1), expected.log_softmax(1), log_target=True)
        figures[precision] = {
            "largest_gap": float(f"{(logits - expected).abs().max():.2g}"),
            "mean_kl": float(f"{divergence.sum(1).mean():.2g}"),
            "same_likeliest": round(
                float((logits.argmax(1) == expected.argmax(1)).float().mean()), 3
            ),
        }
    return figures


def equal_greedy_texts(
    flags: argparse.Namespace, network: Any, tokenizer: Any, prompts: list[str]
) -> int:
    feed = as_lines([{"prompt": prompt} for prompt in prompts])
    options = [
        "--model",
        flags.model,
        "--precision",
        "f32",
        "--temperature",
        "0",
        "--max-tokens",
        "48",
    ]
    equal = 0
    for line in run(flags, "generate", "-", *options, feed=feed):
        chat = [{"role": "user", "content": line["prompt"]}]
        inputs = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
        tokens = network.generate(**inputs, do_sample=False, max_new_tokens=48)[
            0, inputs["input_ids"].shape[1] :
        ]
        equal += tokenizer.decode(tokens, skip_special_tokens=True) == line["response"]
    return equal


def differing_templates(flags: argparse.Namespace, tokenizer: Any) -> tuple[int, list[str]]:
    """TRL's package holds the published templates of the Llama and Qwen families."""
    folder = Path(str(distribution("trl").locate_file("trl/chat_templates")))
    files = sorted(
        path
        for family in ("llama3", "qwen2_5", "qwen3", "deepseek_r1")
        for path in folder.glob(f"{family}*.jinja")
    )
    differing = set()
    with rollout_probe(flags, "int8") as probe, tempfile.TemporaryDirectory() as model:
        for file, chat, thinking in product(files, CHATS, (True, False)):
            tokenizer.chat_template = file.read_text(encoding="utf-8")
            tokenizer.save_pretrained(model)
            expected = tokenizer.apply_chat_template(
                chat, tokenize=False, add_generation_prompt=True, enable_thinking=thinking
            )
            if probe.ask(render=model, messages=chat, thinking=thinking) != expected:
                differing.add(file.stem)
    return len(files), sorted(differing)


def main() -> None:
    torch.set_grad_enabled(False)
    flags = parse_flags(__doc__, size=8, model=DEFAULT_DECODER)
    tokenizer = hf.AutoTokenizer.from_pretrained(flags.model)
    network = hf.AutoModelForCausalLM.from_pretrained(flags.model, dtype="float32").eval()
    rows = sample(read_rows(flags, "responses/ragtruth"), flags.size)
    chats = [
        [
            {"role": "user", "content": row["prompt"]},
            {"role": "assistant", "content": row["response"]},
        ]
        for row in rows
    ]
    gaps = logit_gaps(flags, network, tokenizer.apply_chat_template(chats, return_dict=False))
    print(gaps, flush=True)
    prompts = [row["prompt"] for row in sample(read_rows(flags, "qa/nq_open"), flags.size)]
    equal = equal_greedy_texts(flags, network, tokenizer, prompts)
    templates, differing = differing_templates(flags, tokenizer)
    conclude(
        {},
        logits=gaps,
        equal_greedy_texts=[equal, len(prompts)],
        templates=templates,
        differing_templates=differing,
    )


if __name__ == "__main__":
    main()
