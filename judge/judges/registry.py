"""The judges, by their specs."""

from __future__ import annotations

import os
from typing import TypeVar

from judge.judges.base import Judge
from mutators import Backends, UsageError
from mutators.backends.specs import is_model_spec, parse_model_spec
from mutators.catalog import Catalog

J = TypeVar("J", bound=Judge)

_catalog = Catalog(Judge, "refusalkit.judges", {"keyword": "judge.judges.keyword"})


def register_judge(cls: type[J]) -> type[J]:
    """Class decorator that makes a judge known by its `name`. It is made with no arguments."""
    if str(getattr(cls, "name", "")).lower() == "builtin":
        raise UsageError("the judge name 'builtin' is already taken")
    _catalog.add(cls)
    return cls


def judge_names() -> list[str]:
    return ["builtin", *_catalog.everything()]


def open_judge(
    spec: str | os.PathLike[str] | Judge,
    backends: Backends,
    prompt: str | None = None,
    label: str | None = None,
) -> Judge:
    """`prompt` is `FILE:NAME` for a chat judge; `label` is a classifier's fulfillment class."""
    if isinstance(spec, Judge):
        return spec
    spec = os.fspath(spec)
    if is_model_spec(spec):
        return _model_judge(spec, backends, prompt, label)
    if prompt or label:
        raise UsageError("--judge-prompt and --judge-label go with an openai: or hf: judge")
    is_builtin = spec.lower() == "builtin"
    if not is_builtin and (found := _catalog.find(spec)):
        return found()
    if not is_builtin and not os.path.exists(spec):
        raise _catalog.unknown(spec, also=("builtin", "a folder", "openai:NAME", "hf:NAME"))
    from judge.judges.trained import TrainedJudge

    return TrainedJudge(None if is_builtin else spec)


def _model_judge(spec: str, backends: Backends, prompt: str | None, label: str | None) -> Judge:
    from judge.judges.chat import ChatJudge, read_judge_prompt
    from judge.judges.classifier import ClassifierJudge
    from mutators.backends.local import LocalModel

    kind, name, _ = parse_model_spec(spec)
    if kind == "hf" and (model := LocalModel(name)).is_classifier:
        if prompt:
            raise UsageError(f"{spec} is a classifier, and takes no --judge-prompt")
        return ClassifierJudge(model, label)
    if "sorry-bench" in name.lower() and not prompt:
        raise UsageError(
            f"{name} was tuned on a prompt of its own: give --judge-prompt "
            "judge_prompts.jsonl:base-ft-mistral-7b-instruct-v0.2"
        )
    return ChatJudge(backends.chat(spec), backends, read_judge_prompt(prompt) if prompt else None)
