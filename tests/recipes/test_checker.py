"""The recipes that train checkers, on a tiny model."""

import json
from collections import Counter
from pathlib import Path

import pytest
from support.commands import ROOT, read, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

RECIPES = ROOT / "recipes/checker"
TINY = ROOT / "tests/fixtures/models/deberta-v3"


def pages(count):
    return [
        {
            "title": f"Mill {i}",
            "text": f"The mill on the river was built in {1000 + 20 * i} by a guild.",
        }
        for i in range(count)
    ]


def labelled(count, name="mine"):
    return [
        {
            "id": f"{name}-r{i // 2}-{i}",
            "claim": f"Mill {i // 2} is {'not ' * (i % 2)}old.",
            "evidence": [f"Mill {i // 2} is old."],
            "label": "contradicted" if i % 2 else "supported",
        }
        for i in range(count)
    ]


def run_recipe(name, *settings):
    flags = ["--out=out", "--offline", "--format=jsonl", *(f"--set={each}" for each in settings)]
    return json.loads(run("run", RECIPES / name, *flags).stdout)


def evidence_in(name):
    return {row["evidence"][0] for row in read(Path(f"out/{name}.jsonl"))}


@pytest.mark.parametrize("has_labels", [False, True])
def test_a_checker_adapts_to_documents(has_labels):
    labels = write(Path("labels.jsonl"), labelled(80))
    run("train", "classifier", "--model", TINY, "--data", labels, "--lora=2", "--out=first")
    report = run_recipe(
        "adapt.toml",
        f"documents={write(Path('pages.jsonl'), pages(80))}",
        "checker=first/model",
        "reminders_size=8",
        "max_length=128",
        *[f"labels={labels}"] * has_labels,
    )
    titles = [comparison["title"] for comparison in report["comparisons"]]
    assert titles == ["On your labels"] * has_labels + ["On edits of your documents"]
    assert all(len(comparison["columns"]) == 2 for comparison in report["comparisons"])
    run(
        "check",
        labels,
        "--verifier=out/adapted/model",
        "--calibration=out/calibration-adapted.jsonl",
    )
    learned = evidence_in("own")
    assert ("Mill" in "".join(learned)) == has_labels
    for test in ["test-edits", *["test-labels"] * has_labels]:
        assert evidence_in(test)
        assert not evidence_in(test) & (learned | evidence_in("to-calibrate"))


def test_the_shipped_weights_learn_only_what_their_licences_allow():
    responses = [{"response": "RAGTruth.", "context": "RAGTruth.", "label": "faithful"}]
    files = {
        "corpus/2wiki": pages(8),
        "corpus/musique": pages(8),
        "verify/fever_symmetric.train": labelled(20, "fever"),
        "verify/factcheck_gpt.train": labelled(20, "factcheck"),
        "verify/expertqa.train": labelled(4, "expertqa"),
        "verify/summedits.train": labelled(20, "sales_call") + labelled(4, "news"),
        "responses/ragtruth.train": [row | {"id": "ragtruth-1"} for row in responses],
    }
    for name, rows in files.items():
        write(Path(f"data/{name}.jsonl"), rows)
    run_recipe("shipped.toml", "data=data", f"base={TINY}", f"small={TINY}", "training=--steps 2")

    def kinds(name):
        return {str(row["id"]).split("-")[0] for row in read(Path(f"out/{name}.jsonl"))}

    only_measured = {"ragtruth", "expertqa", "news"}
    assert {"fever", "factcheck", "sales_call"} <= kinds("learned")
    assert only_measured <= kinds("to-calibrate") - kinds("learned")
    for name in ("fast", "balanced"):
        assert Path(f"out/{name}/model/adapter_model.safetensors").is_file()

    written = read(Path("out/written/claims.jsonl"))
    assert not any(set(row["claim"]) & set("{}<>[]|") for row in written)
    records = Counter(row["label"] for row in read(Path("out/records/claims.jsonl")))
    assert 2 * records["supported"] == records.total()
