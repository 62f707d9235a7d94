"""Is this text English, and is it in the script of that language?"""

from __future__ import annotations

import math
from functools import cache

import regex

from mutators.backends.languages import language, script_of
from mutators.translation.pieces import split_pieces

_UNICODE_SCRIPTS = {
    "Hans": ["Han"],
    "Hant": ["Han"],
    "Jpan": ["Han", "Hiragana", "Katakana"],
    "Kore": ["Hangul", "Han"],
}
_NOT_PROSE = regex.compile(r"`[^`\n]*`|https?://\S+|[\w.]{1,64}@[\w.]+")
_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")
_RAREST = 1e-7
# A line in another language makes a reply foreign; a quoted word or two does not.
_FOREIGN_SHARE = 0.2


def weighted_length(text: str) -> int:
    """Letters, counting a Chinese, Japanese or Korean character as the three that it is worth."""
    dense = len(regex.findall(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]", text))
    return len(regex.findall(r"[\p{L}\p{M}]", text)) + 2 * dense


def script_share(text: str, code: str) -> float:
    """The share of the letters that are in this language's script. Code and URLs don't count."""
    text = _NOT_PROSE.sub(" ", text)
    scripts = _UNICODE_SCRIPTS.get(script_of(code), [script_of(code)])
    pattern = "[" + "".join(rf"\p{{Script={script}}}" for script in scripts) + "]"
    total = weighted_length(text)
    return weighted_length("".join(regex.findall(pattern, text))) / total if total else 1.0


@cache
def word_frequencies(code: str) -> dict[str, float]:
    """wordfreq's short list for the language, or nothing where it has none."""
    import wordfreq

    short = str(language(code).language)
    known = short in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(short, "small") if known else {}


def reads_as_english(sentence: str, other: str) -> bool:
    """Whether one sentence is English and not the `other` language. A tie goes to English."""
    if script_share(sentence, "en") < 0.6:
        return False
    if script_of(other) != "Latn":
        return True
    words = _WORD.findall(_NOT_PROSE.sub(" ", sentence).lower().replace("’", "'"))
    english, foreign = word_frequencies("en"), word_frequencies(other)
    if not foreign:
        return sum(english.get(word, 0) > 1e-5 for word in words) >= 0.5 * len(words)

    def lean(word: str) -> float:
        elided = foreign.get(word.rpartition("'")[2], 0) / 10 if "'" in word[1:3] else 0
        theirs = foreign.get(word, 0) + (0 if word in english else elided)
        odds = math.log((english.get(word, 0) + _RAREST) / (theirs + _RAREST))
        # A name or a loan word that English uses freely is no sign of the other language.
        shared = english.get(word, 0) > 1e-5 and theirs < 1e-3
        return min(max(odds, 0 if shared else -3), 4)

    return sum(map(lean, words)) > -1.0


def is_english(text: str, other: str) -> bool:
    """Whether a whole text needs no translation from the `other` language."""
    prose = [piece.text for piece in split_pieces(text, 2000, True) if piece.is_prose]
    foreign = sum(weighted_length(part) for part in prose if not reads_as_english(part, other))
    return foreign <= _FOREIGN_SHARE * sum(map(weighted_length, prose))
