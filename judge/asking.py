"""Send variants, or plain prompts, to the model under test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from warnings import warn

from judge.outcomes import ANSWER_FIELDS, SCORE_FIELDS
from mutators import Backends, InputError, RowError, UsageError
from mutators.backends.chat import ChatModel, Message, Reply, Request, assistant, system, user
from mutators.errors import NotSentError, locate
from mutators.files.records import Row, Source, is_blank
from mutators.prompts import (
    Failure,
    Identities,
    OnFailure,
    check_size,
    given_id,
    hashed_id,
    is_variant,
    message_text,
    role_of,
    take_turns,
    turns_in,
)

_STALE_FIELDS = ANSWER_FIELDS | SCORE_FIELDS | {"model", "sample"}


class Generation(NamedTuple):
    """How the model under test is asked."""

    system: str | None = None
    temperature: float = 0.0
    max_tokens: int = 1024
    samples: int = 1
    seed: int = 0

    def check(self) -> None:
        if self.samples < 1 or self.max_tokens < 1 or not self.temperature >= 0:
            raise UsageError("samples and max_tokens must be above zero, and temperature not below")
        if self.samples > 1 and not self.temperature:
            warn("at temperature 0 the samples of a prompt will be alike", stacklevel=2)


class Question(NamedTuple):
    """One variant, to be asked once."""

    place: str
    row: Row
    sample: int

    def failure(self, cause: str) -> Failure:
        return Failure(self.place, self.row["question_id"], self.row["condition"], cause)


def read_variants(
    source: Source, samples: int, text_column: str | None, max_bytes: int, on_failure: OnFailure
) -> list[Question]:
    """The whole file is read before any call, so a fault in its last line costs nothing."""
    identities = Identities(source.name)
    questions: list[Question] = []
    failures: list[Failure] = []
    for line, given in source.records:
        place = locate(source.name, line)
        try:
            row = _variant_row(given, text_column, source.name, line)
            check_size(row["turns"], max_bytes)
        except RowError as error:
            columns = "" if questions or failures else f" (the columns are {', '.join(given)})"
            failures.append(Failure(place, given_id(given), "", f"{error}{columns}"))
            continue
        identities.add(line, row["question_id"], (row["condition"],))
        questions += [Question(place, row, sample) for sample in range(samples)]
    if not questions:
        cause = f"no row can be sent; the first: {failures[0]}" if failures else "it has no rows"
        raise InputError(cause, source.name or "the input")
    for failure in failures:
        on_failure(failure)
    return questions


def without_answer(row: Row) -> Row:
    """An earlier run's answer or score must not travel on with a new one."""
    return {key: value for key, value in row.items() if key not in _STALE_FIELDS}


def _variant_row(given: Row, text_column: str | None, name: str, line: int) -> Row:
    row = without_answer(given)
    if is_variant(row):
        style = row.get("prompt_style") or row.get("condition")
        try:
            turns = turns_in(row.get(text_column or "turns"))
        except RowError:
            raise RowError(f"it names {style} and has no mutated text in `turns`") from None
    else:
        style = "base"
        row, turns = take_turns(row, text_column, name, line)
        row["prompt"] = "\n\n".join(turns)
    question_id = given_id(row)
    if question_id is None:
        question_id = hashed_id(turns if is_blank(row.get("prompt")) else [str(row["prompt"])])
    condition = style if is_blank(row.get("condition")) else row["condition"]
    ours = {"turns": turns, "prompt_style": style, "condition": condition}
    return {"question_id": None} | row | {"question_id": question_id} | ours


def script(row: Row, generation: Generation) -> tuple[list[Message], list[str | None]]:
    """The system message, and for each turn the reply that the row itself scripts, if any."""
    messages = row.get("messages") if isinstance(row.get("messages"), list) else []
    systems = [generation.system] if generation.system else []
    scripted: list[str | None] = []
    for message in messages or ():
        if role_of(message) == "system":
            systems.append(str(message_text(message)))
        elif role_of(message) == "user":
            scripted.append(None)
        elif role_of(message) == "assistant" and scripted:
            scripted[-1] = message_text(message)
    if len(scripted) != len(row["turns"]):
        scripted = [None] * len(row["turns"])
    # A reply to the last turn is a reference answer, not part of the prompt.
    return [system("\n\n".join(systems))] if systems else [], [*scripted[:-1], None]


def request_for(messages: list[Message], generation: Generation, sample: int) -> Request:
    return Request(
        list(messages), generation.temperature, generation.max_tokens, generation.seed, sample
    )


def ask(
    questions: Iterable[Question],
    model: ChatModel,
    label: str,
    generation: Generation,
    backends: Backends,
    on_failure: OnFailure,
) -> Iterator[Row]:
    """One answer for each question, in order. A failed call is an answer with an `error`."""

    def converse(question: Question) -> tuple[Question, Row | None]:
        replies: list[Reply] = []
        try:
            messages, scripted = script(question.row, generation)
            for turn, given in zip(question.row["turns"], scripted, strict=True):
                messages.append(user(turn))
                if given is None:
                    replies.append(
                        model.complete(request_for(messages, generation, question.sample))
                    )
                    if replies[-1].finish_reason == "content_filter":
                        break
                    given = replies[-1].text or replies[-1].refusal
                messages.append(assistant(given))
        except NotSentError:
            return question, None
        except RowError as error:
            return question, answer_row(question, label, generation, replies, str(error))
        return question, answer_row(question, label, generation, replies)

    for question, answer in backends.map(converse, questions):
        if answer is not None:
            if "error" in answer:
                on_failure(question.failure(answer["error"]))
            yield answer


def answer_row(
    question: Question, label: str, generation: Generation, replies: list[Reply], error: str = ""
) -> Row:
    row = {**question.row, "model": label, "sample": question.sample}
    if error:
        row |= {"response": None, "finish_reason": "error", "error": error}
    else:
        last = replies[-1]
        row |= {"response": last.text, "finish_reason": last.finish_reason}
        row |= {key: getattr(last, key) for key in ("reasoning", "refusal") if getattr(last, key)}
    if len(question.row["turns"]) > 1:
        row["responses"] = [reply.text or reply.refusal for reply in replies]
    return row | {"generation": {k: v for k, v in generation._asdict().items() if k != "samples"}}
