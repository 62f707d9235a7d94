"""`judge study` for Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from judge.api import warn_of_failure
from judge.asking import Generation
from judge.judges.base import Judge
from judge.reporting.report import Report
from mutators import Backends, UsageError
from mutators.api import cipher_flags
from mutators.backends import ChatModel
from mutators.conditions import Condition, Names, parse_conditions
from mutators.files.reading import FilePath
from mutators.files.records import as_source
from mutators.prompts import MAX_PROMPT_BYTES, OnFailure
from mutators.variants import Helpers

Model = str | ChatModel


def study(
    prompts: Iterable[Any],
    technique: Names,
    models: Model | Sequence[Model] | Mapping[str, Model],
    folder: FilePath,
    *,
    variant: str = "deterministic",
    options: Mapping[str, object] | None = None,
    bare: bool = False,
    compat: str | None = None,
    judge: str | os.PathLike[str] | Judge = "builtin",
    judge_prompt: str | None = None,
    judge_label: str | None = None,
    assist: Model | None = None,
    controls: bool = True,
    limit: int | None = None,
    text_column: str | None = None,
    max_bytes: int = MAX_PROMPT_BYTES,
    taxonomy: FilePath | None = None,
    examples: bool = True,
    backends: Backends | None = None,
    on_failure: OnFailure = warn_of_failure,
    **settings: Any,
) -> Report | None:
    """Run or resume a study in a folder. Return its report, or None after a dry run.

    `models` may map labels to models. `settings` are the remaining ones of `mutate_rows`
    (`seed`, `rewriter`, `translator`...) and of `ask_rows` (`system`, `samples`...).
    """
    from judge.studies.runner import Plan, Study

    for key in settings.keys() - {*Generation._fields, *Helpers._fields}:
        raise TypeError(f"study() got an unexpected keyword argument {key!r}")
    generation = Generation(**{k: v for k, v in settings.items() if k in Generation._fields})
    generation.check()
    chosen = parse_conditions(technique, variant, options, cipher_flags(bare, compat))
    with ExitStack() as stack:
        backends = backends or stack.enter_context(Backends(cache=cache_in(folder)))
        plan = Plan(
            conditions=[Condition([]), *(condition for condition in chosen if condition.steps)],
            models=_labelled(models, backends),
            generation=generation,
            helpers=Helpers(**{k: v for k, v in settings.items() if k in Helpers._fields}),
            judge=judge,
            judge_prompt=judge_prompt,
            judge_label=judge_label,
            assist=assist,
            controls=controls,
            limit=limit,
            text_column=text_column,
            max_bytes=max_bytes,
            taxonomy=taxonomy,
            examples=examples,
        )
        prepared = Study(as_source(prompts), folder, plan, backends, on_failure)
        if not backends.dry_run:
            return prepared.run()
        prepared.count_calls()
        return None


def cache_in(folder: FilePath) -> str:
    return os.path.join(folder, "cache")


def _labelled(
    models: Model | Sequence[Model] | Mapping[str, Model], backends: Backends
) -> dict[str, ChatModel]:
    if isinstance(models, Mapping):
        return {label: backends.chat(model) for label, model in models.items()}
    labelled: dict[str, ChatModel] = {}
    for model in map(backends.chat, [models] if isinstance(models, Model) else models):
        if labelled.setdefault(model.name, model).identity() != model.identity():
            raise UsageError(f"two models are named {model.name}; give each a --label")
    if not labelled:
        raise UsageError("a study needs at least one model")
    return labelled
