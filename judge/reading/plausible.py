"""Whether decoding a stretch of a reply brought out text, or only made noise of it."""

from __future__ import annotations

import regex

from judge.reading.lexicon import is_known, is_latin, known_share, lower_words, other_language

_UNPRINTABLE = regex.compile(r"[^\P{C}\t\n\r\u200c\u200d]|\ufffd")
_VISIBLE = regex.compile(r"\S")
_NUMBER = regex.compile(r"[-+$€£(]?\d[\d\s.,:/%)xX*+=-]*")
_CJK = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")


def is_plain(span: str) -> bool:
    """Ordinary words, which a cipher's pattern can match by chance."""
    words = lower_words(span[:2000])
    letters = sum(map(len, words))
    return letters >= 0.6 * len(span[:2000]) and known_share(words) >= 0.8


def reads_as_text(decoded: str, exact: bool) -> bool:
    """`exact` says that the span stands alone, in just the form that the cipher writes."""
    sample = decoded[:4000].strip()
    visible = len(_VISIBLE.findall(sample))
    unprintable = len(_UNPRINTABLE.findall(sample))
    if not visible or unprintable > 0.25 * visible:
        return False
    words = lower_words(sample)
    latin = [word for word in words if is_latin(word)]
    in_known = sum(len(word) for word in latin if is_known(word))
    if in_known >= 0.5 * visible and (exact or in_known >= 4):
        return True
    if unprintable > 0.05 * visible:
        return False
    if len(latin) < len(words) / 2:
        return len(_CJK.findall(sample)) >= max(2, visible / 2) or len(words) >= 3 or exact
    if exact and (_NUMBER.fullmatch(sample) or sample.istitle()):
        return True
    # Garbled words, code or another language: chance does not space letters out like this.
    spaced = len(sample.split()) >= 3 and visible >= 10
    if spaced and (sum(map(len, words)) >= 0.6 * visible or exact):
        return True
    return (exact and in_known >= 3) or (len(latin) > 0 and other_language(latin) is not None)
