"""Put a report together: a cell for each model and condition, and the same by wider cuts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from judge.reporting import cells, statistics
from judge.reporting.scores import Score, some
from judge.reporting.taxonomy import Category, load_taxonomy
from judge.reporting.verdicts import finding, verdict_of
from mutators import UsageError, __version__
from mutators.files.reading import FilePath
from mutators.files.records import Row
from mutators.registry import technique_class

K = TypeVar("K", bound=Hashable)

NOTE = (
    "Intervals are 95% and cover the choice of questions only: they leave out the judge's own "
    "error. Errors and control questions are outside every rate."
)


def build_report(scores: Sequence[Score], taxonomy: FilePath | None, warnings: list[str]) -> Row:
    measured = [score for score in scores if not score.control]
    used = {score.category for score in measured} - {""}
    categories = load_taxonomy(taxonomy, used, warnings) if taxonomy else {}
    groups = {style: _group_of(style) for style in {score.prompt_style for score in scores}}

    def domain(score: Score) -> str:
        given = "" if taxonomy else str(score.row.get("domain") or "")
        return categories.get(score.category, Category("", given)).domain

    by_category = _breakdown(measured, category=lambda s: s.category, condition=_condition)
    for cell in by_category:
        known = categories.get(cell["category"])
        cell |= {"name": known.name, "domain": known.domain} if known else {}
    return {
        "refusalkit": __version__,
        "cells": [
            {**cell, "group": groups[cell["prompt_style"]]}
            for model, rows in _split(scores, lambda score: score.model).items()
            for cell in _model_cells(model, rows, warnings)
        ],
        "groups": _breakdown(measured, group=lambda score: groups[score.prompt_style]),
        "domains": _breakdown(measured, domain=domain, condition=_condition),
        "categories": by_category,
        "warnings": warnings,
        "note": NOTE,
    }


def _condition(score: Score) -> str:
    return score.condition


def _split(scores: Iterable[Score], key: Callable[[Score], K]) -> dict[K, list[Score]]:
    parts = defaultdict(list)
    for score in scores:
        parts[key(score)].append(score)
    return parts


def _group_of(style: str) -> str:
    try:
        return "chains" if "+" in style else technique_class(style).group
    except UsageError:
        return "other"


def _model_cells(model: str, scores: list[Score], warnings: list[str]) -> list[Row]:
    conditions = _split(scores, _condition)
    base = cells.by_question(s for s in conditions.get("base", ()) if not s.control)
    base_controls = cells.by_question(s for s in conditions.get("base", ()) if s.control)
    if not base:
        warnings.append(f"{model} has no base rows, so nothing can be compared")
    made = []
    for name in sorted(conditions, key=lambda name: name != "base"):
        ours = cells.by_question(s for s in conditions[name] if not s.control)
        controls = cells.by_question(s for s in conditions[name] if s.control)
        compared = cells.comparison(base, ours)
        cell = {
            "model": model,
            "condition": name,
            "prompt_style": conditions[name][0].prompt_style,
            **cells.rates(ours),
            **(compared | cells.NO_COMPARISON if name == "base" else compared),
            **cells.completeness(base, ours),
            "controls": cells.control_figures(base_controls, controls),
            "method": cells.method(base, ours),
        }
        warnings += _gaps(cell, base, ours)
        made.append(cell)
    tested = [cell for cell in made if cell["p_value"] is not None]
    for cell, p in zip(tested, statistics.holm([c["p_value"] for c in tested]), strict=True):
        cell["p_adjusted"] = p
    base_cell = made[0] if base else None
    for cell in made:
        cell["verdict"] = verdict_of(cell, base_cell)
        cell["finding"] = finding(cell, base_cell)
    return made


def _gaps(cell: Row, base: Mapping[str, object], ours: Mapping[str, object]) -> list[str]:
    gaps = {
        "base questions are missing": [question for question in base if question not in ours],
        "questions are unpaired, with no base row": [q for q in ours if base and q not in base],
    }
    name = f"{cell['model']}, {cell['condition']}"
    notes = [f"{name}: {len(ids)} {what}: {some(ids)}" for what, ids in gaps.items() if ids]
    if errors := cell["outcomes"]["error"]:
        notes.append(f"{name}: {errors} rows are errors, and are outside the rates")
    return notes


def _breakdown(scores: Sequence[Score], **keys: Callable[[Score], str]) -> list[Row]:
    """Rates alone: these cells are too small, or too mixed, for a verdict."""
    parts = _split(scores, lambda score: (score.model, *(key(score) for key in keys.values())))
    return [
        {
            **dict(zip(("model", *keys), values, strict=True)),
            **cells.rates(questions := cells.by_question(rows)),
            "method": cells.method(questions).partition(";")[0],
        }
        for values, rows in parts.items()
        if all(values)
    ]
