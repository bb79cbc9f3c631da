"""`assay run`: reuse, resuming, and faults that are found before any work."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.commands import ROOT, TINY, command, read, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

RECIPE = """
[settings]
file = "qa.jsonl"
wrong = "no idea what; $(touch hacked) $${id}"
with_extra = true

[[stage]]
name = "right"
about = "Right"
assay = "data map ${file} --set response={answers}"

[[stage]]
name = "bad"
when = "with_extra"
assay = "data map ${right} --set response=${wrong}"

[[stage]]
name = "graded"
each = ["right", "bad"]
assay = "eval qa ${each}"

[[compare]]
title = "Grades"
stages = ["graded"]
"""
QUESTIONS = [{"id": i, "prompt": f"Who is {i}?", "answers": f"Ann Lee {i}"} for i in range(8)]


@pytest.fixture(autouse=True)
def recipe(in_own_folder):
    Path("r.toml").write_text(RECIPE)
    write(Path("qa.jsonl"), QUESTIONS)


def made(*flags, folder="out"):
    return re.findall(r"(\S+) took", run("run", "r.toml", "--out", folder, *flags).stderr)


def test_the_report_has_paired_differences_and_answers():
    report = json.loads(run("run", "r.toml", "--out=out", "--format=jsonl").stdout)
    (comparison,) = report["comparisons"]
    first, second = comparison["columns"]
    assert (first["label"], first["metrics"]["correct"]["value"]) == ("Right", 1)
    assert second["differences"]["correct"]["high"] == -1
    texts = [item["text"] for item in comparison["samples"][0]]
    assert texts == ["Ann Lee 0", "no idea what; $(touch hacked) $0"]
    assert not Path("hacked").exists()


def test_only_what_has_changed_is_made_again():
    assert made("--until=right") == ["right"]
    assert made("--set=with_extra=false") == ["graded-right"]
    assert made() == ["bad", "graded-bad"]
    write(Path("qa.jsonl"), QUESTIONS)
    Path("out").rename("moved")
    assert made("--threads=1", folder="moved") == []
    assert made("--set=wrong=${id}", folder="moved") == ["bad", "graded-bad"]
    assert read(Path("moved/bad.jsonl"))[0]["response"] == "$0"
    assert "hacked" in Path("moved/replaced/1-bad.jsonl").read_text()
    Path("moved/bad.jsonl").unlink()
    assert made("--set=wrong=${id}", folder="moved") == ["bad"]
    write(Path("qa.jsonl"), QUESTIONS[1:])
    assert len(made(folder="moved")) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("about =", "abuot =", 'r.toml:9: the key "abuot" is unknown here; did you mean "about"?'),
        ("map ${file}", "map ${fille}", 'r.toml:10: no setting or stage is named "fille"; did you'),
        ("map ${file}", "map ${bad}", "r.toml:10: this needs the stage bad (r.toml:13)"),
        ("map ${file}", "map gone.jsonl", "r.toml:10: there is no file gone.jsonl"),
        ("qa ${each}", "qa ${each} --jugde x", "r.toml:20: there is no flag --jugde"),
        ("qa ${each}", "qa '${each}", "r.toml:20: a ' is not closed"),
        ("eval qa ${each}", "reward ${each} --set terms.detial.weight=1", "r.toml:20: --set"),
        ("qa ${each}", "qa ${each} -o x", "r.toml:20: this does not write into the run's folder"),
        ('"with_extra"', '"file"', 'r.toml:14: no setting "file" is true or false'),
        ('name = "bad"', 'name = "right"', 'r.toml:13: the name "right" is in use'),
        ('name = "bad"', 'name = "../x"', 'r.toml:13: "../x" cannot be a name'),
        ('["graded"]', '["right"]', "r.toml:24: right is no `assay eval`"),
        ('"qa.jsonl"', '{ about = "questions" }', "r.toml:3: file has no value; give --set file="),
        ('"qa.jsonl"', '"${file}"', "needs itself"),
        ('assay = "eval', 'launch = "no-such-trainer', "there is no program no-such-trainer"),
        ("\n[settings]", "version = 2\n[settings]", "version"),
        ("[[compare]]", "[[compare]", "r.toml:22: this is not valid TOML"),
        ("[[compare]]", "é[[compare]]", "r.toml:22: this is not valid TOML"),
    ],
)
def test_a_fault_is_named_before_any_work(old, new, message):
    Path("r.toml").write_text(RECIPE.replace(old, new, 1))
    assert message in run("run", "r.toml", "--out=out", status=2).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("rule", "message"), [("fiel=x", 'did you mean "file"?'), ("with_extra=1", "true or false")]
)
def test_a_bad_setting_is_refused(rule, message):
    assert message in run("run", "r.toml", "--dry-run", "--set", rule, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_from_windows_works(encoding):
    Path("r.toml").write_text(RECIPE, encoding=encoding, newline="\r\n")
    assert len(run("run", "r.toml", "--dry-run", "--format=jsonl").stdout.splitlines()) == 4


def test_a_setting_that_is_a_member_may_use_other_names():
    recipe = """[settings]
        one = "${here}/qa.jsonl"
        [[stage]]
        name = "all"
        each = ["one"]
        assay = "data sample ${each}"
    """
    Path("r.toml").write_text(recipe)
    assert made() == ["all-one"]
    Path("r.toml").write_text(recipe.replace('"${here}/qa.jsonl"', '["qa.jsonl", "more.jsonl"]'))
    assert "the list one is not one member" in run("run", "r.toml", "--dry-run", status=2).stderr


def test_the_adapter_of_a_merge_is_an_input():
    Path("r.toml").write_text('[[stage]]\nname = "m"\nassay = "train merge ./gone --out ${out}"')
    assert "r.toml:3" in run("run", "r.toml", "--out=out", status=2).stderr
    assert not Path("out").exists()


def test_a_folder_of_the_user_is_left_alone():
    assert "is not empty" in run("run", "r.toml", "--out=.", status=2).stderr


def test_an_empty_stage_names_its_filter():
    emptied = RECIPE.replace("map ${right} --set response=${wrong}", "filter ${right} --where id>9")
    Path("r.toml").write_text(emptied)
    message = (
        'r.toml:15: the stage bad yields no data, since it dropped 8 as "it fails --where id>9"'
    )
    assert message in run("run", "r.toml", "--out=out", status=2).stderr
    assert '"is_finished":false' in Path("out/report.html").read_text()


def test_a_folder_of_format_1_is_reused_and_a_damaged_one_refused():
    fixture = ROOT / "tests/fixtures/recipe-run-v1"
    subprocess.run(["cp", "-r", f"{fixture}/.", "."], check=True)
    assert made() == []
    Path("out/recipe.json").write_text('{"format": "assay-recipe-run", "vers')
    assert "recipe.json is damaged" in run("run", "r.toml", "--out=out", status=2).stderr


def test_an_outside_trainer_is_launched():
    script = "import os, sys; os.mkdir(sys.argv[1]) if os.environ['GO'] == '1' else None"
    Path("r.toml").write_text(f"""
        settings.go = 0
        [[stage]]
        name = "trained"
        launch = ["{sys.executable}", "-c", "{script}", "${{out}}/model"]
        env = {{ GO = "${{go}}" }}
        gives = "model"
        """)
    assert "did not make" in run("run", "r.toml", "--out=out", status=2).stderr
    assert (made("--set=go=1"), made("--set=go=1")) == (["trained"], [])


def stop_once(is_under_way, number, *words):
    process = subprocess.Popen(command(*words), stderr=subprocess.PIPE)
    while not is_under_way():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    process.send_signal(number)
    # The stage shares this pipe, so it has ended too.
    process.communicate()
    assert process.returncode == -number


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_training_resumes_to_the_same_weights(number):
    Path("r.toml").write_text(f"""
        [[stage]]
        name = "lessons"
        assay = "data map qa.jsonl --set completion={{answers}}! --keep prompt,completion"
        [[stage]]
        name = "sft"
        assay = "train sft --model '{TINY}' --data ${{lessons}} --steps 300 --out ${{out}}"
        """)
    metrics = Path("out/sft/metrics.jsonl")
    stop_once(
        lambda: metrics.exists() and metrics.read_text(), number, "run", "r.toml", "--out=out"
    )
    assert "resuming" in run("run", "r.toml", "--out=out").stderr
    made(folder="whole")
    weights = [Path(each, "sft/model/model.safetensors").read_bytes() for each in ("out", "whole")]
    assert weights[0] == weights[1]


def test_sampling_resumes_to_the_same_lines():
    write(Path("p.jsonl"), [{"prompt": f"Who is {i % 50}?"} for i in range(300)])
    words = ["generate", "p.jsonl", "--model", TINY, "-n", "4", "--max-tokens=64", "--resume"]
    part = Path("part.jsonl")
    stop_once(lambda: part.exists() and part.stat().st_size, signal.SIGKILL, *words, "-o", part)
    resumed, whole = run(*words), run(*words)
    assert resumed.stdout == whole.stdout
    assert "300 calls" in whole.stderr
    assert "300 calls" not in resumed.stderr
