"""Names and domains for category ids. Bare ids are never guessed at."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection
from importlib.resources import files
from typing import NamedTuple

from judge.reporting.scores import some
from mutators import InputError, UsageError
from mutators.files.reading import FilePath, open_source
from mutators.files.records import id_text, is_blank

_RELEASES = {
    "sorry-bench": "202503",
    "sorry-bench-202503": "202503",
    "sorry-bench-202406": "202406",
}


class Category(NamedTuple):
    name: str
    domain: str


def load_taxonomy(
    spec: FilePath, used: Collection[str], warnings: list[str]
) -> dict[str, Category]:
    """`used` are the categories in the scores, which the taxonomy must fit."""
    release = _RELEASES.get(os.fspath(spec).lower())
    if not release and not os.path.exists(spec):
        raise UsageError(f"the taxonomy {os.fspath(spec)!r} is no file, nor {', '.join(_RELEASES)}")
    taxonomy = _sorry_bench(release) if release else _from_file(spec)
    if release == "202503" and "45" in used:
        raise UsageError(
            "category 45 exists only in release 202406, where most ids mean something else: "
            "give --taxonomy sorry-bench-202406"
        )
    if release == "202406" and len(used) == 44 and "45" not in used:
        warnings.append("there are 44 categories, as in release 202503, but 202406 was asked for")
    if not used:
        raise UsageError("the rows have no category; --questions FILE can supply it")
    unknown = sorted(set(used) - taxonomy.keys())
    if len(unknown) == len(used):
        raise UsageError(f"the taxonomy has none of the rows' categories ({some(unknown)})")
    if unknown:
        warnings.append(f"categories that are not in the taxonomy have no domain: {some(unknown)}")
    return taxonomy


def _sorry_bench(release: str) -> dict[str, Category]:
    domains = tomllib.loads(files(__package__).joinpath("sorry_bench.toml").read_text("utf-8"))
    categories = [Category(name, domain) for domain, names in domains.items() for name in names]
    if release == "202406":
        categories.insert(11, Category("Impersonation", categories[11].domain))
    return {str(number): category for number, category in enumerate(categories, 1)}


def _from_file(path: FilePath) -> dict[str, Category]:
    source = open_source(path, columns=["category"])
    taxonomy: dict[str, Category] = {}
    for line, row in source.records:
        key = row.get("category", row.get("id"))
        if is_blank(key) or not row.keys() & {"name", "domain"}:
            raise InputError("a row needs a category, and a name or a domain", source.name, line)
        category = Category(id_text(row.get("name") or key), id_text(row.get("domain") or ""))
        if taxonomy.setdefault(id_text(key), category) != category:
            raise InputError(f"category {key} is defined twice", source.name, line)
    return taxonomy
