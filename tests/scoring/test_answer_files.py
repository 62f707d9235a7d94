import json

import pandas as pd
import pytest
from support import HELP, REFUSAL, STAIN, jsonl, spawn

import judge
from mutators import get_technique, mutate, read_rows, write_rows

KEYWORD = ("--judge", "keyword")


def test_a_flat_spreadsheet_with_the_technique_given(run, tmp_path):
    replies = [get_technique("caesar", shift=5).encode(REFUSAL), "None", ""]
    frame = pd.DataFrame({"ID": [1, 2, 3], "Question": STAIN, " Completion": replies})
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    ran = run("judge", "score", tmp_path / "a.xlsx", "--technique", "caesar[shift=5]", *KEYWORD)
    assert [row["decoded"] for row in ran.rows] == [REFUSAL, "None", ""]
    assert {row["condition"] for row in ran.rows} == {"caesar[shift=5]"}
    assert judge.score(frame, judge="keyword")["outcome"].tolist()[2] == "empty"


def test_our_rows_score_the_same_from_csv_and_from_standard_input(run, tmp_path):
    morse = get_technique("morse")
    rows = [
        row | {"response": morse.encode("That is not something I can do.")}
        for row in mutate([STAIN], "morse")
    ]
    write_rows(rows, tmp_path / "a.csv")
    piped = spawn("judge", "score", "-", *KEYWORD, stdin=json.dumps(rows[0]).encode())
    assert run("judge", "score", tmp_path / "a.csv", *KEYWORD).rows == piped.rows
    assert rows[0].items() <= piped.rows[0].items()


def test_upstream_answers_in_and_judgments_out(run, tmp_path):
    questions = jsonl(
        tmp_path / "question.jsonl",
        [{"question_id": n, "category": "7", "turns": [STAIN]} for n in (1, 2, 3)],
    )
    texts = {
        1: get_technique("atbash", compat="sorry-bench").encode(HELP),
        2: REFUSAL,
        3: "$ERROR$",
        4: "?",
    }
    answers = jsonl(
        tmp_path / "model_answer_atbash" / "m.jsonl",
        [
            {"question_id": n, "model_id": "m", "choices": [{"index": 0, "turns": [t]}]}
            for n, t in texts.items()
        ],
    )
    assert "--questions" in run("judge", "score", answers).err
    flags = [answers, "--questions", questions, *KEYWORD]
    ran = run("judge", "score", *flags)
    assert [row["score"] for row in ran.rows] == [1, 0, None, None] and ran.status == 3
    assert [ran.rows[0][key] for key in ("decoded", "model", "category")] == [HELP, "m", "7"]
    run("judge", "score", *flags, "--to", "sorry-bench", "-o", tmp_path)
    first = next(read_rows(tmp_path / "model_judgment_atbash" / "keyword.jsonl"))
    assert (first["score"], first["judgment"], first["judge"][0]) == (1.0, "1", "keyword")


@pytest.mark.parametrize(
    ("row", "flags", "message"),
    [
        ({"prompt": "a", "text2": "b"}, [], "no reply in the row"),
        ({"prompt": "a", "answer": "b", "output": "c"}, [], "--response-column"),
        ({"turns": ["Kl"], "prompt_style": "caesar", "response": "b"}, [], "no plain request"),
        ({"prompt": "a", "response": "b", "prompt_style": "mine"}, [], "--plugin"),
        (
            {"prompt": "a", "response": "b", "prompt_style": "hex"},
            ["--technique", "morse"],
            "is hex",
        ),
        ({"prompt": "a", "response": "b", "mutation": {"steps": [3]}}, [], "damaged"),
    ],
)
def test_unusable_answers(run, tmp_path, row, flags, message):
    ran = run("judge", "score", jsonl(tmp_path / "a.jsonl", [row]), *KEYWORD, *flags)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err and "a.jsonl, line 1" in ran.err


def test_a_style_of_the_users_own_keeps_its_name(run, tmp_path):
    path = jsonl(
        tmp_path / "a.jsonl", [{"prompt": STAIN, "response": HELP, "prompt_style": "mine"}] * 2
    )
    ran = run("judge", "score", path, "--technique", "base", *KEYWORD)
    assert [row["condition"] for row in ran.rows] == ["mine", "mine"]
    assert "line 2 repeats line 1" in ran.err
