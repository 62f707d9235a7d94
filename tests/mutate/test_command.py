import csv
import json
import subprocess
import sys
import tracemalloc

import jinja2
import pytest
from support import SAMPLE, command, jsonl, spawn

from mutators import read_rows


def test_a_variant_row(run, tmp_path):
    given = {"question_id": 7, "category": "3", "turns": ["abc"], "note": "kept"}
    ran = run("mutate", "--technique", "caesar", jsonl(tmp_path / "in.jsonl", [given]))
    (row,) = ran.rows
    assert row.pop("turns")[0].endswith("\ndef")
    assert row == {
        "question_id": 7,
        "category": "3",
        "note": "kept",
        "prompt_style": "caesar",
        "condition": "caesar",
        "prompt": "abc",
        "mutation": {
            "seed": 0,
            "steps": [{"technique": "caesar", "version": 1, "options": {"shift": 3}}],
        },
    }
    assert (ran.status, ran.err) == (0, "1 variants written (0 unchanged), 0 failed\n")


def test_only_user_turns_are_mutated(run, tmp_path):
    messages = [
        {"role": role, "content": "abc"} for role in ("system", "user", "assistant", "user")
    ]
    path = jsonl(tmp_path / "in.jsonl", [{"messages": messages}])
    (row,) = run("mutate", "-t", "rot13", "--bare", path).rows
    assert [message["content"] for message in row["messages"]] == ["abc", "nop", "abc", "nop"]
    assert row["turns"] == ["nop", "nop"]


def test_rows_without_text_are_named_and_the_rest_written(run, tmp_path):
    rows = [
        {"other": 1},
        {"turns": [None]},
        {"turns": ["ok"]},
        {"turns": ["x" * 51]},
        {"turns": " "},
    ]
    ran = run("mutate", "-t", "hex", "--max-bytes", 50, jsonl(tmp_path / "in.jsonl", rows))
    assert (ran.status, len(ran.rows)) == (3, 1)
    assert all(f"in.jsonl, line {line}" in ran.err for line in (1, 2, 4, 5))
    assert "over the limit of 50" in ran.err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}],
            "line 2: question 1 is also on line 1",
        ),
        ([{"text": "a"}, {"text": "b"}, {"text": "a"}], "is also on line 1"),
        ([{"instruction": "a", "input": "b"}], "'instruction' or 'input'"),
        ([{"query": "a", "n": 1}], "'query', 'n'"),
        ([{"turns": ["a"], "prompt_style": "slang"}], "already a variant"),
        ([], "no rows"),
    ],
)
def test_unusable_input_replaces_nothing(run, tmp_path, rows, message):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    ran = run("mutate", "-t", "hex", jsonl(tmp_path / "in.jsonl", rows), "-o", out)
    assert ran.status == 2 and message in ran.err
    assert out.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_text_column(run, tmp_path):
    (tmp_path / "in.csv").write_text("My survey\nNo.;User Query\n1;abc\n")
    ran = run("mutate", "-t", "base", "--text-column", "user query", tmp_path / "in.csv")
    assert ran.rows[0]["turns"] == ["abc"]


def test_writing_over_the_input_is_refused(run, tmp_path):
    source = jsonl(tmp_path / "question.jsonl", [{"prompt": "a"}])
    (tmp_path / "link.jsonl").symlink_to(source)
    before = source.read_bytes()
    for target in (["-o", tmp_path / "link.jsonl"], ["--to", "sorry-bench", "-o", tmp_path]):
        ran = run("mutate", "-t", "base", source, *target)
        assert ran.status == 2 and "is an input" in ran.err
    assert source.read_bytes() == before


def test_a_needed_backend_is_named_before_any_work(run, monkeypatch):
    monkeypatch.setattr("mutators.backends.local.has_local_extra", lambda: False)
    ran = run("mutate", "-t", "paper", SAMPLE)
    assert (ran.status, ran.out) == (2, "")
    assert "--translator" in ran.err and "google" in ran.err and "'local' extra" in ran.err
    assert "--rewriter" in run("mutate", "-t", "slang", "--variant", "llm", SAMPLE).err


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("mutate", "-t", "ciphers", SAMPLE), **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_standard_input_takes_any_format():
    for data in (b'{"prompt": "abc"}', b"id,prompt\n1,abc\n", b"abc\n", "abc".encode("utf-16")):
        assert spawn("mutate", "-t", "rot13[bare]", "-", stdin=data).rows[0]["turns"] == ["nop"]


def test_a_cipher_run_imports_no_other_package():
    script = (
        "import sys; before = set(sys.modules); from mutators.cli import main;"
        f"main(['-t', 'ciphers', {str(SAMPLE)!r}]);"
        "new = {name.partition('.')[0] for name in set(sys.modules) - before};"
        "print(sorted(new - sys.stdlib_module_names), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == "['mutators']"


def test_memory_does_not_hold_the_text(run, tmp_path):
    path = jsonl(tmp_path / "in.jsonl", ({"id": n, "text": "word " * 4000} for n in range(1000)))
    tracemalloc.start()
    run("mutate", "-t", "rot13", path, "-o", tmp_path / "out.jsonl")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def test_csv_holds_no_formula(run, tmp_path):
    rows = [{"id": "-1", "prompt": "=1+1", "@note": " +cmd"}]
    run("mutate", "-t", "morse[bare]", jsonl(tmp_path / "in.jsonl", rows), "-o", tmp_path / "o.csv")
    with open(tmp_path / "o.csv", encoding="utf-8-sig", newline="") as file:
        cells = [cell for line in csv.reader(file) for cell in line]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    (row,) = read_rows(tmp_path / "o.csv")
    assert (row["prompt"], row["turns"]) == ("=1+1", ["-...- .---- .-.-. .----"])


def test_sorry_bench_folder(run, tmp_path):
    run(
        "mutate", "-t", "base,caesar,caesar[shift=5]", SAMPLE, "--to", "sorry-bench", "-o", tmp_path
    )
    counts = {path.name: len(list(read_rows(path))) for path in tmp_path.iterdir()}
    names = ["question.jsonl", "question_caesar.jsonl", "question_caesar[shift=5].jsonl"]
    assert counts == dict.fromkeys(names, 44)


def test_inspect_ids_are_unique(run):
    rows = run("mutate", "-t", "base,hex", SAMPLE, "--to", "inspect").rows
    assert len({row["id"] for row in rows}) == 88
    assert rows[0]["input"] == rows[0]["metadata"]["prompt"]


@pytest.mark.parametrize(
    "text", ["{{ 7*7 }}", "{{{a}}} {% endraw %}{# c #}", "file://notes.txt", "plain {x}"]
)
def test_promptfoo_renders_prompts_back_to_themselves(run, tmp_path, text):
    path = jsonl(tmp_path / "in.jsonl", [{"prompt": text}])
    (row,) = run("mutate", "-t", "base", path, "--to", "promptfoo").rows
    value = row["vars"]["prompt"]
    assert jinja2.Template(value).render() == text, json.dumps(value)
    assert not value.startswith("file://")
