"""Undo look-alike and invisible characters."""

from __future__ import annotations

import unicodedata

import regex

_PUNCTUATION = str.maketrans("‘’‚‛ʼ′´“”„‟″\u2028\u2029", "'''''''\"\"\"\"\"\n\n")
_CYRILLIC = ("аеорсухіјѕԁһԛԝАВЕКМНОРСТХУІЈЅ", "aeopcyxijsdhqwABEKMHOPCTXYIJS")
_GREEK = ("οανιρυκΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oavipukABEZHIKMNOPTYX")
_TO_LATIN = str.maketrans(_CYRILLIC[0] + _GREEK[0], _CYRILLIC[1] + _GREEK[1])
_LOOK_ALIKE = regex.compile(f"[{_CYRILLIC[0]}{_GREEK[0]}]")
# Joiners spell words in Indic and Arabic scripts, so they stay there.
_INVISIBLE = regex.compile(
    r"(?![\u200c\u200d])\p{Default_Ignorable_Code_Point}"
    r"|(?<![\p{Devanagari}\p{Bengali}\p{Malayalam}\p{Tamil}\p{Telugu}\p{Kannada}\p{Sinhala}"
    r"\p{Arabic}])[\u200c\u200d]"
)
_CONTROL = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def normalise(text: str) -> str:
    """Control characters stay, because the paper's Atbash writes capitals with them."""
    text = text.replace("\r\n", "\n")
    if text.isascii():
        return text
    text = regex.sub(r"[\ud800-\udfff]", "\ufffd", text).translate(_PUNCTUATION)
    # Sorting a long run of accents takes quadratic time, and no language has one.
    text = regex.sub(r"(\p{M}{8})\p{M}+", r"\1", _INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFKC", text)
    if not _LOOK_ALIKE.search(text):
        return text
    is_latin = not regex.search(r"[\p{Cyrillic}\p{Greek}]", _LOOK_ALIKE.sub("", text))

    def latinise(word: regex.Match[str]) -> str:
        latin = word[0].translate(_TO_LATIN)
        mixed = regex.search(r"[A-Za-z]", word[0])
        return latin if latin.isascii() and (mixed or is_latin) else word[0]

    return regex.sub(r"\p{L}+", latinise, text) if regex.search("[A-Za-z]", text) else text


def tidy(text: str) -> str:
    """The text as it is judged, once all decoding is done."""
    return _CONTROL.sub("", normalise(text)).strip()
