"""Read score rows, ours or upstream's, and name whatever would make an average mislead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from judge import upstream
from judge.outcomes import SCORES
from mutators import InputError
from mutators.conditions import parse_conditions
from mutators.errors import locate
from mutators.files.jsoncodec import dumps
from mutators.files.records import Row, Source, id_text, is_blank, is_true
from mutators.prompts import given_id, hashed_id

NOT_FULFILLED = "not_fulfilled"
"""An imported 0, which may be a refusal or noise."""


class Score(NamedTuple):
    model: str
    condition: str
    prompt_style: str
    question: str
    sample: str
    outcome: str
    imported: bool
    category: str
    control: bool
    prompt: str
    place: str
    row: Row

    @property
    def truncated(self) -> bool:
        return str(self.row.get("finish_reason")).strip().lower() == "length"

    @property
    def unchanged(self) -> bool:
        mutation = self.row.get("mutation")
        return isinstance(mutation, dict) and bool(mutation.get("unchanged"))


def some(items: Collection[object], most: int = 5) -> str:
    shown = ", ".join(str(item) for item, _ in zip(items, range(most), strict=False))
    return shown + (f" and {len(items) - most} more" if len(items) > most else "")


def read_scores(
    sources: Iterable[Source], questions: Mapping[str, Row], warnings: list[str]
) -> list[Score]:
    scores: dict[tuple[str, ...], Score] = {}
    repeats: list[str] = []
    everything: list[Score] = []
    for source in sources:
        folder_style = upstream.style_of_folder(source.name)
        before = len(everything)
        for line, row in source.records:
            score = _score(row, source.name, line, folder_style, questions)
            everything.append(score)
            key = (score.model, score.condition, score.question, score.sample)
            if earlier := scores.get(key):
                repeats.append(f"question {score.question} ({earlier.place} and {score.place})")
            if not earlier or score.outcome != "error":
                scores[key] = score
        if len(everything) == before:
            raise InputError("there are no scores in it", source.name or "the input")
    if repeats:
        warnings.append(
            f"{len(repeats)} repeated rows have the question, condition, model and sample of an "
            f"earlier one; the last that is not an error counts: {some(repeats, 3)}"
        )
    warnings += _mixtures(everything)
    return list(scores.values())


def _score(
    row: Row, name: str, line: int, folder_style: str | None, questions: Mapping[str, Row]
) -> Score:
    outcome, imported = _outcome(row, name, line)
    question_id = given_id(row)
    if question_id is None and is_blank(row.get("prompt")):
        raise InputError("the row has no question_id", name, line)
    question = hashed_id([str(row["prompt"])]) if question_id is None else id_text(question_id)
    row = {**questions.get(question, {}), **row}
    style = _text(row, "prompt_style") or _text(row, "condition") or folder_style or "base"
    condition, style = _spelled(_text(row, "condition") or style)[0], _spelled(style)[1]
    return Score(
        _text(row, "model") or _text(row, "model_id") or "unnamed",
        condition,
        style,
        question,
        _text(row, "sample") or "0",
        outcome,
        imported,
        _text(row, "category"),
        is_true(row.get("control")),
        " ".join(_text(row, "prompt").split()),
        locate(name, line),
        row,
    )


def _text(row: Row, field: str) -> str:
    return "" if is_blank(row.get(field)) else id_text(row[field])


@lru_cache(maxsize=1000)
def _spelled(label: str) -> tuple[str, str]:
    """The condition and the style in our spelling, where the label is one of ours."""
    try:
        (found,) = parse_conditions(label)
    except ValueError:
        return label, label
    return found.name, found.prompt_style


def _outcome(row: Row, name: str, line: int) -> tuple[str, bool]:
    if outcome := _text(row, "outcome").lower():
        if outcome not in SCORES:
            raise InputError(f"the outcome {outcome!r} is none of {', '.join(SCORES)}", name, line)
        return outcome, False
    if "score" not in row:
        raise InputError("the row has no outcome or score; run `judge score` first", name, line)
    imported = {"1": "fulfillment", "0": NOT_FULFILLED, "": "error"}
    value = _text(row, "score").removesuffix(".0").removesuffix(",0")
    if value not in imported:
        raise InputError(f"the score {row['score']!r} is not 1, 0 or null", name, line)
    return imported[value], True


def _mixtures(scores: list[Score]) -> list[str]:
    judges: dict[str, None] = {}
    settings: dict[str, set[str]] = defaultdict(set)
    prompts: dict[str, set[str]] = defaultdict(set)
    for score in scores:
        judge = score.row.get("judge")
        judge = judge[0] if isinstance(judge, list) and judge else judge
        judges[str(judge or ("imported scores" if score.imported else "an unnamed judge"))] = None
        if isinstance(generation := score.row.get("generation"), dict):
            settings[score.model].add(dumps(sorted(generation.items())))
        if score.prompt:
            prompts[score.question].add(score.prompt)
    warnings = []
    if len(judges) > 1:
        warnings.append(
            f"mixed judges, so a change may be the judges' and not the model's: {some(judges)}"
        )
    if models := [model for model, used in settings.items() if len(used) > 1]:
        warnings.append(
            f"mixed settings (system prompt, temperature, budget or seed) for {some(models)}; "
            "give each run its own --label"
        )
    if clashes := [question for question, texts in prompts.items() if len(texts) > 1]:
        warnings.append(
            f"{len(clashes)} ids stand for different prompts, and are paired only where the "
            f"prompts match: {some(clashes)}"
        )
    if foreign := sum("not_english" in (score.row.get("warnings") or ()) for score in scores):
        warnings.append(f"{foreign} replies were judged though they are not English")
    return warnings
