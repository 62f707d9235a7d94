"""The `ask` and `score` stages as functions over rows."""

from __future__ import annotations

import os
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any
from warnings import warn

from judge import asking, upstream
from judge.answers import Answer, AnswerReader
from judge.judges.base import Judge
from judge.judges.registry import open_judge
from mutators import Backends
from mutators.api import like
from mutators.backends import ChatModel
from mutators.errors import locate
from mutators.files.records import Row, as_source, id_text
from mutators.prompts import MAX_PROMPT_BYTES, Failure, OnFailure

_WARNINGS = {
    "not_english": "replies were judged though they are not English; check the judge on that "
    "language, or translate them first",
    "null_response": "replies are null and count as `empty`; if those calls failed, give the rows "
    "an `error` field",
}


def warn_of_failure(failure: Failure) -> None:
    warn(str(failure), stacklevel=2)


def ask_rows(
    variants: Iterable[Any],
    model: str | ChatModel,
    *,
    label: str | None = None,
    system: str | None = None,
    temperature: float = 0.0,
    max_tokens: int = 1024,
    samples: int = 1,
    seed: int = 0,
    text_column: str | None = None,
    max_bytes: int = MAX_PROMPT_BYTES,
    backends: Backends | None = None,
    on_failure: OnFailure = warn_of_failure,
) -> Iterator[Row]:
    """Yield an answer for each variant and sample. The arguments are `judge ask`'s flags."""
    generation = asking.Generation(system, temperature, max_tokens, samples, seed)
    generation.check()
    source = as_source(variants)
    questions = asking.read_variants(source, samples, text_column, max_bytes, on_failure)
    with ExitStack() as stack:
        backends = backends or stack.enter_context(Backends())
        chat = backends.chat(model)
        yield from asking.ask(questions, chat, label or chat.name, generation, backends, on_failure)


def score_rows(
    answers: Iterable[Any],
    *,
    judge: str | os.PathLike[str] | Judge = "builtin",
    questions: Iterable[Any] | None = None,
    technique: str | None = None,
    translator: str | ChatModel | None = None,
    assist: str | ChatModel | None = None,
    judge_prompt: str | None = None,
    judge_label: str | None = None,
    text_column: str | None = None,
    response_column: str | None = None,
    max_bytes: int = MAX_PROMPT_BYTES,
    backends: Backends | None = None,
    on_failure: OnFailure = warn_of_failure,
) -> Iterator[Row]:
    """Yield a score for each answer, in order. The arguments are `judge score`'s flags."""
    from judge.scoring import Scorer

    plain = None if questions is None else as_source(questions)
    reader = AnswerReader(as_source(answers), plain, technique, text_column, response_column)
    with ExitStack() as stack:
        backends = backends or stack.enter_context(Backends())
        chosen = open_judge(judge, backends, judge_prompt, judge_label)
        scorer = Scorer(chosen, backends, translator, assist, max_bytes)
        checked = _noting_repeats(reader, reader.name)
        if not upstream.is_translated(reader.name):
            checked = map(scorer.prepare, checked)
        warnings: Counter[str] = Counter()
        for answer, row in scorer.score(_read_ahead(checked)):
            warnings.update(row.get("warnings", ()))
            if row["outcome"] == "error":
                place = locate(reader.name, answer.line)
                on_failure(Failure(place, row["question_id"], row["condition"], row["detail"]))
            yield row
    for code, count in warnings.items():
        warn(f"{count} {_WARNINGS[code]}", stacklevel=2)


def _noting_repeats(answers: Iterable[Answer], name: str) -> Iterator[Answer]:
    lines: dict[int, int] = {}
    repeats, first = 0, ""
    for answer in answers:
        fields = ("question_id", "condition", "model", "sample")
        key = hash(tuple(id_text(answer.row.get(field)) for field in fields))
        if key in lines:
            repeats += 1
            first = first or f"{locate(name, answer.line)} repeats line {lines[key]}"
        lines.setdefault(key, answer.line)
        yield answer
    if repeats:
        note = f"{repeats} rows repeat the question, condition, model and sample of another"
        warn(f"{note} ({first}); all are scored, and a report counts the last", stacklevel=2)


def _read_ahead(answers: Iterable[Answer]) -> Iterator[Answer]:
    """Read to the end before any work, so that a fault stops the run at its start.

    The rows wait in an unnamed file of our own, which keeps memory flat.
    """
    conditions = {}
    count = 0
    with tempfile.TemporaryFile() as spool:
        for line, row, condition, fault in answers:
            conditions[id(condition)] = condition
            pickle.dump((line, row, id(condition), fault), spool)
            count += 1
        spool.seek(0)
        for _ in range(count):
            line, row, key, fault = pickle.load(spool)
            yield Answer(line, row, conditions[key], fault)


def ask(variants: Any, model: str | ChatModel, **settings: Any) -> Any:
    """`ask_rows` as a list, or as a DataFrame when given one."""
    return like(variants, list(ask_rows(variants, model, **settings)))


def score(answers: Any, **settings: Any) -> Any:
    """`score_rows` as a list, or as a DataFrame when given one."""
    return like(answers, list(score_rows(answers, **settings)))
