"""The commands that the README and the pages show, on small files and a tiny language model."""

import csv
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support.commands import ROOT, TINY, command, read, run, tiny_with_long_window, write
from support.commands_tree import flags_of

pytestmark = pytest.mark.usefixtures("in_own_folder")

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CURIE = "Marie Curie was a chemist. She was born in Warsaw in 1867."
CHECKER = ROOT / "tests/fixtures/models/bert"
STAND_INS = {
    r"HuggingFaceTB/SmolLM2-135M-Instruct|(?<=--model )M\b": TINY,
    r"(?<=--variants )M\b": "long-window",
    r"(?<=--verifier )M\b|(?<==)MODEL\b": CHECKER,
    r"--out runs/knowrl --set data=FOLDER": "--dry-run",  # tests/recipes runs it
    r"--out mine ": "--dry-run ",  # likewise
    r"mine/adapted/model --calibration \S+": CHECKER,
    r"--host 0\.0\.0\.0": "",
    r" > \S+|ID…|[\[\]]": "",
}


def commands_in(page):
    for block in re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        text = block.replace("\\\n", "")
        if named := re.search(r"^M=(\S+)", text, re.MULTILINE):
            text = text.replace("$M", named[1])
        for pattern, value in STAND_INS.items():
            text = re.sub(pattern, str(value), text)
        for line in re.findall(r"^(?:\w+=\S+ )*assay (.*)", text, re.MULTILINE):
            yield shlex.split(line, comments=True)


def write_files():
    question = {"prompt": "Who was Marie Curie?", "answers": ["a chemist"]}
    answer = question | {"response": "Marie Curie was a chemist.", "context": [CURIE]}
    write(Path("answers.jsonl"), [answer])
    write(Path("bios.jsonl"), [answer])
    write(Path("rollouts.jsonl"), [answer | {"reference": "A chemist."}])
    write(Path("prompts.jsonl"), [question | {"reference": "A chemist."}])
    write(Path("questions.jsonl"), [question])
    write(Path("chats.jsonl"), [{"prompt": "Who?", "completion": "A chemist."}])
    years = [(1867, "supported"), *((1900 + i, "contradicted") for i in range(4))] * 10
    claims = [
        {"claim": f"Curie was born in {year}.", "evidence": [f"{CURIE} Page {i}."], "label": label}
        for i, (year, label) in enumerate(years)
    ]
    write(Path("labelled.jsonl"), claims)
    with Path("questions.csv").open("w") as table:
        csv.writer(table).writerows([["prompt", "answer"], ["Who was Curie?", "a chemist"]])
    shutil.copy(ROOT / "examples/ci/answers.csv", ".")
    shutil.copy(next(ROOT.glob("tests/fixtures/documents/*.docx")), "draft.docx")
    for folder in ("docs/old", "reports", "enwiki"):
        Path(folder).mkdir(parents=True)
        Path(folder, "TITLE.md").write_text(CURIE)
    subprocess.run(["gzip", write(Path("corpus.jsonl"), [{"text": CURIE}])], check=True)
    for folder in ("base", "tuned"):
        shutil.copytree(TINY, folder)
    tiny_with_long_window(Path("long-window"))
    Path("recipes").symlink_to(ROOT / "recipes")


def try_command(words):
    line = " ".join(words)
    if "…" in line:  # a synopsis
        assert {word for word in words if word.startswith("-")} <= set(flags_of(words[0]))
    elif "openai:" in line or "--web" in line:  # other tests have these services
        assert "--offline" in run(*words, "--offline", status=2).stderr
    elif words[0] == "serve":
        with subprocess.Popen(command(*words, "--port=0"), stdout=subprocess.PIPE) as server:
            address = server.stdout.readline()
            server.terminate()
        assert address.startswith(b"http://")
        assert server.returncode == 0
    elif words[:2] == ["data", "pairs"]:  # a tiny model writes no think blocks
        assert "no row is left" in run(*words, status=2).stderr
    elif words[:2] == ["check", "samples.jsonl"]:  # some of its babble passes for another language
        assert "8 records" in run(*words, status=(0, 3)).stdout
    else:
        run(*words)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands_in(page))], ids=lambda p: p.name
)
def test_the_commands_of_a_page_work(page):
    write_files()
    text = page.read_text()
    if "--out tuned" in text:
        shutil.rmtree("tuned")
    if "index add wiki.index" not in text:
        run("index", "add", "wiki.index", "enwiki")
    for words in commands_in(page):
        try_command(words)


def test_the_readme_shows_real_output(monkeypatch):
    monkeypatch.chdir(ROOT)
    first, *shown = re.search(r"```console\n(.*?)\n  …", PAGES[0].read_text(), re.DOTALL)[1].split(
        "\n"
    )
    # The last digit of a probability differs between CPUs.
    without_figures = re.compile(r"\b[01]\.\d\d\b").sub
    printed = without_figures("", run(*first.split()[2:]).stdout)
    assert [line for line in shown if without_figures("", line) not in printed] == []


def test_the_example_gate_passes_and_can_fail():
    shutil.copy(ROOT / "examples/ci/answers.csv", ".")
    workflow = (ROOT / "examples/ci/rag-gate.yml").read_text()
    gate, report = (line.split() for line in re.findall(r"run: assay (.*)", workflow))
    run(*gate)
    run(*report)
    assert "five years" in Path("report.html").read_text()
    assert len(read(Path("results.jsonl"))) == 5
    Path("answers.csv").write_text(Path("answers.csv").read_text().replace("9 am on", "7 am on"))
    run(*gate, status=1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles
            ], link
