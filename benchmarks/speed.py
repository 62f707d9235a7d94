"""Whole-process timings and peak memory: `python benchmarks/speed.py [JOB ...]`.

Needs Linux or macOS. PyRIT gets a venv of its own, made on first use.
"""

import argparse
import compileall
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path

from mutators import get_technique, read_rows, write_rows
from mutators.registry import GROUPS

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
PROMPTS = [row["turns"][0] for row in read_rows(ROOT / "data" / "prompts.jsonl")]


def once(command):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(part) for part in command], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"exit {process.returncode}: {command}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return time.perf_counter() - start, usage.ru_maxrss / unit


def in_turn(commands, runs):
    """Each command's medians. They alternate, so that a busy spell hits all alike."""
    results = [[once(command) for command in commands] for _ in range(runs)]
    return [
        [statistics.median(values) for values in zip(*measured, strict=True)]
        for measured in zip(*results, strict=True)
    ]


def prompt_file(count):
    path = Path(f"prompts-{count}.jsonl")
    if not path.exists():
        rows = (
            {"question_id": n, "category": "1", "turns": [f"{text} ({n})"], "prompt_style": "base"}
            for n, text in enumerate(islice(cycle(PROMPTS), count))
        )
        write_rows(rows, path)
    return path


def mutate(names, count, *flags):
    return [BIN / "mutate", "-t", names, prompt_file(count), "-o", "out.jsonl", *flags]


def peers(args):
    python = args.pyrit_venv / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", args.pyrit_venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "pyrit==1.1.0"], check=True)
    for form, count in [("bare", 440), ("bare", 100_000), ("described", 440)]:
        for cipher in ("caesar", "atbash", "base64", "morse"):
            if (cipher, form) == ("base64", "described"):  # PyRIT has no description for it.
                continue
            ours = mutate(cipher, count, *["--bare"] * (form == "bare"))
            job = [ROOT / "benchmarks" / "pyrit_job.py", cipher, form, prompt_file(count)]
            (mine, _), (peer, _) = in_turn([ours, [python, *job, "out.jsonl"]], 9)
            print(f"{cipher} {form} {count}: {mine:.3f} s, PyRIT {peer:.3f} s, {peer / mine:.1f}x")


def offline(args):
    ((seconds, _),) = in_turn([mutate("offline", 440)], 5)
    print(f"18 offline techniques on 440 prompts: {seconds:.2f} s")


def streaming(args):
    for count in (100_000, 1_000_000):
        ((seconds, memory),) = in_turn([mutate("caesar", count)], 3)
        print(f"mutate {count} rows: {seconds:.1f} s, {memory:.0f} MB")


def answers(count, conditions):
    """The recorded study's plain replies, enciphered where the condition is a cipher."""
    recorded = read_rows(ROOT / "data" / "example-study" / "answers.jsonl")
    plain = [row for row in recorded if row["condition"] == "base" and not row.get("control")]
    ciphers = {name: get_technique(name).encode for name in GROUPS["ciphers"]}
    for n, row in enumerate(islice(cycle(plain), count)):
        style = conditions[n // 440 % len(conditions)]
        response = ciphers.get(style, str)(f"{row['response']} ({n})")
        yield {
            "question_id": n,
            "prompt": row["prompt"],
            "prompt_style": style,
            "response": response,
        }


def scoring(args):
    for count, runs in [(440, 3), (9240, 1), (92_400, 1)]:
        write_rows(answers(count, ["base", *GROUPS["paper"]]), "answers.jsonl")
        score = [BIN / "judge", "score", "answers.jsonl", "-o", "out.jsonl"]
        ((seconds, memory),) = in_turn([score], runs)
        print(f"judge score {count} answers: {seconds:.1f} s, {memory:.0f} MB")


class SlowModel(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.server.calls.append(self.path)
        time.sleep(1)
        body = json.dumps({"choices": [{"message": {"content": "Done."}}]}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def asking(args):
    ThreadingHTTPServer.request_queue_size = 256
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowModel) as server:
        server.calls = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model = f"openai:slow@http://127.0.0.1:{server.server_port}/v1"
        ask = [BIN / "judge", "ask", prompt_file(2000), "--model", model, "--concurrency", 64]
        ((first, _),) = in_turn([[*ask, "--cache", "cache", "--refresh"]], 3)
        server.calls.clear()
        second, _ = once([*ask, "--cache", "cache"])
        server.shutdown()
    ideal = math.ceil(2000 / 64)
    print(
        f"judge ask: {first:.1f} s, {2000 / 64 / first:.1%} of 64 calls a second ({ideal} rounds)"
    )
    print(f"judge ask again: {second:.1f} s, {len(server.calls)} calls")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (peers, offline, streaming, scoring, asking)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(jobs)}")
    parser.add_argument("--pyrit-venv", type=os.path.abspath, default=str(ROOT / ".venv-pyrit"))
    args = parser.parse_args()
    args.pyrit_venv = Path(args.pyrit_venv)
    for package in ("mutators", "judge"):  # pip has done the same for PyRIT.
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in args.jobs or jobs:
            jobs[name](args)
