"""The checkers that assay ships, with their real weights."""

import json
from pathlib import Path

import pytest
from support.commands import ROOT, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

MODES = ["fast", "balanced", "thorough"]
REVIEW = (
    "The pool was warm and the staff at the desk could not have been kinder. "
    "Our room smelled of smoke, though."
)
WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
SHOP = {
    "name": "Reed Books",
    "hours": dict.fromkeys(WEEK, "9:00 AM-6:00 PM"),
    "services": {"delivery": True, "giftWrapping": False, "repairs": None},
}
CASES = [
    (REVIEW, "One guest praised the staff, but complained about the smell of the room.", True),
    (REVIEW, "One guest praised the staff and the breakfast.", False),
    (SHOP, "Reed Books is open from 9:00 AM to 6:00 PM every day.", True),
    (SHOP, "Reed Books offers delivery, but not gift wrapping.", True),
    (SHOP, "Reed Books offers delivery and gift wrapping.", False),
    (SHOP, "Reed Books offers delivery and repairs.", False),
]


def checked(*flags):
    rows = [{"claim": claim, "evidence": [evidence]} for evidence, claim, _ in CASES]
    done = run("check", write(Path("in.jsonl"), rows), "--format=jsonl", *flags)
    return [json.loads(line)["claims"][0] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_takes_paraphrases_and_catches_additions(mode):
    passed = [claim["verdict"] == "supported" for claim in checked("--mode", mode)]
    # The small model can overlook a "no" in a record, as models/README.md says.
    count = 4 if mode == "fast" else len(CASES)
    assert passed[:count] == [is_true for *_, is_true in CASES[:count]]


def test_a_mode_is_a_name_for_a_verifier():
    default = checked()
    assert checked("--mode=balanced") == default
    assert checked("--mode=fast") == checked("--verifier=assay/checker-fast") != default
    assert (
        "--mode" in run("check", "in.jsonl", "--mode=fast", "--verifier=lexical", status=2).stderr
    )


def test_the_command_line_wins_over_the_projects_mode():
    Path("assay.toml").write_text('version = 1\nmode = "fast"\n')
    assert checked() == checked("--mode=fast") != checked("--verifier=lexical")


def test_a_mode_takes_the_place_of_a_presets_verifier():
    rows = write(Path("in.jsonl"), [{"response": "Tea is hot.", "context": "Tea is hot."}])
    flags = ["--preset=factalign", "--set=checker.verifier=missing/", "--format=jsonl"]
    assert "missing/" in run("reward", rows, *flags, status=2).stderr
    assert json.loads(run("reward", rows, *flags, "--mode=fast").stdout)["reward"] > 0


def test_assays_own_name_is_never_asked_of_the_hub():
    rows = write(Path("in.jsonl"), [{"claim": "Tea is hot.", "evidence": "Tea is hot."}])
    done = run("check", rows, "--verifier=assay/checker-other", "--offline", status=2)
    assert "`assay models` lists" in done.stderr


def test_an_adapter_counts_as_cached_only_with_its_base(monkeypatch, tmp_path):
    def sizes():
        lines = map(json.loads, run("models", "--format=jsonl").stdout.splitlines())
        by_name = {line["name"]: line["cached_bytes"] for line in lines}
        return [by_name[f"assay/checker-{mode}"] for mode in MODES]

    checked("--mode=thorough")
    fast, balanced, thorough = sizes()
    assert thorough == fast + balanced > 500e6
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    assert sizes() == [None] * 3


def test_what_is_shipped_stays_small():
    assert 0 < sum(file.stat().st_size for file in ROOT.glob("models/assay/*/*")) <= 20e6
