"""Language codes, and the many ways in which engines spell them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from langcodes import Language

from mutators.errors import UsageError

# Engines list the written standard of these macrolanguages under its own code.
_INDIVIDUAL = {
    "ar": "arb",
    "az": "azj",
    "fa": "pes",
    "fil": "tgl",
    "lv": "lvs",
    "mn": "khk",
    "ms": "zsm",
    "ne": "npi",
    "no": "nob",
    "sq": "als",
    "sw": "swh",
    "uz": "uzn",
    "zh": "cmn",
}


@cache
def language(code: str) -> Language:
    try:
        found = Language.get(code)
    except ValueError:
        found = Language.get("und")
    if not found.language or not found.is_valid():
        raise UsageError(f"{code!r} is not a language code; use one such as de, sw or pt-br")
    return found


def language_name(code: str) -> str:
    found = language(code)
    if found.language == "zh":
        return "Traditional Chinese" if script_of(code) == "Hant" else "Simplified Chinese"
    return found.display_name()


def script_of(code: str) -> str:
    """The ISO 15924 code, such as `Latn`."""
    return language(code).maximize().script or "Latn"


def spelled_by(offered: Iterable[str], code: str) -> str | None:
    """The one among an engine's codes that means this language: `zh-CN`, `zh`, `zho_Hans`..."""
    found, script = language(code), script_of(code)
    short = str(found.language)
    stems = [short, found.to_alpha3(), *filter(None, [_INDIVIDUAL.get(short)])]
    wanted = [code, *(f"{stem}-{script}" for stem in stems)]
    # A bare `zh` is Simplified, so it will not do for zh-tw.
    if script == script_of(short):
        wanted += [*stems, f"{short}-{found.maximize().territory}"]
        wanted += {"he": ["iw"], "fil": ["tl"], "jv": ["jw"], "nb": ["no"]}.get(short, [])
    by_spelling = {item.lower().replace("_", "-"): item for item in offered}
    return next((by_spelling[w.lower()] for w in wanted if w.lower() in by_spelling), None)
