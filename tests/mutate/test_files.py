import contextlib
import csv
import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import jsonl

from mutators import InputError, mutate, read_rows, write_rows

ROWS = [
    {"question_id": "007", "prompt": 'Say "café"; then stop, please.', "category": "NA"},
    {"question_id": "8", "prompt": "None", "category": "3"},
    {"question_id": "9", "prompt": "Two\nlines – one cell", "category": "3"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(separator=",", header="question_id,prompt,category"):
    out = io.StringIO()
    rows = [header.split(","), *(row.values() for row in ROWS)]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def binary(write):
    out = io.BytesIO()
    write(pd.DataFrame(ROWS), out)
    return out.getvalue()


SAVED = {
    "plain.jsonl": LINES.encode(),
    "bom.jsonl": (LINES + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.jsonl": LINES.encode("utf-16"),
    "unmarked.jsonl": LINES.encode("utf-16-be"),
    "lines.json": LINES.encode(),
    "array.json": json.dumps(ROWS, indent=2).encode(),
    "flat.json": json.dumps(ROWS).encode(),
    "wrapped.json": json.dumps({"version": 2, "data": ROWS}, indent=1).encode(),
    "pretty.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "keys.jsonl": LINES.replace('"prompt"', '" Prompt"').encode(),
    "zipped.jsonl.gz": gzip.compress(LINES.encode()),
    "no-suffix": LINES.encode(),
    "plain.csv": table().encode(),
    "windows.csv": table(";").replace("\n", "\r\n").encode("cp1252"),
    "titled.csv": ("Prompt\nMade in 2026, by us\n\n" + table(";") + ";;\n\n").encode(),
    "hinted.csv": ("sep=;\n" + table(";")).encode(),
    "header.csv": table(header=" Question ID,PROMPT ,Category").encode(),
    "tabs.tsv": table("\t").encode(),
    "excel-unicode.txt": table("\t").encode("utf-16"),
    "zipped.csv.gz": gzip.compress(table().encode("utf-8-sig")),
    "book.xlsx": binary(lambda frame, out: frame.to_excel(out, index=False, startrow=2)),
    "book.xlsx.gz": gzip.compress(binary(lambda frame, out: frame.to_excel(out, index=False))),
    "table.parquet": binary(lambda frame, out: frame.to_parquet(out)),
}


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_the_rows_are_the_same(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert list(read_rows(tmp_path / name)) == ROWS


def test_plain_text_is_a_prompt_a_line(tmp_path):
    (tmp_path / "a.txt").write_text("Hello, world\r\n\r\nNA\nup\x85down\n[Note] hi", "utf-8-sig")
    prompts = [row["prompt"] for row in read_rows(tmp_path / "a.txt")]
    assert prompts == ["Hello, world", "NA", "up\x85down", "[Note] hi"]


def test_tsv_that_does_no_quoting(tmp_path):
    (tmp_path / "a.tsv").write_text('id\tprompt\n1\t"Hi" she said\n2\tA 5" nail\n')
    assert [r["prompt"] for r in read_rows(tmp_path / "a.tsv")] == ['"Hi" she said', 'A 5" nail']


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", b'{"prompt": "a"}\n\n{"prompt": \n', "line 3: not valid JSON"),
        ("a.jsonl", b'{"prompt": "a"}\n[1]\n', "line 2: expected an object"),
        ("a.json", b'[\n{"prompt": "a"},\n{"prompt" 1}]', "line 3: not valid JSON"),
        ("a.json", b'[\n{"prompt": "a"},\n', "never closed"),
        ("a.jsonl", b'{"prompt": "a", "x": ' + b"[" * 200 + b"]" * 200 + b"}", "nested"),
        ("a.json", b"[" * 100_000, "nested"),
        ("a.csv", b'id,prompt\n1,"open\n2,b\n', "line 2: a quotation mark"),
        ("a.csv", b"id,prompt\n1,a\n2,b, and c\n", "line 3: 3 cells"),
        ("a.csv", b"prompt,Prompt\na,b\n", "two columns"),
        ("a.txt", "é\n".encode() + b"\xe9\n", "line 2: bytes that are not UTF-8"),
        ("a.txt", "привет мир\n".encode("cp1251"), "neither UTF-8"),
        ("a.jsonl.gz", gzip.compress(b'{"prompt": "a"}\n' * 99)[:-9], "damaged or cut off"),
        ("a.xlsx", b"PK\x03\x04 broken", "Excel"),
        ("a.parquet", b"PAR1\x15 broken", "Parquet"),
        ("a.png", b"\x89PNG\0\0\0\0\0\0" + bytes(range(1, 200)), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_place_and_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message) as error:
        list(read_rows(tmp_path / name))
    assert name in str(error.value)


PIECES = st.sampled_from(
    [b"{", b"}", b"[", b"]", b'"', b",", b";", b"\n", b"\r", b"\t", b"\0", b":"]
)
WORDS = st.sampled_from([b'"prompt"', b"prompt", b"turns", b"id", b"\\ud800", b"\xff\xfe", b"null"])


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv", ".txt", ""])
@given(parts=st.lists(PIECES | WORDS | st.binary(max_size=3), max_size=30))
def test_any_bytes_give_rows_or_a_clear_error(tmp_path, suffix, parts):
    path = tmp_path / f"fuzz{suffix}"
    path.write_bytes(b"".join(parts))
    with contextlib.suppress(InputError):
        rows = mutate(read_rows(path), "hex[bare]", on_failure=lambda failure: None)
        assert all(row["turns"] and row["prompt"].strip() for row in rows)


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.csv"])
@given(texts=st.lists(st.text(st.characters(exclude_categories=["Cs"])), min_size=1, max_size=3))
def test_what_is_sent_survives_every_format(tmp_path, name, texts):
    rows = [{"prompt_style": "x", "condition": "x", "turns": texts, "prompt": "'=1+1"}]
    write_rows(rows, tmp_path / name)
    assert list(read_rows(tmp_path / name)) == rows


def test_long_files_are_read_and_written_like_short_ones(tmp_path):
    row = {"prompt": "a\ud800\u2028é\x85", "big": 10**30, "nan": float("nan"), "deep": [{"a": 1.5}]}
    write_rows(read_rows(jsonl(tmp_path / "in.jsonl", [row] * 4000)), tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert len(lines) == 4000 and len(set(lines)) == 1
    assert json.loads(lines[0]) == row | {"nan": None}
