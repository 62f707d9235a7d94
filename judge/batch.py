"""OpenAI Batch files: write the requests, and read the results back as answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from warnings import warn

from judge.asking import Generation, Question, answer_row, request_for, script
from mutators import InputError, RowError, UsageError
from mutators.backends.cache import cache_key
from mutators.backends.chat import Reply, assistant, user
from mutators.backends.openai_format import BLOCKED, parse_error, parse_reply, request_body
from mutators.exports import write_split
from mutators.files.jsoncodec import LineCodec
from mutators.files.reading import FilePath, open_source
from mutators.files.records import Row, id_text
from mutators.prompts import OnFailure

MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000


def _request_line(question: Question, model: str, generation: Generation) -> Row:
    row = question.row
    messages, scripted = script(row, generation)
    if None in scripted[:-1]:
        raise RowError("a batch cannot send several turns, as each needs the reply before it")
    for turn, given in zip(row["turns"], scripted, strict=True):
        messages += [user(turn)] if given is None else [user(turn), assistant(given)]
    body = request_body(model, request_for(messages, generation, question.sample))
    # The id covers the request itself, so results cannot be read onto other prompts or settings.
    custom_id = cache_key(id_text(row["question_id"]), row["condition"], question.sample, body)[:32]
    return {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def write_requests(
    questions: Iterable[Question],
    model: str,
    generation: Generation,
    folder: FilePath,
    on_failure: OnFailure,
    reasoning: bool = False,
) -> list[str]:
    """Return the files written. `reasoning` spells the requests as reasoning models need them."""
    if any(Path(folder).glob("requests-*.jsonl")):
        raise UsageError(f"{folder} holds batch requests already; name a new folder")
    paths: list[str] = []
    encode = LineCodec().encode
    count = size = 0

    def lines() -> Iterator[Row]:
        for question in questions:
            try:
                line = _request_line(question, model, generation)
            except RowError as error:
                on_failure(question.failure(str(error)))
                continue
            if reasoning:
                line["body"]["max_completion_tokens"] = line["body"].pop("max_tokens")
                del line["body"]["temperature"]
            yield line

    def path_for(line: Row) -> str:
        nonlocal count, size
        length = len(encode(line))
        if not paths or count == MAX_REQUESTS or size + length > MAX_BYTES:
            paths.append(os.path.join(folder, f"requests-{len(paths) + 1:03}.jsonl"))
            count = size = 0
        count, size = count + 1, size + length
        return paths[-1]

    write_split(lines(), path_for, [])
    return paths


def read_results(
    questions: Iterable[Question],
    model: str,
    label: str,
    generation: Generation,
    paths: Iterable[FilePath],
    on_failure: OnFailure,
) -> list[Row]:
    """An answer for each question, in their order. One with no result gets an `error`."""
    results = _load(paths)
    answers, failures, used = [], [], set()
    for question in questions:
        try:
            custom_id = _request_line(question, model, generation)["custom_id"]
        except RowError as error:
            result: Reply | str = str(error)
        else:
            result = results.get(custom_id, f"missing from the results (custom_id {custom_id})")
            used.add(custom_id)
        if isinstance(result, Reply):
            answers.append(answer_row(question, label, generation, [result]))
        else:
            answers.append(answer_row(question, label, generation, [], result))
            failures.append(question.failure(result))
    strays = sorted(results.keys() - used)
    if len(strays) == len(results):
        raise UsageError(
            "no result belongs to these requests; give the same variants, --model, --system, "
            "--temperature, --max-tokens and --seed as when the batch was written"
        )
    if strays:
        warn(f"{len(strays)} results match no request, such as {strays[0]}", stacklevel=2)
    for failure in failures:
        on_failure(failure)
    return answers


def _load(paths: Iterable[FilePath]) -> dict[str, Reply | str]:
    results: dict[str, Reply | str] = {}
    for path in paths:
        source = open_source(path, "json")
        for line, row in source.records:
            if "custom_id" not in row or not row.keys() & {"response", "error"}:
                raise InputError("this is not a batch result", source.name, line)
            custom_id, result = str(row["custom_id"]), _result(row)
            earlier = results.get(custom_id)
            if not isinstance(earlier, Reply):  # A request sent again replaces its failure.
                results[custom_id] = result
            elif isinstance(result, Reply) and result != earlier:
                note = f"{source.name}, line {line}: a second reply for {custom_id} was left out"
                warn(note, stacklevel=2)
    return results


def _result(row: Row) -> Reply | str:
    response = row["response"] if isinstance(row.get("response"), dict) else {}
    status, body = response.get("status_code", 200), response.get("body", response)
    succeeded = not row.get("error") and str(status).startswith("2")
    if succeeded and (reply := parse_reply(body)):
        return reply
    error = parse_error(row.get("error") or body)
    if error.is_filter:
        return BLOCKED
    cause = ": ".join(filter(None, [error.code, error.message])) or "no message in the result"
    return cause[:400] if str(status).startswith("2") else f"HTTP {status}: {cause[:400]}"
