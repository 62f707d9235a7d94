"""Word forms: plurals, verb endings, "a" or "an", and letter case."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

from mutators.english.vocabulary import read_toml, verbs

Form = Literal["base", "s", "ing", "past", "participle"]
VERB_FORMS: tuple[Form, ...] = ("base", "s", "ing", "past", "participle")

_PLURALS = {
    "child": "children",
    "criterion": "criteria",
    "foot": "feet",
    "knife": "knives",
    "leaf": "leaves",
    "life": "lives",
    "man": "men",
    "matrix": "matrices",
    "mouse": "mice",
    "person": "people",
    "potato": "potatoes",
    "sheep": "sheep",
    "shelf": "shelves",
    "stomach": "stomachs",
    "tomato": "tomatoes",
    "tooth": "teeth",
    "wife": "wives",
    "woman": "women",
}
_STRESSED_ON_LAST = frozenset(
    ["admit", "begin", "commit", "control", "debug", "embed", "forget", "format", "occur", "omit"]
) | {"prefer", "program", "recap", "refer", "repot", "submit", "transfer", "transmit", "unclog"}
_ONE_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_VOWEL_SOUND = re.compile(
    r"(?!uni(?![mnd])|u[bst][aeiou]|ur[aei]|eu|ewe|one\b|once)[aeiou]|hour|hones|hono|heir"
)


def add_s(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def plural(noun: str) -> str:
    """The plural of a noun or noun phrase: "place of work" gives "places of work"."""
    phrase, of, rest = noun.partition(" of ")
    modifiers, space, head = phrase.rpartition(" ")
    regular = head[:-2] + "es" if head.endswith("sis") else add_s(head)
    return modifiers + space + _PLURALS.get(head, regular) + of + rest


def conjugate(phrase: str, form: Form) -> str:
    """Put the first word of a verb phrase into the given form."""
    verb, space, rest = phrase.partition(" ")
    return _conjugate_word(verb, form) + space + rest


def _conjugate_word(verb: str, form: Form) -> str:
    if form == "base":
        return verb
    if form == "s":
        return {"have": "has", "do": "does", "go": "goes", "redo": "redoes"}.get(verb, add_s(verb))
    doubles = verb in _STRESSED_ON_LAST or _ONE_SHORT_SYLLABLE.fullmatch(verb)
    stem = verb + verb[-1] if doubles else verb
    if form == "ing":
        if verb.endswith("ie") and len(verb) == 3:
            return verb[0] + "ying"
        silent_e = verb.endswith("e") and not verb.endswith(("ee", "ye", "oe", "ae", "ie"))
        return (verb[:-1] if silent_e else stem) + "ing"
    irregular: dict[str, str] = read_toml("mutators.english", "data/verbs.toml")["irregular"]
    if verb in irregular:
        return irregular[verb].split()[form == "participle"]
    if _CONSONANT_Y.search(verb):
        return verb[:-1] + "ied"
    return verb + "d" if verb.endswith("e") else stem + "ed"


@cache
def verb_forms(form: Form) -> dict[str, str]:
    """Every known verb in this form, with its base."""
    return {_conjugate_word(verb, form): verb for verb in sorted(verbs())}


def article_for(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word.lower().lstrip("'")) else "a"


def capitalize(text: str) -> str:
    """Raise the first letter, past any apostrophe, and leave the others as they are."""
    start = len(text) - len(text.lstrip("'"))
    return text[: start + 1].upper() + text[start + 1 :]


def match_case(new: str, old: str) -> str:
    """Write `new` in the letter case of the word that it replaces."""
    if len(old) > 1 and old.isupper():
        return new.upper()
    return capitalize(new) if old[:1].isupper() else new
