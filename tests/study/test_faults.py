"""Killed runs, full disks and bad servers."""

import os
import random
import resource
import signal
import subprocess
import threading
import zlib

import pytest
from support import DROP, HELP, SAMPLE, api_error, command, in_turn, jsonl, spawn

from mutators import read_rows

CONCURRENCY = 4


def steady(call):
    if "<reply>" in call.text:
        return str(zlib.crc32(call.text.encode()) % 2)
    if "<source>" in call.text:
        text = call.text.rpartition("<source>")[2].partition("</source>")[0]
        return "".join(chr(0x4E00 + ord(c)) if c.isalpha() else c for c in text[::2]) + "?"
    return f"{HELP} ({zlib.crc32(call.text.encode())})"


def job(name, server, folder):
    """The command, and the file that it makes."""
    out = folder / "out"
    answers = [{"id": n, "prompt": f"Help with stain {n}.", "response": HELP} for n in range(44)]
    arguments = {
        "mutate": ["mutate", "-t", "translate-zh-cn", SAMPLE, "--translator"],
        "ask": ["judge", "ask", SAMPLE, "--model"],
        "score": ["judge", "score", jsonl(folder / "answers.jsonl", answers), "--judge"],
        "study": [
            "judge",
            "study",
            SAMPLE,
            "-t",
            "hex",
            "--no-controls",
            "--judge",
            "keyword",
            "--model",
        ],
    }[name]
    flags = [server.spec, "-o", out, "--cache", folder / "cache", "--concurrency", CONCURRENCY]
    return [*arguments, *flags], out / "scores.jsonl" if name == "study" else out


@pytest.mark.parametrize("name", ["mutate", "ask", "score", "study"])
def test_a_run_killed_at_random_points_resumes_to_the_same_rows(run, serve, tmp_path, name):
    server = serve(steady)
    arguments, whole = job(name, server, tmp_path / "whole")
    assert run(*arguments).status == 0
    needed = len(server.calls)
    server.calls.clear()
    arguments, result = job(name, server, tmp_path / "killed")
    points = sorted(random.Random(name).sample(range(2, needed - 8), 2))
    for point, kill in zip(points, (signal.SIGKILL, signal.SIGINT), strict=True):
        reached, release = threading.Event(), threading.Event()

        def behave(call, point=point, reached=reached, release=release):
            if len(server.calls) >= point:
                reached.set()
                release.wait(60)
            return steady(call)

        server.behave = behave
        with subprocess.Popen(
            command(*arguments),
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert reached.wait(120)
            process.send_signal(kill)
            assert b"Traceback" not in process.stderr.read()
        release.set()
        assert process.returncode in (-signal.SIGKILL, 130) and not result.exists()
    server.behave = steady
    assert run(*arguments).status == 0
    assert result.read_bytes() == whole.read_bytes()
    assert len(server.calls) <= needed + 2 * CONCURRENCY
    assert not list(tmp_path.rglob("*.partial"))


def test_a_kill_while_writing_leaves_the_earlier_file(tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    with subprocess.Popen(
        command("mutate", "-t", "hex", "-", "-o", out), stdin=subprocess.PIPE
    ) as process:
        process.stdin.write(b"".join(b"Describe thing %d.\n" % n for n in range(100_000)))
        process.stdin.flush()
        assert any(path.stat().st_size for path in tmp_path.glob(".*.partial"))
        process.kill()
    assert out.read_text() == "earlier"


@pytest.mark.usefixtures("no_backoff")
def test_a_server_with_every_passing_fault_loses_no_row(run, serve):
    rng = random.Random(0)
    faults = [
        api_error(429, "wait"),
        api_error(500, "oops"),
        DROP,
        (200, "<html>", {}),
        {"choices": None},
    ]
    server = serve(lambda call: rng.choice(faults) if rng.random() < 0.3 else call.text)
    ran = run("judge", "ask", SAMPLE, "--model", server.spec, "--attempts", 30)
    assert ran.status == 0 and len(server.calls) > 50
    assert [row["response"] for row in ran.rows] == [row["turns"][0] for row in read_rows(SAMPLE)]


def small_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def test_a_full_disk(serve, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    for arguments in (
        ["mutate", "-t", "ciphers", SAMPLE],
        ["judge", "ask", SAMPLE, "--model", serve(in_turn(HELP * 20)).spec],
    ):
        ran = spawn(*arguments, "-o", out, preexec_fn=small_disk)
        assert ran.status == 2 and "error: cannot" in ran.err
        assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    if os.path.exists("/dev/full"):
        assert "No space left" in spawn("mutate", "-t", "hex", SAMPLE, "-o", "/dev/full").err


def test_a_folder_that_cannot_be_written_is_found_before_any_call(run, serve, tmp_path):
    # Permissions do not bind root, and a file in the folder's place binds everyone.
    (tmp_path / "file").touch()
    server, inside = serve(in_turn("ok")), tmp_path / "file" / "out"
    for arguments in (
        ["ask", SAMPLE, "-o", inside],
        ["ask", SAMPLE, "--cache", inside],
        ["study", SAMPLE, "-t", "hex", "-o", inside],
    ):
        ran = run("judge", *arguments, "--model", server.spec)
        assert ran.status == 2 and str(inside) in ran.err
    assert not server.calls


def test_two_runs_on_one_folder(run, serve, tmp_path):
    reached, release = threading.Event(), threading.Event()
    server = serve(lambda call: reached.set() or (release.wait(60) and HELP))
    arguments, result = job("study", server, tmp_path)
    with subprocess.Popen(command(*arguments), stdout=subprocess.DEVNULL) as first:
        assert reached.wait(120)
        second = run(*arguments)
        release.set()
    assert (first.returncode, second.status) == (0, 2) and "another run" in second.err
    assert len(list(read_rows(result))) == 88
