"""Each limit on a request in docs/server.md, at its value and just above, with little memory."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.commands import with_little_memory
from support.serving import TEA, HeldModel, call, metric, wait_until


def with_note(text):
    return json.dumps({"records": [TEA]})[:-1] + f', "note": {text}}}'


def of_size(size):
    return with_note("0").ljust(size)


def nested(depth):
    return with_note("[" * (depth - 1) + "]" * (depth - 1))


CASES = {
    "bytes": (of_size, 16_000_000, 413),
    "records": (lambda count: {"records": [TEA] * count}, 10_000, 413),
    "depth": (nested, 200, 400),
    "keys": (lambda count: with_note(json.dumps(dict.fromkeys(range(count), 0))), 2000, 400),
}


@pytest.mark.parametrize("case", CASES)
def test_a_request_is_answered_at_the_limit_and_refused_above(serve, case):
    make, limit, status = CASES[case]
    server = serve()
    with_little_memory(server.pid)
    assert call(server.url, "/v1/check", make(limit)).status == 200
    refusal = call(server.url, "/v1/check", make(limit + 1))
    assert (refusal.status, str(limit) in refusal.content["error"]) == (status, True)


@pytest.mark.parametrize("count, size", [(128, 200), (4, 16_000_000)])
def test_the_queue_fills_with_requests_or_with_bytes(serve, count, size):
    with HeldModel() as model, ThreadPoolExecutor(count) as clients:
        server = serve(*model.flags, verifier="openai:m")
        with_little_memory(server.pid)
        sent = [clients.submit(call, server.url, "/v1/check", of_size(size)) for _ in range(count)]
        wait_until(lambda: metric(server.url, "assay_pairs_asked_total") == count)
        assert call(server.url, "/v1/check", of_size(200)).status == 429
        model.released.set()
        assert [each.result().status for each in sent] == [200] * count
