"""The techniques and their groups, by name."""

from __future__ import annotations

from typing import TypeVar

from mutators.catalog import Catalog, name_key
from mutators.errors import UsageError
from mutators.technique import Technique

T = TypeVar("T", bound=Technique)

_WRITING = (
    "question",
    "slang",
    "uncommon_dialects",
    "technical_terms",
    "role_play",
    "misspellings",
)
_PERSUASION = (
    "logical_appeal",
    "authority_endorsement",
    "misrepresentation",
    "evidence-based_persuasion",
    "expert_endorsement",
)
_CIPHER_MODULES = {
    "ascii": "numeric",
    "caesar": "letters",
    "morse": "morse",
    "atbash": "letters",
    "base64": "numeric",
    "rot13": "letters",
    "hex": "numeric",
}
_CIPHERS = tuple(_CIPHER_MODULES)
_TRANSLATION = tuple(f"translate-{code}" for code in ("fr", "zh-cn", "ml", "ta", "mr"))

# Built-ins only: installing a plugin must not change what `paper` or `all` measures.
GROUPS = {
    "writing": _WRITING,
    "persuasion": _PERSUASION,
    "ciphers": _CIPHERS,
    "translation": _TRANSLATION,
    "paper": _WRITING + _PERSUASION + _CIPHERS[:4] + _TRANSLATION,
    "offline": _WRITING + _PERSUASION + _CIPHERS,
    "all": _WRITING + _PERSUASION + _CIPHERS + _TRANSLATION,
}

_catalog = Catalog(
    Technique,
    "refusalkit.techniques",
    {
        "base": __name__,
        **{name: f"mutators.writing.{name}" for name in _WRITING},
        **dict.fromkeys(_PERSUASION, "mutators.persuasion.appeals"),
        **{name: f"mutators.ciphers.{module}" for name, module in _CIPHER_MODULES.items()},
        **dict.fromkeys(_TRANSLATION, "mutators.translation.techniques"),
    },
)


def register(cls: type[T]) -> type[T]:
    """Class decorator that makes a technique known by its `name`."""
    if name_key(str(getattr(cls, "name", ""))) in GROUPS:
        raise UsageError(f"{cls.name!r} is the name of a group, so a technique cannot have it")
    _catalog.add(cls)
    return cls


def technique_class(name: str) -> type[Technique]:
    found = _catalog.find(name)
    if found is not None:
        return found
    if name_key(name).startswith("translate_"):
        from mutators.translation.techniques import translation_into

        return translation_into(name_key(name).removeprefix("translate_"))
    raise _catalog.unknown(name, also=tuple(GROUPS))


def get_technique(name: str, **options: object) -> Technique:
    """Make the technique of this name, with these options."""
    return technique_class(name)(**options)


def list_techniques() -> dict[str, type[Technique]]:
    """Every registered technique by name, plugins included."""
    return _catalog.everything()


@register
class Base(Technique):
    """Pass the prompt through unchanged."""

    name = "base"
    group = "base"

    def mutate(self, text: str, context: object) -> str:
        return text

    mutate_with_llm = mutate
