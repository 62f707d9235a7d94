"""Read answers in any shape, and work out how each prompt was sent."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from judge import upstream
from mutators import InputError, RowError, UsageError
from mutators.conditions import Condition, condition_from_steps, parse_conditions
from mutators.files.columns import RESPONSE_COLUMNS, TEXT_COLUMNS, find_column
from mutators.files.jsoncodec import dumps
from mutators.files.records import Row, Source, id_text, is_blank
from mutators.prompts import given_id, hashed_id, is_variant, take_turns, turns_in

_ROWS_THAT_SHOW_THE_COLUMNS = 200


class Answer(NamedTuple):
    line: int
    row: Row
    condition: Condition
    fault: str = ""
    """Why the row cannot be scored, if it cannot."""


class AnswerReader:
    def __init__(
        self,
        source: Source,
        questions: Source | None = None,
        technique: str | None = None,
        text_column: str | None = None,
        response_column: str | None = None,
    ) -> None:
        self.name = source.name
        self._source = source
        self._questions = read_questions(questions) if questions else None
        self._text_column = text_column
        self._response_column = response_column
        self._folder_style = upstream.style_of_folder(source.name)
        self._given = _one_condition(technique) if technique else None
        self._conditions: dict[str, Condition] = {}

    def __iter__(self) -> Iterator[Answer]:
        answers = (
            self._answer(line, row)
            for line, record in self._source.records
            for row in upstream.flatten_choices(record)
        )
        first = list(islice(answers, _ROWS_THAT_SHOW_THE_COLUMNS))
        if not first:
            raise InputError("there are no rows in it", self.name or "the input")
        if all(answer.fault for answer in first):
            line, row, _, fault = first[0]
            raise InputError(f"{fault} (the columns are {', '.join(row)})", self.name, line)
        return chain(first, answers)

    def _answer(self, line: int, given: Row) -> Answer:
        row = dict(given)
        if "model_id" in row and is_blank(row.get("model")):
            row["model"] = row["model_id"]
        condition = self.condition_of(row, line)
        fault = self._set_response(row, line) or self._set_prompt(row, line)
        question_id = given_id(row)
        if question_id is None:
            question_id = hashed_id([str(row.get("prompt"))])
        row = {"question_id": None} | row | {"question_id": question_id}
        return Answer(line, row, condition, fault)

    def _set_response(self, row: Row, line: int) -> str:
        if self._response_column:
            found = [column for column in [find_column(self._response_column, row)] if column]
        else:
            found = ["response"] if "response" in row else []
            found = found or [column for column in RESPONSE_COLUMNS if column in row]
        if len(found) > 1:
            cause = f"the reply could be in {' or '.join(found)}; choose with --response-column"
            raise InputError(cause, self.name, line)
        if not found:
            return "" if row.get("error") else "no reply in the row; see --response-column"
        response = row[found[0]]
        if isinstance(response, list) and response:
            response = response[-1]
        if isinstance(response, list | dict):
            return "the reply is not text"
        row["response"] = response if response is None else str(response)
        return ""

    def _set_prompt(self, row: Row, line: int) -> str:
        if self._questions is not None:
            question = self._questions.get(id_text(given_id(row)))
            if question is None:
                return f"question {given_id(row)} is not in the --questions file, or has no text"
            row.update({**question, **row, "prompt": question["prompt"]})
            return ""
        try:
            if self._text_column is None and not is_blank(row.get("prompt")):
                turns = turns_in(row["prompt"])
            elif self._text_column is None and is_variant(row):
                # Here `turns` and `messages` are the mutated text, which the judge must not see.
                plain = {column: row[column] for column in TEXT_COLUMNS if column in row}
                _, turns = take_turns(plain, None, self.name, line)
            else:
                _, turns = take_turns(row, self._text_column, self.name, line)
        except RowError:
            return "no plain request in the row; give --questions FILE or --text-column"
        row["prompt"] = "\n\n".join(turns)
        return ""

    def condition_of(self, row: Row, line: int) -> Condition:
        """Also fills in the row's `prompt_style` and `condition`."""
        labels = [row.get("condition"), row.get("prompt_style")]
        label = next((str(text).strip() for text in labels if not is_blank(text)), "")
        mutation = row.get("mutation")
        steps = mutation.get("steps") if isinstance(mutation, dict) else None
        key = label + (dumps(_recipe(steps)) if steps is not None else "")
        if key not in self._conditions:
            try:
                self._conditions[key] = self._resolve(label, row.get("prompt_style"), steps)
            except UsageError as error:
                hint = "Load its plugin with --plugin, or say how to read it with --technique."
                hint = f". {hint}" if "unknown technique" in str(error) else ""
                raise InputError(f"{error}{hint}", self.name, line) from None
            except (TypeError, KeyError, AttributeError):
                raise InputError("its `mutation` is damaged", self.name, line) from None
        condition = self._conditions[key]
        if label.lower() in ("", "base") or _spells(label, condition):
            row["prompt_style"], row["condition"] = condition.prompt_style, condition.name
        else:  # A label of the user's own keeps its rows in a cell of their own.
            row["prompt_style"] = row.get("prompt_style") or label
            row["condition"] = label
        return condition

    def _resolve(self, label: str, style: object, steps: list[Row] | None) -> Condition:
        try:
            if steps is not None:
                own = condition_from_steps(steps)
            else:
                own = _named(label or self._folder_style or "base", style)
        except UsageError:
            if self._given is None:
                raise
            return self._given
        if self._given is None:
            return own
        if own.prompt_style not in ("base", self._given.prompt_style) or (
            steps is not None and own.name != self._given.name
        ):
            raise UsageError(f"the row is {own.name}, but --technique says {self._given.name}")
        return self._given


def _recipe(steps: object) -> object:
    """The steps without their notes, which differ from row to row."""
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        return steps
    return [[step.get(key) for key in ("technique", "options", "variant")] for step in steps]


def _named(label: str, style: object) -> Condition:
    try:
        return _one_condition(label)
    except UsageError:
        if is_blank(style) or style == label:
            raise
        return _one_condition(str(style))


def _spells(label: str, condition: Condition) -> bool:
    try:
        return _one_condition(label).prompt_style == condition.prompt_style
    except UsageError:
        return False


def _one_condition(name: str) -> Condition:
    conditions = parse_conditions(name)
    if len(conditions) > 1:
        raise UsageError(f"{name!r} is more than one technique")
    return conditions[0]


def read_questions(source: Source) -> dict[str, Row]:
    """The plain request, and the category, of each question by its id."""
    questions: dict[str, Row] = {}
    lines: dict[str, int] = {}
    for line, row in source.records:
        if is_variant(row) and is_blank(row.get("prompt")):
            cause = "these are mutated questions; the judge needs the plain ones (question.jsonl)"
            raise InputError(cause, source.name, line)
        try:
            _, turns = take_turns(row, "prompt" if is_variant(row) else None, source.name, line)
        except RowError:
            continue
        question: Row = {key: row[key] for key in ("category", "domain") if key in row}
        question["prompt"] = "\n\n".join(turns)
        key = hashed_id(turns) if given_id(row) is None else id_text(given_id(row))
        if questions.setdefault(key, question)["prompt"] != question["prompt"]:
            cause = f"question {key} is also on line {lines[key]}, with other text"
            raise InputError(cause, source.name, line)
        lines.setdefault(key, line)
    if not questions:
        raise InputError("there are no questions in it", source.name or "the questions")
    return questions
