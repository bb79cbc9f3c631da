"""TRL's trainers on the files of `assay data`, for the stages of a recipe.

    accelerate launch -m assay.adapters.trl_train OBJECTIVE --data FILE --output_dir OUT

The objectives are sft, dpo, kto, reward and grpo, and any other flag is TRL's.
OUT gets model/ and metrics.jsonl, and the same command resumes.
"""

import json
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import trl
from datasets import Dataset
from transformers import AutoTokenizer
from transformers.trainer_utils import get_last_checkpoint

from assay import Reward
from assay.adapters.trl_fkto import FKTOTrainer

__all__: list[str] = []

TRAINERS = {
    "sft": (trl.SFTTrainer, trl.SFTConfig),
    "dpo": (trl.DPOTrainer, trl.DPOConfig),
    "kto": (FKTOTrainer, trl.KTOConfig),
    "reward": (trl.RewardTrainer, trl.RewardConfig),
    "grpo": (trl.GRPOTrainer, trl.GRPOConfig),
}


@dataclass
class Flags:
    data: str = field(metadata={"help": "JSON Lines."})
    reward: list[str] = field(
        default_factory=list, metadata={"help": "The options of assay.Reward, each as KEY=VALUE."}
    )
    with_prompt: list[str] = field(
        default_factory=list, metadata={"help": "Prompts for the model to keep, as NAME=FILE."}
    )
    keep_thinking: bool = field(
        default=False, metadata={"help": "For SFT, where the chat template would drop it."}
    )
    sentence_weight: float = 1.0
    sentence_undesirable_weight: float = 1.0


def reward_of(rules: Sequence[str]) -> Reward:
    values: dict[str, list[Any]] = {}
    for name, _, value in (rule.partition("=") for rule in rules):
        values.setdefault(name, []).append({"true": True, "false": False}.get(value, value))
    options: dict[str, Any] = {name: each if each[1:] else each[0] for name, each in values.items()}
    options |= {name: float(options[name]) for name in ("timeout", "retries") if name in options}
    return Reward(**options)


def as_texts(row: dict[str, Any], tokenizer: Any) -> dict[str, str]:
    """The prompt as generation sees it, and the whole answer after it."""
    prompt = tokenizer.apply_chat_template(
        row["prompt"], tokenize=False, add_generation_prompt=True
    )
    answer = row["completion"][-1]["content"]
    if prompt.rstrip().endswith("<think>"):
        answer = re.sub(r"^\s*<think>\s*", "", answer)
    # TRL lets the tokenizer add its start token to a text.
    if tokenizer.bos_token and tokenizer("").input_ids[:1] == [tokenizer.bos_token_id]:
        prompt = prompt.removeprefix(tokenizer.bos_token)
    return {"prompt": prompt, "completion": answer}


def parse(arguments: Sequence[str]) -> Any:
    if not arguments or arguments[0] not in TRAINERS:
        raise SystemExit(__doc__)
    parser = trl.TrlParser((Flags, trl.ModelConfig, TRAINERS[arguments[0]][1]))
    return parser.parse_args_and_config(list(arguments[1:]))


def trainer_for(objective: str, flags: Flags, model: Any, config: Any) -> Any:
    # Rows that lack a field may fill the whole first block that `from_json` would go by.
    with Path(flags.data).open(encoding="utf-8") as lines:
        given = [json.loads(line) for line in lines if line.strip()]
    names = dict.fromkeys(name for row in given for name in row if name != "id")
    rows = Dataset.from_dict({name: [row.get(name) for row in given] for name in names})
    if flags.keep_thinking:
        tokenizer = AutoTokenizer.from_pretrained(model.model_name_or_path)
        rows = Dataset.from_list([as_texts(row, tokenizer) for row in given])
    options: dict[str, Any] = {}
    if objective == "grpo":
        options["reward_funcs"] = reward_of(flags.reward)
    if objective == "kto":
        options["sentence_weight"] = flags.sentence_weight
        options["sentence_undesirable_weight"] = flags.sentence_undesirable_weight
    return TRAINERS[objective][0](
        model.model_name_or_path,
        args=config,
        train_dataset=rows,
        peft_config=trl.get_peft_config(model),
        **options,
    )


def main() -> None:
    flags, model, config = parse(sys.argv[1:])
    trainer = trainer_for(sys.argv[1], flags, model, config)
    for name, _, path in (rule.partition("=") for rule in flags.with_prompt):
        kept = getattr(trainer.model.config, "assay_prompts", {})
        trainer.model.config.assay_prompts = kept | {name: Path(path).read_text(encoding="utf-8")}
    out = Path(config.output_dir)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(out) if out.is_dir() else None)
    trainer.save_model(str(out / "model"))
    if trainer.is_world_process_zero():
        steps = [json.dumps(step) + "\n" for step in trainer.state.log_history if "loss" in step]
        (out / "metrics.jsonl").write_text("".join(steps))


if __name__ == "__main__":
    main()
