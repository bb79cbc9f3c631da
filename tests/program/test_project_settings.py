"""assay.toml."""

import json
from pathlib import Path

import pytest
from support.commands import TINY, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

SETTINGS = """version = 1
verifier = "lexical"
format = "csv"

[check]
against = ["docs"]
format = "jsonl"
fail-under = 0.9
rerank = true

[train]
epochs = 2
"""


@pytest.fixture
def project(in_own_folder):
    Path("docs").mkdir()
    Path("docs/tea.md").write_text("Tea is hot.")
    Path("assay.toml").write_text(SETTINGS)
    Path("true.md").write_text("Tea is hot.")
    Path("false.md").write_text("Snow is black.")


@pytest.mark.usefixtures("project")
def test_it_gives_flags_and_says_so():
    done = run("check", "true.md")
    assert json.loads(done.stdout)["claims"][0]["evidence"][0]["source"] == "docs/tea.md"
    assert "assay.toml gives --against=docs --verifier=lexical" in done.stderr
    run("check", "false.md", status=1)
    run("check", "--", "false.md", status=1)


@pytest.mark.usefixtures("project")
def test_the_command_line_wins():
    run("check", "false.md", "--against", "false.md")
    run("check", "false.md", "--fail-under=0")
    data = write(Path("a.jsonl"), [{"text": "Tea is hot."}])
    flags = ["train", "sft", "--model", TINY, "--data", data, "--dry-run", "--format=text"]
    assert "--epochs=2" in run(*flags).stderr
    assert "--epochs" not in run(*flags, "--steps=1").stderr


def test_an_inner_table_puts_aside_what_its_keys_exclude():
    Path("assay.toml").write_text("[train]\nsteps = 5\n[train.sft]\nepochs = 2")
    data = write(Path("a.jsonl"), [{"text": "Tea is hot."}])
    assert "--steps" not in run("train", "sft", "--model", TINY, "--data", data, "--dry-run").stderr


def test_the_model_to_train_is_not_the_adapter_to_merge():
    Path("assay.toml").write_text(f'[train]\nmodel = "{TINY}"')
    data = write(Path("a.jsonl"), [{"text": "Tea is hot."}])
    run("train", "sft", "--data", data, "--lora=2", "--out=tuned")
    run("train", "merge", "tuned", "--out=merged")
    assert Path("merged/model.safetensors").exists()


@pytest.mark.usefixtures("project")
def test_it_is_found_from_below_only_within_a_repository(monkeypatch):
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    run("check", "../true.md", status=2)
    Path("../.git").mkdir()
    assert "--against=../docs" in run("check", "../true.md").stderr
    monkeypatch.setenv("ASSAY_CONFIG", "none")
    run("check", "../true.md", status=2)


def test_the_stages_of_a_recipe_do_not_read_it():
    Path("assay.toml").write_text("[data.sample]\npart = '0,0.5'\n")
    write(Path("a.jsonl"), [{"text": str(i)} for i in range(20)])
    Path("r.toml").write_text('[[stage]]\nname = "all"\nassay = "data sample a.jsonl"\n')
    run("run", "r.toml", "--out=out")
    assert len(Path("out/all.jsonl").read_text().splitlines()) == 20
    assert len(run("data", "sample", "a.jsonl").stdout.splitlines()) < 20


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("\nthreds = 2", 'did you mean "threads"?'),
        ("\n[chek]", 'did you mean "check"?'),
        ("[index]\nagainst = 'docs'", '`assay index` has no flag for the key "against"'),
        ("\nthreads = 0", "--threads"),
        ("\nseed = 'one'", "--seed"),
        ("\nverifier = ''", "no usable value"),
        ("\nthreads = ", "not valid TOML"),
        ("\nbase-url = 'http://localhost:1'", "on the command line"),
    ],
)
def test_a_fault_is_named_with_its_line(text, advice):
    Path("assay.toml").write_text(text)
    last = run("check", "a.md", status=2).stderr.splitlines()[-1]
    assert "assay.toml:2: " in last
    assert advice in last
    run("check", "--help")


def test_a_later_version_is_refused():
    Path("assay.toml").write_text("version = 2\nnew = 1")
    assert "version" in run("check", "a.md", status=2).stderr
