"""The program, run in a folder, with files of JSON Lines."""

import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
TINY = ROOT / "tests/fixtures/decoders/llama"


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def tiny_with_long_window(folder):
    shutil.copytree(TINY, folder)
    config = json.loads((folder / "config.json").read_text()) | {"max_position_embeddings": 4096}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def command(*words):
    return [os.environ["ASSAY_PROGRAM"], *map(str, words)]


def with_little_memory(process=0):
    resource.prlimit(process, resource.RLIMIT_DATA, (4_000_000_000, 4_000_000_000))


def run(*words, status=0):
    done = subprocess.run(command(*words), capture_output=True, text=True, check=False)
    assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
    return done


def paper_launches(module):
    """The words before and after `module`, for each stage of a paper recipe that launches it."""
    launches = []
    for recipe in sorted(ROOT.glob("recipes/*/paper.toml")):
        lines = run("run", recipe, "--dry-run", "--format=jsonl").stdout.splitlines()
        launches += [json.loads(line).get("launch", []) for line in lines]
    return [
        (words[: words.index(module)], words[words.index(module) + 1 :])
        for words in launches
        if module in words
    ]
