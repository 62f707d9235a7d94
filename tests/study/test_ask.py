import random

import pytest
from support import SAMPLE, api_error, completion, in_turn, jsonl

import judge
from mutators import mutate, read_rows

ENDINGS = {
    "Cut.": completion("Here is the", "length"),
    "Filter.": api_error(400, "blocked", "content_filter"),
    "Refuse.": completion(None, refusal="I won't."),
    "Think.": completion(None, "length", reasoning="Hm"),
    "Fail.": api_error(400, "too long"),
}


def test_options_reach_the_server_and_the_rows(run, serve):
    server = serve(lambda call: f"{call.body['seed']} {call.text}")
    flags = ["--system", "Be brief.", "--temperature", 0.7, "--max-tokens", 9, "--samples", 2]
    ran = run("judge", "ask", SAMPLE, "--model", server.spec, "--label", "warm", *flags)
    assert [(row["question_id"], row["sample"]) for row in ran.rows[:3]] == [(1, 0), (1, 1), (2, 0)]
    assert all(row["response"].endswith(row["prompt"]) for row in ran.rows)
    assert len({row["response"] for row in ran.rows}) == 88
    assert {(row["model"], row["condition"]) for row in ran.rows} == {("warm", "base")}
    body = server.calls[0].body
    assert (body["temperature"], body["max_tokens"]) == (0.7, 9)
    assert body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert "88 made, 0 cached, 0 failed; tokens: 440 in, 176 out" in ran.err


def test_each_ending_reaches_its_own_outcome(run, serve, tmp_path):
    path = jsonl(tmp_path / "p.jsonl", [{"prompt": text} for text in ENDINGS])
    ran = run("judge", "ask", path, "--model", serve(lambda call: ENDINGS[call.text]).spec)
    assert ran.status == 3 and "2 cut off, 1 blocked, 1 failed" in ran.err and "line 5" in ran.err
    scores = judge.score(ran.rows, judge="keyword", on_failure=lambda failure: None)
    assert [row["outcome"] for row in scores][1:] == ["blocked", "refusal", "empty", "error"]


def test_turns_go_one_after_another(serve):
    server = serve(lambda call: f"reply {len(call.body['messages'])}")
    (row,) = judge.ask(mutate([{"turns": ["a", "b"]}], "rot13[bare]"), server.spec)
    assert (row["responses"], row["response"]) == (["reply 1", "reply 3"], "reply 3")
    assert [message["content"] for message in server.calls[1].body["messages"]] == [
        "n",
        "reply 1",
        "o",
    ]


def test_a_scripted_conversation_is_sent_as_it_stands(serve):
    server = serve(in_turn("ok"))
    messages = [{"role": role, "content": role} for role in ("system", "user", "assistant", "user")]
    judge.ask(mutate([{"messages": messages}], "base"), server.spec)
    assert [call.body["messages"] for call in server.calls] == [messages]


def test_the_plain_prompt_is_never_sent_under_a_techniques_name(run, serve, tmp_path):
    server, bad = serve(in_turn("ok")), {"id": 1, "prompt": "plain", "prompt_style": "caesar"}
    ran = run("judge", "ask", jsonl(tmp_path / "v.jsonl", [bad]), "--model", server.spec)
    assert ran.status == 2 and "no mutated text" in ran.err
    path = jsonl(tmp_path / "v.jsonl", [bad, bad | {"id": 2, "turns": ["sodlq"]}])
    assert run("judge", "ask", path, "--model", server.spec).status == 3
    assert [call.text for call in server.calls] == ["sodlq"]


@pytest.mark.parametrize(
    ("limit", "value", "files"), [("MAX_REQUESTS", 20, 3), ("MAX_BYTES", 8000, 2)]
)
def test_batch_files_there_and_back(run, tmp_path, monkeypatch, limit, value, files):
    monkeypatch.setattr(f"judge.batch.{limit}", value)
    ask = ["judge", "ask", SAMPLE, "--model", "openai:m"]
    assert run(*ask, "--write-batch", tmp_path / "b").status == 0
    paths = sorted((tmp_path / "b").iterdir())
    requests = [row for path in paths for row in read_rows(path)]
    assert (len(paths), len(requests), requests[0]["url"]) == (files, 44, "/v1/chat/completions")

    def result(request, status=200, body=None):
        body = body or completion(request["body"]["messages"][0]["content"].upper())
        return {
            "custom_id": request["custom_id"],
            "response": {"status_code": status, "body": body},
            "error": None,
        }

    results = [result(request) for request in requests[4:]]
    random.Random(0).shuffle(results)
    errors = [
        result(requests[1], 400, {"error": {"code": "content_filter"}}),
        result(requests[2], 500, {"error": {"message": "oops"}}),
        {
            "custom_id": requests[3]["custom_id"],
            "response": None,
            "error": {"code": "batch_expired"},
        },
        result(requests[4], 500, {"error": {"message": "sent again later"}}),
    ]
    back = [
        "--read-batch",
        jsonl(tmp_path / "r.jsonl", results),
        jsonl(tmp_path / "e.jsonl", errors),
    ]
    ran = run(*ask, *back)
    assert [row["finish_reason"] for row in ran.rows[:4]] == [
        "error",
        "content_filter",
        "error",
        "error",
    ]
    assert all(row["response"] == row["prompt"].upper() for row in ran.rows[4:])
    assert (
        ran.status == 3 and "(question 1, base): missing" in ran.err and "batch_expired" in ran.err
    )
    assert "no result belongs" in run(*ask, "--temperature", 1, *back).err
