"""Each small recipe for a few steps, on a tiny model that has learned a made-up world."""

import json
import random

import pytest
from support.commands import ROOT, read, run, tiny_with_long_window, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

NAMES = ["reasoning", "knowrl", "factalign", "btprop", "verifier"]
JOBS = ["poet", "cook"]
MONTHS = ["May", "June", "July", "March"]
LEXICAL = "checker=lexical judging_checker=lexical"
LONG_FORM = f"{LEXICAL} judge={{model}} test_size=4 sampled=6"
# The changes to its settings, and the number of runs in each comparison. The model differs from one
# CPU to another, so the settings leave every filter plenty of rows.
SMALL = {
    "reasoning": (
        f"{LONG_FORM} asked=80 start_size=30 start_epochs=70 start_lr=5e-3 steps=2 sampled=30 "
        "margin=0 length_gap=1000",
        [5, 1],
    ),
    "knowrl": (
        "checker=lexical people_size=80 reading_epochs=1 start_size=4 steps=2 max_tokens=90",
        [5, 2, 3],
    ),
    "factalign": (f"{LONG_FORM} general_size=4 k=2", [4, 1]),
    "btprop": (f"{LEXICAL} test_size=8 train_size=8 steps=2", [4, 3]),
    "verifier": (
        "claim_only_model={checker} test_size=8 long_test_size=4 lengths=400,600 made_size=8 "
        "long_size=2 target_size=4 random_size=8 sampled=40 steps=2 lr=1e-4",
        [6, 2, 2],
    ),
}


def claims(draw, split):
    for i in range(150):
        job, other = draw.choice(JOBS), draw.choice(JOBS)
        yield {
            "id": f"{split}-{i}",
            "claim": f"Ann {split}{i} was a {job}.",
            "evidence": [f"Ann was a {other}."],
            "label": "supported" if job == other else "contradicted",
        }


def write_world(folder, draw):
    # Every title asks for the same words, since a model of this size cannot copy a name.
    people = [
        {
            "id": f"person-{i}",
            "title": f"Ann Lee ({i})",
            "text": f"Ann Lee (born 2 {draw.choice(MONTHS)} 1901) was a {draw.choice(JOBS)} "
            f"in the old city of Rome. Ann Lee kept {i + 2} goats on a farm by the sea. "
            "Her house is on a hill over the town.",
        }
        for i in range(80)
    ]
    rivers = [{"text": f"The river is {i + 2} miles long."} for i in range(60)]
    files = {
        "corpus/2wiki": people,
        **{f"corpus/{name}": rivers for name in ("squad", "hotpotqa", "musique")},
        "qa/nq_open.train": [{"prompt": f"why {i}"} for i in range(8)],
        "prompts/longfact_objects": [{"prompt": "What is tea?"}],
        "verify/factcheck_gpt.train": claims(draw, "f"),
        "verify/fever_symmetric.train": claims(draw, "t"),
        "verify/fever_symmetric.dev": claims(draw, "d"),
    }
    for name, rows in files.items():
        write(folder / f"{name}.jsonl", rows)
    return people


def lessons_of(folder, people, draw):
    def posed(rows, prompt):
        done = run("data", "map", write(folder / "rows.jsonl", rows), "--prompt", prompt)
        return [json.loads(line)["prompt"] for line in done.stdout.splitlines()]

    cases = list(claims(draw, "t"))[:20]
    examples = {"asked": "why 3 | why 0 | why 7 | why 1 | why 4", "factual": "What is tea?"}
    topics = [examples | {"topic": page["title"]} for page in people[:40]]
    for prompt in posed(topics, "question"):
        yield prompt, f"Who was Ann Lee in 19{draw.randrange(10, 99)}?"
    for prompt in posed(cases, "variants") + posed(cases, "decompose"):
        yield prompt, f"- Ann was a {draw.choice(JOBS)}."
    for prompt in posed(cases, f"verify-reasoning={ROOT}/recipes/verifier/prompt.txt"):
        yield prompt, f"<think>So.</think><answer>{draw.choice(['true', 'false'])}</answer>"
    for page in people[:30]:
        asked = ["Who was Ann Lee in 1950?", f"Who was {page['title']}?"]
        answer = f"Ann Lee was a {draw.choice([*JOBS, 'spy'])} in {draw.choice(['Rome', 'Oslo'])}."
        yield f"{page['text']}\n\n{draw.choice(asked)}", answer
        yield f"why {draw.randrange(8)}", answer
        month = draw.choice(MONTHS)
        yield (
            f"Which month was {page['title']} born in?",
            f"<think>So.</think><answer>{month}</answer>",
        )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    draw = random.Random(0)
    people = write_world(folder, draw)
    base = tiny_with_long_window(folder / "base")
    lessons = [{"prompt": a, "completion": b} for a, b in lessons_of(folder, people, draw)]
    data = write(folder / "lessons.jsonl", lessons)
    flags = ["--steps=600", "--lr=1e-2", "--precision=f32", "--out", folder / "taught"]
    run("train", "sft", "--model", base, "--data", data, *flags)
    return folder


@pytest.mark.parametrize("name", NAMES)
def test_a_small_recipe_runs(world, tmp_path, name):
    paths = {"model": world / "taught/model", "checker": ROOT / "tests/fixtures/models/bert"}
    changes, runs = SMALL[name]
    rules = [
        f"data={world}",
        *(rule.format(**paths) for rule in f"model={{model}} {changes}".split()),
    ]
    flags = ["--out=out", "--offline", "--format=jsonl", *(f"--set={rule}" for rule in rules)]
    # Such a model fails some records.
    done = run("run", ROOT / f"recipes/{name}/small.toml", *flags, status=(0, 3))
    report = json.loads(done.stdout)
    assert [len(comparison["columns"]) for comparison in report["comparisons"]] == runs
    assert "have no figure" not in done.stderr
    trained = [read(path) for path in tmp_path.glob("out/*/metrics.jsonl")]
    assert len(trained) == sum("steps" in stage for stage in report["stages"]) >= 2
    if name == "verifier":
        *baseline, _ = read(tmp_path / "out/claim-only.jsonl")
        assert len({item["support"] for item in baseline}) > 1


def test_a_model_is_taught_a_folder_of_documents(world, tmp_path):
    (tmp_path / "docs").mkdir()
    for job in JOBS:
        (tmp_path / f"docs/{job}.md").write_text(f"# The {job}\n\nAnn Lee was a {job} in Rome.")
    rules = f"documents=docs model={world}/taught/model {LEXICAL} steps=2 reading_epochs=2"
    flags = ["--out=out", "--format=jsonl", *(f"--set={rule}" for rule in rules.split())]
    done = run("run", ROOT / "recipes/documents/teach.toml", *flags, status=(0, 3))
    (comparison,) = json.loads(done.stdout)["comparisons"]
    assert len(comparison["columns"]) == 3
    assert {row["title"] for row in read(tmp_path / "out/test.jsonl")} == {"The poet", "The cook"}


@pytest.mark.parametrize("name", NAMES)
def test_a_paper_recipe_is_valid(name):
    done = run("run", ROOT / f"recipes/{name}/paper.toml", "--dry-run", "--format=jsonl")
    stages = [json.loads(line) for line in done.stdout.splitlines()]
    assert {"assay.adapters.trl_train", "verl.trainer.main_ppo"} & {
        word for stage in stages for word in stage.get("launch", [])
    }
    assert "left out" not in done.stderr
