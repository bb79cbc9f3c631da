"""Eight responses of 30 sentences, against model and search servers that only wait."""

import argparse
import json
import random
import threading
import time
from collections import defaultdict
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qs, urlsplit

from bench.common import Row, conclude, parse_flags, timed
from bench.programs import as_lines, run

RESPONSES = 8
SENTENCES = 30
SLOTS = 32
# Seconds, drawn evenly from these ranges, and the same whenever a request comes again.
DELAYS = {"extract": (0.08, 0.40), "search": (0.04, 0.24), "verify": (0.04, 0.28)}


def completion(text: str, support: float = 0) -> Row:
    rivals = [
        {"token": "true", "logprob": -0.01 - 3 * (1 - support)},
        {"token": "false", "logprob": -0.01 - 3 * support},
    ]
    tokens = [{"token": text, "logprob": -0.1, "top_logprobs": rivals}]
    return {
        "choices": [
            {"message": {"content": text}, "finish_reason": "stop", "logprobs": {"content": tokens}}
        ]
    }


def answer(stage: str, subject: str) -> Row:
    draw = random.Random(stage + subject)
    if stage == "extract":
        parts = ("roof", "wheel", "gate")[: draw.randint(1, 3)]
        return completion("\n".join(f"- The {part} of {subject}" for part in parts))
    if stage == "search":
        texts = [subject] + [
            f"Harbour {draw.random():.6f} has a lighthouse and a ferry." for _ in range(9)
        ]
        return {
            "results": [
                {"url": f"https://example.org/{i}", "title": "", "content": text}
                for i, text in enumerate(texts)
            ]
        }
    support = draw.random()
    return completion("true" if support > 0.5 else "false", support)


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, slots: threading.Semaphore) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.slots = slots
        self.delays: list[tuple[str, float]] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        self.serve("search", parse_qs(urlsplit(self.path).query)["q"][0])

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name, _, value = request["messages"][-1]["content"].splitlines()[-1].partition(": ")
        self.serve("extract" if name == "Sentence" else "verify", json.loads(value))

    def serve(self, stage: str, subject: str) -> None:
        delay = random.Random(subject + stage).uniform(*DELAYS[stage])
        self.server.delays.append((stage, delay))
        with self.server.slots:
            time.sleep(delay)
        body = json.dumps(answer(stage, subject)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def score(
    flags: argparse.Namespace, feed: str, slots: int
) -> tuple[float, list[Row], dict[str, list[float]]]:
    """With one slot the two servers share it, so that there is one call at a time in all."""
    first = threading.Semaphore(slots)
    with (
        Server(first) as model,
        Server(first if slots == 1 else threading.Semaphore(slots)) as search,
    ):
        options = [
            *("--extractor", "openai:bench", "--verifier", "openai:bench", "--base-url", model.url),
            *("--web", "searxng", "--web-url", search.url, "--web-rate", "10000"),
            *("--concurrency", str(slots), "--web-concurrency", str(slots)),
        ]
        seconds, results = timed(partial(run, flags, "check", "-", *options, feed=feed))
    delays = defaultdict(list)
    for stage, delay in model.delays + search.delays:
        delays[stage].append(delay)
    return seconds, results, delays


def main() -> None:
    flags = parse_flags(__doc__)
    responses = [
        " ".join(
            f"Mill {100 * number + i} was built in {1700 + 7 * i + number}."
            for i in range(SENTENCES)
        )
        for number in range(RESPONSES)
    ]
    feed = as_lines([{"prompt": "Which mills are there?", "response": text} for text in responses])
    score(flags, json.dumps({"response": "Mill 0 is old."}), SLOTS)  # reads the program from disk
    seconds, results, delays = score(flags, feed, SLOTS)
    # No schedule can beat the busier server with every slot always full.
    ideal = max(sum(delays["extract"] + delays["verify"]), sum(delays["search"])) / SLOTS
    calls = {stage: len(values) for stage, values in delays.items()}
    print(f"{calls} calls in {seconds:.2f} s; the ideal is {ideal:.2f} s", flush=True)
    serial_seconds, serial_results, _ = score(flags, feed, 1)
    if results != serial_results:
        raise SystemExit("the two runs gave different results")
    conclude(
        {"serial": serial_seconds / seconds},
        times_the_ideal=round(seconds / ideal, 2),
        seconds={
            "assay": round(seconds, 2),
            "ideal": round(ideal, 2),
            "serial": round(serial_seconds, 1),
        },
        calls=calls,
    )


if __name__ == "__main__":
    main()
