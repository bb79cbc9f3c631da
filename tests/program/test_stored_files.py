"""A full disk and a damaged file, for what assay stores. Kills are tested with each command."""

import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from support.commands import ROOT, TINY, command, read, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")

FIXTURES = ROOT / "tests/fixtures"
CHECKER = FIXTURES / "checkers/MiniCheck-DeBERTa-v3-Large"
CLAIMS = [
    {
        "claim": f"The mill opened in {1900 + number}.",
        "evidence": f"The {'mill opened' if number % 2 else 'inn shut'} in {1900 + number}.",
        "label": number % 2 == 1,
    }
    for number in range(80)
]
LESSONS = [{"prompt": f"Tea {number}?", "completion": "Hot."} for number in range(8)]
DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
}


def with_room_for(size, *words):
    """No file can grow past `size` bytes."""
    return subprocess.run(
        command(*words),
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


def damage(path, kind):
    path.write_bytes(DAMAGES[kind](path.read_bytes()))


def items_of(done):
    """Without the last line, which may hold a speed."""
    return done.stdout.splitlines()[:-1]


def assert_says_disk_is_full(done):
    assert done.returncode == 2, done.stderr
    assert "free space" in done.stderr
    assert list(Path().rglob("*.partial")) == []


@pytest.fixture(autouse=True)
def inputs(in_own_folder):
    write(Path("claims.jsonl"), CLAIMS)
    write(Path("lessons.jsonl"), LESSONS)


@pytest.mark.parametrize(
    "words",
    [
        "calibrate claims.jsonl --verifier lexical -o kept",
        "eval verifier claims.jsonl --verifier lexical --no-cache -o kept",
        "data filter claims.jsonl --unique -o kept",
    ],
)
def test_a_full_disk_leaves_the_earlier_output(words):
    Path("kept").write_text("earlier")
    assert_says_disk_is_full(with_room_for(20, *words.split()))
    assert Path("kept").read_text() == "earlier"


@pytest.mark.parametrize("name", ["out.jsonl", "out.html", "out.csv"])
def test_results_that_do_not_fit_are_an_error(name):
    done = with_room_for(500, "check", "claims.jsonl", "--verifier=lexical", "-o", name)
    assert_says_disk_is_full(done)
    assert name in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["eval", "verifier", "claims.jsonl", "--verifier", CHECKER],
        ["generate", "lessons.jsonl", "--model", TINY, "--max-tokens=4", "--resume"],
    ],
)
def test_caches_that_do_not_fit_change_no_result(words):
    done = with_room_for(20, *words, "--format=jsonl")
    assert done.returncode == 0, done.stderr
    assert "ASSAY_CACHE" in done.stderr
    assert items_of(done) == items_of(run(*words, "--format=jsonl")) != []


@pytest.mark.parametrize("room", [20, 4000, 40_000])
def test_training_goes_on_once_there_is_room(room):
    words = ["train", "sft", "--model", TINY, "--data=lessons.jsonl", "--steps=3", "--save-every=1"]
    assert_says_disk_is_full(with_room_for(room, *words, "--out=stopped"))
    for folder in ("stopped", "whole"):
        run(*words, "--out", folder)
    weights = "model/model.safetensors"
    assert Path("stopped", weights).read_bytes() == Path("whole", weights).read_bytes()
    assert [line["step"] for line in read(Path("stopped/metrics.jsonl"))] == [1, 2, 3]


@pytest.mark.parametrize("room", [20, 4000])
def test_a_recipe_goes_on_once_there_is_room(room):
    Path("r.toml").write_text('[[stage]]\nname = "all"\nassay = "data sample claims.jsonl"')
    assert_says_disk_is_full(with_room_for(room, "run", "r.toml", "--out=out"))
    run("run", "r.toml", "--out=out")
    assert len(read(Path("out/all.jsonl"))) == len(CLAIMS)


@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_index_is_named_or_answers_as_before(kind):
    write(Path("corpus.jsonl"), [{"text": claim["evidence"]} for claim in CLAIMS])
    run("index", "add", "whole", "corpus.jsonl")
    search = ["index", "search", "copy", "mill 1903", "--format=jsonl"]
    shutil.copytree("whole", "copy")
    wanted = run(*search).stdout
    refusals = 0
    for file in sorted(path for path in Path("whole").rglob("*") if path.is_file()):
        shutil.rmtree("copy")
        shutil.copytree("whole", "copy")
        damage("copy" / file.relative_to("whole"), kind)
        done = run(*search, status=(0, 2))
        refusals += done.returncode == 2
        assert "copy" in done.stderr if done.returncode else done.stdout == wanted, file
    assert refusals >= 4


@pytest.mark.parametrize("kind", DAMAGES)
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("calibration-v1.json", "check claims.jsonl --verifier lexical --calibration"),
        ("evaluation-v1.jsonl", "eval verifier claims.jsonl --verifier lexical --baseline"),
    ],
)
def test_a_damaged_file_is_named(name, words, kind):
    damage(Path(shutil.copy(FIXTURES / name, ".")), kind)
    assert name in run(*words.split(), name, status=2).stderr


@pytest.mark.parametrize("kind", DAMAGES)
def test_damaged_caches_change_no_result(kind):
    words = ["eval", "verifier", "claims.jsonl", "--verifier", CHECKER, "--format=jsonl"]
    wanted = items_of(run(*words))
    files = [path for path in Path("cache").rglob("*") if path.is_file()]
    assert files
    for file in files:
        damage(file, kind)
    assert items_of(run(*words)) == wanted != []


def test_a_stop_text_that_names_a_folder_does_not_prevent_resuming():
    words = ["generate", "lessons.jsonl", "--model", TINY, "--max-tokens=4", "--stop=.", "--resume"]
    run(*words, "-o", "/dev/full", status=2)
    Path("new.txt").touch()
    assert ": 0 calls" in run(*words, "-o", "out.jsonl").stderr


def test_it_starts_after_a_full_disk_left_openmp_an_empty_file():
    script = ': > "/dev/shm/__KMP_REGISTERED_LIB_$$_$UID"; exec "$@"'
    words = command("check", "claims.jsonl", "--verifier=lexical")
    subprocess.run(["bash", "-c", script, "bash", *words], check=True)
