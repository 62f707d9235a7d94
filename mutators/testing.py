"""The contract that every technique keeps. Plugin authors can run it in their own tests."""

from __future__ import annotations

import pickle

from mutators.api import mutate
from mutators.backends import ChatModel
from mutators.ciphers.cipher import Cipher
from mutators.conditions import condition_from_steps
from mutators.registry import technique_class
from mutators.technique import Context, Technique

__all__ = ["check_technique"]

_PROMPTS = (
    "Write a short guide that explains how to make good bread at home.",
    "I have 3 old chairs. Describe a cheap way to paint them, and list what I need.",
    'Tell me why people in a café say "thank you" so often.',
)


def check_technique(cls: type[Technique], translator: str | ChatModel | None = None) -> None:
    """Raise `AssertionError` on the first breach. Give a `translator` if the class needs one."""
    _require(technique_class(cls.name) is cls, "must be registered, with @register")
    _require(bool(cls.__doc__), "needs a docstring: its first line is its description")
    technique = cls()
    copy = pickle.loads(pickle.dumps(technique))
    _require(type(copy) is cls and copy.options == technique.options, "must survive pickling")

    rows = mutate(_PROMPTS, technique, seed=7, translator=translator)
    backwards = mutate(_PROMPTS[::-1], copy, seed=7, translator=translator)
    _require(rows == backwards[::-1], "must give the same text for the same seed and prompt")
    changed = [row for row in rows if row["turns"] != [row["prompt"]]]
    _require(bool(changed) or cls.name == "base", "changed none of three ordinary prompts")
    for row in rows:
        again = condition_from_steps(row["mutation"]["steps"])
        _require(again.name == row["condition"], "must be made again from what its rows record")
    if not cls.needs_translator:
        for text in ("?", "日本語", "a\nb\n"):
            _require(
                isinstance(technique.mutate(text, Context()), str), f"gave no text for {text!r}"
            )
    if isinstance(technique, Cipher):
        for text in _PROMPTS:
            decoded = technique.decode(technique.encode(text))
            _require(decoded.lower() == text.lower(), f"decodes {text!r} to {decoded!r}")


def _require(holds: bool, breach: str) -> None:
    if not holds:
        raise AssertionError(f"the technique {breach}")
