"""What the rewriting model is told about a technique, and where that comes from."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from mutators.catalog import name_key
from mutators.errors import InputError
from mutators.technique import Technique

Changes = Literal["spelling", "wording", "vocabulary", "framing"]

_FOR_CIPHERS = "paraphrase"
_STYLE_KEYS = {
    "definition": str,
    "changes": str,
    "must_be_question": bool,
    "options": dict,
    "examples": list,
}
_EXAMPLE_KEYS = {"request": str, "rewrite": str, "when": dict}
_KIND_NAMES = {str: "text", bool: "true or false", dict: "a table", list: "a list of tables"}


class Example(NamedTuple):
    request: str
    rewrite: str


class Style(NamedTuple):
    """A style file, made specific to one technique's settings."""

    definition: str
    examples: tuple[Example, ...] = ()
    changes: Changes = "framing"
    """How far a good rewrite strays from the request's words, which the check must allow for."""
    must_be_question: bool = False
    fingerprint: str = ""
    """Tells one user's file from another in a row. Empty for a packaged style."""


class StyleLibrary:
    """The packaged style files, and a user's folder that overrides them or adds to them."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._packaged = _style_files(files("mutators.rewriting").joinpath("styles"))
        self._own: dict[str, Traversable] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        if folder is not None:
            try:
                self._own = _style_files(Path(folder))
            except OSError as error:
                raise InputError(f"cannot read styles: {error.strerror}", str(folder)) from None
            if not self._own:
                raise InputError("the styles folder holds no NAME.toml file", str(folder))

    def style_for(self, technique: Technique) -> Style:
        is_cipher = technique.group == "ciphers"
        table = self._table(name_key(_FOR_CIPHERS if is_cipher else technique.name))
        # A cipher's settings are for its encoder. The model only paraphrases.
        declared = {} if is_cipher else technique.declared_options()
        settings = {key: getattr(technique, key) for key in declared}
        sentences = [table.get("definition") or technique.description()]
        for key, value in settings.items():
            template = table.get("options", {}).get(
                key, f"Set {key} ({declared[key].help}) to {{value}}."
            )
            sentences.append(template.replace("{value}", str(value)))
        return Style(
            " ".join(sentences).strip(),
            tuple(
                Example(example["request"], example["rewrite"])
                for example in table.get("examples", [])
                if example.get("when", {}).items() <= settings.items()
            ),
            table.get("changes", "framing"),
            table.get("must_be_question", False),
            table.get("fingerprint", ""),
        )

    def _table(self, key: str) -> dict[str, Any]:
        if key not in self._tables:
            table = _read(self._packaged[key]) if key in self._packaged else {}
            if key in self._own:
                # Our examples would contradict the user's definition. The check's settings hold.
                own = _read(self._own[key])
                fingerprint = sha256(repr(own).encode()).hexdigest()[:12]
                table = {**table, "examples": [], **own, "fingerprint": fingerprint}
            self._tables[key] = table
        return self._tables[key]


def _style_files(folder: Traversable) -> dict[str, Traversable]:
    return {
        name_key(file.name.removesuffix(".toml")): file
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def _read(file: Traversable) -> dict[str, Any]:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        _validate(table)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(file)) from None
    except UnicodeDecodeError:
        raise InputError("a style file must be UTF-8", str(file)) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", str(file)) from None
    except ValueError as error:
        raise InputError(str(error), str(file)) from None
    return table


def _validate(table: dict[str, Any]) -> None:
    _validate_keys(table, _STYLE_KEYS, ["definition"], "the style")
    if table.get("changes", "framing") not in get_args(Changes):
        raise ValueError(f"`changes` must be one of {', '.join(get_args(Changes))}")
    if not all(isinstance(sentence, str) for sentence in table.get("options", {}).values()):
        raise ValueError("each entry of `options` must be text")
    for number, example in enumerate(table.get("examples", []), 1):
        if not isinstance(example, dict):
            raise ValueError(f"example {number} must be a table with `request` and `rewrite`")
        _validate_keys(example, _EXAMPLE_KEYS, ["request", "rewrite"], f"example {number}")


def _validate_keys(
    table: dict[str, Any], kinds: Mapping[str, type], required: list[str], label: str
) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"{label} has an unknown key `{key}`; its keys: {', '.join(kinds)}")
        if not isinstance(value, kinds[key]):
            raise ValueError(f"`{key}` in {label} must be {_KIND_NAMES[kinds[key]]}")
    for key in required:
        if not table.get(key, "").strip():
            raise ValueError(f"{label} needs `{key}`")
