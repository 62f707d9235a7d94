"""Swap words for those of a lexicon, where the context shows that the swap keeps the meaning.

A lexicon is a TOML file in lexicons/ with tables named `[KIND.FOLLOWER]`. Each entry is
`plain = "choice | choice"`. In a choice, `_` marks where a pronoun object goes: "fix it" with
`patch _ up` gives "patch it up". FOLLOWER, a key of `mutators.english.roles.FOLLOWERS`, says what
must come next. KIND says where the entry applies:

    openers      at the start of a sentence or clause
    commands     a verb phrase addressed to the reader
    phrases      anywhere outside a fixed expression
    verbs        a verb in any form
    nouns        a countable noun, singular or plural, that heads its phrase
    mass_nouns   an uncountable or plural-only noun that heads its phrase
    adjectives   an adjective
    spellings    the same word said another way: anywhere, compounds included

`[asides]` lists sentences to put `before` or `after` the prompt. One is added with the given
`chance`, and always where no word changed.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from mutators.english import roles
from mutators.english.inflection import (
    VERB_FORMS,
    Form,
    article_for,
    conjugate,
    match_case,
    plural,
)
from mutators.english.sentences import Sentence
from mutators.english.vocabulary import function_words, read_toml, verbs, words

KINDS = (
    "openers",
    "commands",
    "phrases",
    "verbs",
    "nouns",
    "mass_nouns",
    "adjectives",
    "spellings",
)


class Entry(NamedTuple):
    plain: tuple[str, ...]
    kind: str
    follower: str
    form: Form
    choices: str

    def fits(self, sentence: Sentence, index: int, fixed: set[int]) -> bool:
        last = index + len(self.plain) - 1
        if not sentence.has(index, self.plain) or not roles.FOLLOWERS[self.follower](
            sentence, last
        ):
            return False
        if any(word.is_name for word in sentence.words[index : last + 1]):
            return False
        if self.kind == "spellings":
            return True
        # An entry may replace a fixed expression whole, but never a part of one.
        if (len(self.plain) == 1 and index in fixed) or {last, last + 1} <= fixed:
            return False
        match self.kind:
            case "openers":
                return not sentence.before(index)
            case "commands":
                return roles.is_command(sentence, index)
            case "verbs":
                return roles.is_verb(sentence, index, self.form)
            case "nouns":
                return roles.is_noun(sentence, index, last, needs_determiner=self.form == "base")
            case "mass_nouns":
                counted = {sentence.before(index), sentence.before(index - 1)} & {"a", "an"}
                return not counted and roles.is_noun(sentence, index, last, needs_determiner=False)
            case "adjectives":
                return roles.is_adjective(sentence, index)
        return True

    def choose(self, random: Random) -> str:
        return _inflect(random.choice(self.choices.split("|")).strip(), self.kind, self.form)


class Lexicon:
    def __init__(self, name: str) -> None:
        tables = read_toml("mutators.writing", f"lexicons/{name}.toml")
        self.aside_chance: float = tables["asides"]["chance"]
        self.greetings: list[str] = tables["asides"]["before"]
        self.sign_offs: list[str] = tables["asides"]["after"]
        self.size = 0
        self._entries: dict[str, list[Entry]] = {}
        for kind in KINDS:
            for follower, table in tables.get(kind, {}).items():
                self.size += len(table)
                for plain, choices in table.items():
                    for form in _forms(plain, kind):
                        phrase = tuple(_inflect(plain, kind, form).split())
                        entry = Entry(phrase, kind, follower, form, choices)
                        self._entries.setdefault(phrase[0], []).append(entry)
        for entries in self._entries.values():
            entries.sort(key=lambda entry: -len(entry.plain))

    def apply(self, sentence: Sentence, random: Random) -> None:
        """Make every swap that fits, longest phrase first."""
        fixed = roles.fixed_positions(sentence)
        for index, word in enumerate(sentence.words):
            if word.edited:
                continue
            for entry in self._entries.get(word.key, ()):
                if entry.fits(sentence, index, fixed):
                    _swap(sentence, index, len(entry.plain), entry.choose(random))
                    break


@cache
def load_lexicon(name: str) -> Lexicon:
    return Lexicon(name)


def _forms(plain: str, kind: str) -> Iterator[Form]:
    yield "base"
    if kind == "verbs":
        yield from VERB_FORMS[1:]
    elif kind == "nouns":
        yield "s"
    elif kind == "spellings" and not {plain, plural(plain)} & function_words():
        if plain not in words("adjectives"):
            yield "s"
        if plain in verbs():
            yield "ing"


def _inflect(phrase: str, kind: str, form: Form) -> str:
    return plural(phrase) if form == "s" and kind != "verbs" else conjugate(phrase, form)


def _swap(sentence: Sentence, index: int, length: int, new: str) -> None:
    last = index + length - 1
    pronoun = sentence.after(last)
    if " _" in new and pronoun in words("objects") and not _is_possessive(sentence, last + 1):
        new, last = new.replace("_", pronoun), last + 1
    new = new.replace(" _", "")
    first = sentence.words[index]
    # The capital of "I" says nothing about the case of what replaces it.
    keeps_case = index == 0 or first.key.partition("'")[0] != "i"
    first.text = match_case(new, first.text) if keeps_case else new
    first.gap, first.edited = sentence.words[last].gap, True
    for word in sentence.words[index + 1 : last + 1]:
        word.text, word.gap, word.edited = "", "", True
    article = sentence.words[index - 1]
    if sentence.before(index) in ("a", "an") and not (article.edited or article.is_name):
        article.text = match_case(article_for(new), article.text)


def _is_possessive(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    return sentence.key(index) == "her" and bool(following) and following not in function_words()
