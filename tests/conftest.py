import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
os.environ.setdefault("ASSAY_PROGRAM", str(ROOT / "build/bin/assay"))
os.environ["PYTHONPATH"] = str(ROOT / "python")
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
for name in ("ASSAY_URL", "ASSAY_API_KEY", "ASSAY_CONFIG"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session", autouse=True)
def own_temporary_folder():
    """So that no test finds a server of the user's."""
    os.environ["TMPDIR"] = tempfile.tempdir = folder = tempfile.mkdtemp()
    yield
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASSAY_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def serve():
    """Starts a server, and gives its process with its `url`."""
    processes = []

    def start(*flags, verifier="lexical"):
        command = [os.environ["ASSAY_PROGRAM"], "serve", "--port=0", f"--verifier={verifier}"]
        process = subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True)
        processes.append(process)
        process.url = process.stdout.readline().strip().rstrip("/")
        assert process.url
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()
