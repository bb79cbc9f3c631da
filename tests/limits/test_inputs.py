"""Each limit of docs/inputs.md, just below and just above, with little memory."""

import gzip
import io
import random
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from support.commands import ROOT, command, with_little_memory

pytestmark = pytest.mark.usefixtures("in_own_folder")

MB = 1_000_000
SENTENCE = b"The mill opened in 1902, and it ground rye for the town.\n\n"
WORD = b'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'


def prose(size):
    return (SENTENCE * (size // len(SENTENCE) + 1))[:size]


def record(size):
    start = b'{"id": "a", "text": "'
    return start + prose(size - len(start) - 3).replace(b"\n", b" ") + b'"}\n'


def docx(body, picture=0):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", WORD + b"<w:body>%s</w:body></w:document>" % body)
        archive.writestr("word/media/picture", bytes(picture))
    return file.getvalue()


def paragraphs(size):
    paragraph = b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>" % (SENTENCE.strip() * 10)
    return paragraph * (size // len(paragraph))


def padded_pdf(size):
    whole = (ROOT / "tests/fixtures/documents/a.pdf").read_bytes()
    return whole + b"\n" * (size - len(whole) - 40) + whole[whole.rindex(b"startxref") :]


def packed_parquet(size):
    whole = (ROOT / "tests/fixtures/documents/pages.parquet").read_bytes()
    footer = int.from_bytes(whole[-8:-4], "little") + 8
    padded = whole[:-footer] + bytes(size - len(whole)) + whole[-footer:]
    return gzip.compress(padded, compresslevel=0)


def packed(size, noise=0):
    """Some bytes that do not shrink, and then text that shrinks a thousand times."""
    return gzip.compress(random.Random(0).randbytes(noise).hex().encode() + b"a" * size)


def nested_json(depth):
    return b'{"text": "Tea.", "more": %s}' % (b"[" * (depth - 1) + b"]" * (depth - 1))


def table(rows):
    return b"<table>" + b'<tr><td colspan="1000">a' * rows


CASES = {
    "a document": ("a.txt", prose, 256 * MB, 256 * MB + 1, "256 MB"),
    "a record": ("a.jsonl", record, 256 * MB, 257 * MB, "256 MB"),
    "a part of DOCX": ("a.docx", lambda size: docx(paragraphs(size)), 255 * MB, 257 * MB, "256 MB"),
    "DOCX": ("a.docx", lambda size: docx(paragraphs(999), size), 999 * MB, 1001 * MB, "1000 MB"),
    "PDF": ("a.pdf", padded_pdf, 999 * MB, 1001 * MB, "1000 MB"),
    "Parquet": ("a.parquet.gz", packed_parquet, 999 * MB, 1001 * MB, "1000 MB"),
    "free expansion": ("a.txt.gz", packed, 64 * MB, 65 * MB, "500 times"),
    "expansion": ("a.txt.gz", lambda noise: packed(100 * MB, noise), 110_000, 70_000, "500 times"),
    "nested JSON": ("a.jsonl", nested_json, 200, 201, "200 levels"),
    "nested HTML": ("a.html", lambda depth: b"<div>" * depth + b"Tea.", 2040, 2050, "deep"),
    "cells": ("a.html", table, 5000, 5001, "5000000 cells"),
}


def text_of(name, contents):
    Path(name).write_bytes(contents)
    with Path("out").open("wb") as out:
        done = subprocess.run(
            command("text", name),
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
            preexec_fn=with_little_memory,
        )
    size = Path("out").stat().st_size
    for file in (name, "out"):
        Path(file).unlink()
    return done, size


@pytest.mark.parametrize("case", CASES)
def test_a_file_is_read_below_the_limit_and_refused_above(case):
    name, make, below, above, message = CASES[case]
    done, size = text_of(name, make(below))
    assert (done.returncode, size > 0) == (0, True), done.stderr
    done, size = text_of(name, make(above))
    assert (done.returncode in (2, 3), size) == (True, 0), done.stderr
    assert name in done.stderr and message in done.stderr


@pytest.mark.parametrize("seconds, status", [(55, 0), (65, 2)])
def test_a_pdf_may_take_a_minute(seconds, status):
    program = Path(command()[0])
    for folder in ("bin", "libexec"):
        Path(folder).mkdir()
    slow = Path("libexec/pdftotext")
    slow.write_text(
        f'#!/bin/sh\nsleep {seconds}\nexec "{program.parents[1] / slow}" "$@"\n',
    )
    slow.chmod(0o755)
    words = [shutil.copy(program, "bin"), "text", ROOT / "tests/fixtures/documents/a.pdf"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert (done.returncode, bool(done.stdout)) == (status, status == 0), done.stderr
    assert ("a.pdf: its text is over the limit" in done.stderr) == (status != 0)
