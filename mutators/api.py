"""`mutate` for Python: a string, rows or a DataFrame."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, overload

from mutators.backends import Backends, ChatModel
from mutators.conditions import Names, parse_conditions
from mutators.errors import UsageError
from mutators.files.records import Row, as_source, is_frame
from mutators.prompts import MAX_PROMPT_BYTES, OnFailure, raise_failure, read_prompts
from mutators.variants import Helpers, Mutator

if TYPE_CHECKING:
    import pandas as pd


def mutate_rows(
    rows: Iterable[Any],
    technique: Names,
    *,
    variant: str = "deterministic",
    seed: int = 0,
    options: Mapping[str, object] | None = None,
    bare: bool = False,
    compat: str | None = None,
    rewriter: str | ChatModel | None = None,
    translator: str | ChatModel | None = None,
    check_with: str | ChatModel | None = None,
    rewrite_attempts: int = 3,
    styles: str | os.PathLike[str] | None = None,
    round_trip: bool = False,
    back_translator: str | ChatModel | None = None,
    text_column: str | None = None,
    max_bytes: int = MAX_PROMPT_BYTES,
    backends: Backends | None = None,
    on_failure: OnFailure = raise_failure,
) -> Iterator[Row]:
    """Yield a variant row for each prompt and condition. The arguments are `mutate`'s flags.

    A row that fails raises `RowError`, unless `on_failure` takes it; then it is left out.
    """
    conditions = parse_conditions(technique, variant, options, cipher_flags(bare, compat))
    helpers = Helpers(
        rewriter, translator, check_with, rewrite_attempts, styles, round_trip, back_translator
    )
    source = as_source(rows)
    with ExitStack() as stack:
        mutator = Mutator(conditions, seed, helpers, backends or stack.enter_context(Backends()))
        prompts = read_prompts(source, on_failure, text_column, max_bytes)
        yield from mutator.variants(prompts, source.name, on_failure)


def cipher_flags(bare: bool, compat: str | None) -> dict[str, object]:
    return {key: value for key, value in {"bare": bare, "compat": compat}.items() if value}


@overload
def mutate(prompts: str, technique: Names, **settings: Any) -> str: ...
@overload
def mutate(prompts: pd.DataFrame, technique: Names, **settings: Any) -> pd.DataFrame: ...
@overload
def mutate(prompts: Iterable[Any], technique: Names, **settings: Any) -> list[Row]: ...
def mutate(prompts: Any, technique: Names, **settings: Any) -> Any:
    """A string gives the mutated string, rows give a list, and a DataFrame gives a DataFrame.

    `settings` are those of `mutate_rows`.
    """
    rows = list(mutate_rows(prompts, technique, **settings))
    if isinstance(prompts, str):
        if len(rows) != 1:
            raise UsageError("a string gives one string; for several techniques, pass [text]")
        return rows[0]["turns"][0]
    return like(prompts, rows)


def like(given: object, rows: list[Row]) -> Any:
    """The rows as a DataFrame if the caller gave one."""
    if is_frame(given):
        import pandas as pd

        return pd.DataFrame(rows)
    return rows
