"""The files of `assay data` in TRL's trainers, and the flags that the paper recipes give them."""

import json
import sys

import pytest
from accelerate.commands.launch import launch_command_parser
from support.commands import TINY, paper_launches, read, run, write

from assay.adapters import trl_train

MODULE = "assay.adapters.trl_train"
TEXTS = ["Tea is hot.", "Tea is blue."]
STEPS = {
    "sft": ("best ${samples}", "--keep_thinking --with_prompt verify=p.txt"),
    "dpo": ("pairs ${samples}", "--use_peft --lora_target_modules q_proj"),
    "kto": ("labels ${samples} --quantile 0.5", "--sentence_undesirable_weight 4"),
    "reward": ("pairs ${samples}", ""),
    "grpo": (
        "map ${samples} --keep prompt,context --layout trl",
        "--reward preset=robust verifier=lexical timeout=60 --num_generations 2 "
        "--max_completion_length 4",
    ),
}


@pytest.mark.parametrize("objective", STEPS)
def test_a_recipe_trains_with_trl(tmp_path, monkeypatch, objective):
    monkeypatch.chdir(tmp_path)
    samples = [
        {"prompt": f"Tea {i}?", "context": TEXTS[:1], "response": text, "reward": -rank}
        for i in range(2)
        for rank, text in enumerate(TEXTS)
    ]
    write(tmp_path / "samples.jsonl", samples)
    (tmp_path / "p.txt").write_text("{{evidence}} {{claim}}")
    step, flags = STEPS[objective]
    (tmp_path / "r.toml").write_text(f"""
        settings.samples = "samples.jsonl"
        [[stage]]
        name = "rows"
        assay = "data {step}"
        [[stage]]
        name = "trained"
        gives = "model"
        launch = '''"{sys.executable}" -m {MODULE} {objective} --model_name_or_path "{TINY}"
          --data ${{rows}} --output_dir ${{out}} --max_steps 2 --logging_steps 1 --use_cpu
          --bf16 false --per_device_train_batch_size 2 --report_to none {flags}'''
        """)
    run("run", "r.toml", "--out=out")
    assert [line["step"] for line in read(tmp_path / "out/trained/metrics.jsonl")] == [1, 2]
    model = tmp_path / "out/trained/model"
    if objective == "sft":
        assert list(json.loads((model / "config.json").read_text())["assay_prompts"]) == ["verify"]
    if objective == "reward":
        run("reward", "samples.jsonl", "--preset=verifier", "--reward-model", model, status=3)
    else:
        run("generate", "samples.jsonl", "--model", model, "--max-tokens=2")


def test_accelerate_and_trl_take_the_flags_of_the_paper_recipes():
    launches = paper_launches(MODULE)
    assert {words[0] for _, words in launches} == set(STEPS)
    for before, after in launches:
        assert launch_command_parser().parse_args([*before[2:], MODULE]).training_script == MODULE
        flags, _, _ = trl_train.parse([*after, "--use_cpu", "--bf16", "false"])
        assert flags.data.endswith(".jsonl")
