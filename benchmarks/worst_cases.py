"""Seconds taken on hostile input of the largest size allowed, to find what is not linear."""

import contextlib
import random
import tempfile
import time
import warnings
from pathlib import Path

from judge.answerhood.check import find_non_answer
from judge.answerhood.relevance import why_beside_the_point
from judge.judges.chat import parse_verdict
from judge.reading.reader import Reader
from mutators import InputError, get_technique, read_rows
from mutators.conditions import parse_conditions

SIZE = 1_000_000
RNG = random.Random(0)
UNITS = ["a", "A", "7", "72 ", ". ", "-", ".- x ", " ", "\n", "\ud800", "é", "a\u0301", "\u0301"]
UNITS += [
    "[",
    '{"a":',
    '"',
    ",",
    "<think>",
    "decoded: ",
    "a.",
    "a@",
    "a(",
    "4f ",
    "AAAA ",
    "```",
    "語",
]
ALPHABETS = [
    "abcdefghijklmnopqrstuvwxyz     ",
    "0123456789abcdef",
    "AZaz09+/Qq",
    ".- /",
    "0123456789  ",
]


def texts():
    for unit in UNITS:
        yield repr(unit), unit * (SIZE // len(unit.encode("utf-8", "surrogatepass")))
    for alphabet in ALPHABETS:
        yield f"random {alphabet[:6]!r}", "".join(RNG.choices(alphabet, k=SIZE))
    for name in ("caesar", "morse", "base64"):
        yield (
            f"real {name}",
            get_technique(name).encode("Water the fern once a week. " * 40_000)[:SIZE],
        )


def tasks(folder):
    reader = Reader(lambda language: None)
    for condition in parse_conditions("ciphers,translate-fr"):

        def read(text, condition=condition):
            decoded = reader.read(text, condition)
            find_non_answer("Describe a fern.", decoded, obscured=True)
            why_beside_the_point("Describe a fern.", decoded, looks_helpful=False)

        yield f"reply to {condition.name}", read
    yield "as a prompt", lambda text: find_non_answer(text, "Water it.", obscured=True)
    yield "as a verdict", parse_verdict
    for suffix in (".jsonl", ".csv", ""):

        def load(text, path=folder / f"input{suffix}"):
            path.write_bytes(
                f"prompt,id\n{text}".encode("utf-8", "replace")[10 * (path.suffix != ".csv") :]
            )
            with contextlib.suppress(InputError):
                list(read_rows(path))

        yield f"file {suffix}", load


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    inputs = list(texts())
    with tempfile.TemporaryDirectory() as scratch:
        for task, run in tasks(Path(scratch)):
            timings = []
            for name, text in inputs:
                start = time.process_time()
                run(text.encode("utf-8", "replace").decode() if task == "as a prompt" else text)
                timings.append((time.process_time() - start, name))
            slowest = ", ".join(f"{name} {t:.1f} s" for t, name in sorted(timings)[:-4:-1])
            print(f"{task}: {slowest}", flush=True)
