import sqlite3
import subprocess
import threading

import pytest
from support import SAMPLE, command

from mutators import BackendError, Backends
from mutators.backends import Request
from mutators.backends.chat import user
from mutators.backends.workers import ordered_map

REQUEST = Request([user("hi")])


def counting(serve):
    server = serve(lambda call: f"reply {len(server.calls)}")
    return server


def test_all_that_affects_the_reply_is_in_the_key(serve):
    first, second = counting(serve), counting(serve)
    changes = {"temperature": 1, "max_tokens": 5, "seed": 1, "sample": 1, "attempt": 1}
    changes["messages"] = [user("ho")]
    for _ in range(2):
        with Backends() as backends:
            for spec in (first.spec, second.spec, f"openai:other@{first.url}"):
                backends.chat(spec).complete(REQUEST)
            for field, value in changes.items():
                backends.chat(first.spec).complete(REQUEST._replace(**{field: value}))
    assert len(first.calls) + len(second.calls) == 9
    assert backends.calls.summary().startswith("calls: 0 made, 9 cached, 0 failed")


def test_refresh_replaces_and_equal_requests_are_made_once(serve):
    server = counting(serve)
    for refresh, expected in [(False, "reply 1"), (True, "reply 2"), (False, "reply 2")]:
        with Backends(refresh=refresh) as backends:
            replies = backends.map(backends.chat(server.spec).complete, [REQUEST] * 20)
            assert {reply.text for reply in replies} == {expected}


def test_two_processes_share_a_cache_and_agree(serve, tmp_path):
    server = counting(serve)
    ask = command("judge", "ask", SAMPLE, "--model", server.spec, "--cache", tmp_path)
    processes = [subprocess.Popen(ask, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert outputs[0] == outputs[1] and outputs[0].count(b"\n") == 44


def test_a_corrupt_or_newer_cache_is_named_and_left_alone(serve, tmp_path):
    server, path = counting(serve), tmp_path / "calls.sqlite"
    path.write_bytes(b"not a database" * 100)
    with Backends(cache=tmp_path) as backends, pytest.raises(BackendError, match="is corrupt"):
        backends.chat(server.spec).complete(REQUEST)
    assert path.read_bytes() == b"not a database" * 100
    path.unlink()
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    with Backends(cache=tmp_path) as backends, pytest.raises(BackendError, match="newer"):
        backends.chat(server.spec).complete(REQUEST)
    assert not server.calls


def test_concurrency_is_used_bounded_and_keeps_the_order():
    barrier, threads = threading.Barrier(4, timeout=30), set()

    def work(number):
        threads.add(threading.get_ident())
        barrier.wait()
        return number

    assert list(ordered_map(work, range(400), 4)) == list(range(400))
    assert len(threads) == 4


def test_a_dry_run_counts_and_creates_nothing(run, serve, tmp_path):
    server = counting(serve)
    flags = ["--rewriter", server.spec, "--cache", tmp_path / "cache", "-o", tmp_path / "out"]
    ran = run("mutate", "-t", "slang,role_play", "--variant", "llm", SAMPLE, "--dry-run", *flags)
    assert ran.status == 0 and "88 calls to make" in ran.err and "banana bread" in ran.err
    assert not server.calls and not list(tmp_path.iterdir())
