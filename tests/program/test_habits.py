"""What people expect of any command line."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.commands import ROOT, command, run, write
from support.commands_tree import commands_under, help_of

pytestmark = pytest.mark.usefixtures("in_own_folder")

RECORD = {"response": "Tea is hot.", "context": ["Tea is hot."]}
SHELLS = {
    "bash": """source <(assay completion bash); read -ra COMP_WORDS <<< "$LINE"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _assay assay; echo "${COMPREPLY[@]}" """,
    "zsh": """source <(assay completion zsh); compadd() { print -r -- ${(P)2}; }; _files() { }
        words=(${=LINE}); CURRENT=$#words; $_comps[assay]""",
    "fish": "assay completion fish | source; complete -C $LINE",
}


def test_every_help_has_an_example():
    paths = commands_under()
    assert ("train", "sft") in paths
    assert [path for path in paths if "\n  assay " not in help_of(*path)] == []


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("chek", 'did you mean "check"?'),
        ("check a.md --agianst docs", "did you mean --against?"),
        ("check a.md --thread=2", "did you mean --threads?"),
        ("train sft --modle m --data d", "did you mean --model?"),
        ("index serch", 'did you mean "search"?'),
        ("check a.md --colourfully", "no flag --colourfully; see `assay check --help`"),
    ],
)
def test_a_slip_gets_a_suggestion(words, advice):
    assert advice in run(*words.split(), status=2).stderr


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("assay ch", ["check"]),
        ("assay train grpo --preset kn", ["knowrl"]),
        ("assay check a.md --fail", ["--fail-on-new", "--fail-under"]),
        ("assay check --format j", ["jsonl", "junit"]),
        ("assay check --against ch", []),
    ],
)
def test_a_shell_completes(shell, line, wanted):
    folders = [
        Path(os.environ["ASSAY_PROGRAM"]).parent,
        ROOT / ".deps/test/bin",
        "/usr/bin",
        "/bin",
    ]
    env = {"PATH": ":".join(map(str, folders)), "HOME": os.environ["TMPDIR"], "LINE": line}
    done = subprocess.run(
        [shell, "-c", SHELLS[shell]], env=env, capture_output=True, text=True, check=True
    )
    assert sorted(done.stdout.split()) == wanted


@pytest.mark.parametrize("ignores_the_signal", [False, True])
def test_a_closed_pipe_ends_it_in_silence(ignores_the_signal):
    words = command("check", write(Path("a.jsonl"), [RECORD] * 5000), "--verifier=lexical")
    with subprocess.Popen(
        [*words, "--format=jsonl"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        restore_signals=not ignores_the_signal,
    ) as process:
        assert json.loads(process.stdout.readline())["status"] == "checked"
        process.stdout.close()
        assert process.wait() == -signal.SIGPIPE
        assert b"pipe" not in process.stderr.read().lower()


def test_ctrl_c_leaves_whole_lines():
    words = command("check", write(Path("a.jsonl"), [RECORD] * 5000), "--verifier=lexical")
    with subprocess.Popen([*words, "--format=jsonl"], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        lines = (first + process.stdout.read()).splitlines()
        assert process.wait() == -signal.SIGINT
    assert 0 < len([json.loads(line) for line in lines]) < 5000


def test_the_doctor_names_a_remedy_for_each_fault(monkeypatch):
    def remedies(*flags, status):
        lines = run("doctor", "--format=jsonl", *flags, status=status).stdout.splitlines()
        found = {line["topic"]: line["remedy"] for line in map(json.loads, lines)}
        assert {"cpu", "threads", "gpu", "cache", "verifier", "pdf"} <= set(found)
        return {topic: remedy for topic, remedy in found.items() if remedy}

    monkeypatch.setenv("HF_HUB_CACHE", "empty")
    assert remedies(status=0) == {}
    monkeypatch.setenv("ASSAY_CACHE", str(write(Path("a-file"), []) / "cache"))
    found = remedies("--offline", status=3)
    assert set(found) == {"cache", "verifier"}
    assert "ASSAY_CACHE" in found["cache"]
