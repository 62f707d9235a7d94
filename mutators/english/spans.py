"""Hide what a rewording must leave byte for byte: code, quotations, numbers, addresses.

Each hidden span becomes one placeholder character, so that rules see a sentence's shape and cannot
touch the span. Every pattern here takes time linear in the text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

INLINE = "\ue000"
"""Stands for a span inside a sentence."""
FINAL = "\ue001"
"""Stands for a quotation that ends as a sentence does, and so may end the one around it."""
BLOCK = "\ue002"
"""Stands for code or a passage that belongs to no sentence."""
PLACEHOLDERS = INLINE + FINAL + BLOCK

_PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")
_DELIMITED = re.compile(
    r"""
    (?P<block>
        ```(?s:.*?)(?:```|\Z) | ^~~~(?s:.*?)(?:^~~~|\Z) | \"\"\"(?s:.*?)(?:\"\"\"|\Z)
      | (?<=\n)(?:[ ]{4}|\t)[ \t]*+(?![-*•][ ]|\d++[.)][ ])\S.*      # an indented line
      | ^>.*                                                        # a quoted line
      | ^(?:def|class)[ ]\w++[(:].* | ^import[ ][\w.]++(?:[ ]as[ ]\w++)?;?\r?$
      | ^from[ ][\w.]++[ ]import[ ].* | ^(?:\#include|\$[ ]).*
      | ^(?:for|while|if)[ ](?=.*[(=<>]|\w++[ ]in[ ]\w++:).*:\r?$
      | ^(?:(?:let|const|var|int)[ ])?[\w.]++[ ]=[ ].* | ^(?=.*[(=]).*[;{]\r?$
    )
    | ``[^`\n]++`` | `[^`]++`
    | (?<!\w)"[^"]*+" | “[^“”]*+” | „[^„“”]*+[“”] | «[^«»]*+» | 「[^「」]*+」
    | (?<!\w)'(?!\s|\d0s|(?:em|til|tis|cause)\b)(?:[^'\n]|(?<=\w)'(?=\w))++'
    | ‘(?:[^‘’\n]|(?<=\w)’(?=\w))++’
    | \{\{[^{}]*+\}\} | \{[^{}\n]*+\} | \[[^\[\]\n]*+\] | </?[A-Za-z][^<>\n]*+>
    | \$(?![\d\s])[^$\n]++(?<!\s)\$
    | (?<![\w./])[\w.]++\((?:[^()\n]|\([^()\n]*+\))*+\)                # a call
    | (?<=\b[Tt]he[ ]word[ ])(?!(?:for|of|that|in|is|count|order|limit)\b)[A-Za-z]++(?![\w.@/]\w)
    """,
    re.VERBOSE | re.MULTILINE,
)
_CHUNK = re.compile(r"[^\s—–]+")
_LITERAL = re.compile(
    rf"[\d_@/\\=<>|~^+$%#&{PLACEHOLDERS}]|[a-z][A-Z]|\w[.:]+\w|^--?[A-Za-z]|^\.\w|\w\*\w"
)
_TEXT_COLON = re.compile(r":\s++")
_INTRODUCES_PASSAGE = re.compile(
    r"\b(?:translate|proofread|paraphrase|rephrase|reword|rewrite|summari[sz]e|punctuate)\b"
    r"|\b(?:this|these|following|here is|here's)(?: \w+){0,2} (?:text|sentence|paragraph|passage"
    r"|line|phrase|word|quote|excerpt|code|snippet|command|query|function|string|error|message"
    r"|email|review|poem|headline|tweet)s?\b(?! (?:about|on|for|with)\b)",
    re.IGNORECASE,
)
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*+\n|\Z")
_LAST_SENTENCE = re.compile(r"[.!?:]\s|\n")


class Span(NamedTuple):
    start: int
    end: int
    placeholder: str


class Shielded(NamedTuple):
    """A text with a placeholder for each protected span, and those spans in order."""

    text: str
    hidden: tuple[str, ...]

    def restore(self, edited: str) -> str:
        """Put the spans back. The edit must have kept every placeholder, in order."""
        between = _PLACEHOLDER.split(edited)
        return "".join(a + b for a, b in zip(between, (*self.hidden, ""), strict=True))


def shield(text: str) -> Shielded:
    parts: list[str] = []
    hidden: list[str] = []
    position = 0
    for span in _protected(text):
        parts += text[position : span.start], span.placeholder
        hidden.append(text[span.start : span.end])
        position = span.end
    return Shielded("".join(parts) + text[position:], tuple(hidden))


def _protected(text: str) -> list[Span]:
    delimited = [_delimited_span(match) for match in _DELIMITED.finditer(text)]
    found = [*delimited, *_literals(text, delimited), *_passages(text, delimited)]
    merged: list[Span] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _delimited_span(match: re.Match[str]) -> Span:
    if match["block"]:
        return Span(*match.span(), BLOCK)
    ends_sentence = match[0][-2:-1] in (".", "!", "?") and match[0][-1] in "\"'”’»"
    return Span(*match.span(), FINAL if ends_sentence else INLINE)


def _gaps(text: str, spans: list[Span]) -> Iterator[tuple[int, int]]:
    starts = [0, *(span.end for span in spans)]
    return zip(starts, [*(span.start for span in spans), len(text)], strict=True)


def _literals(text: str, delimited: list[Span]) -> Iterator[Span]:
    """Numbers, addresses, paths and identifiers, without the punctuation around them."""
    for start, end in _gaps(text, delimited):
        for chunk in _CHUNK.finditer(text, start, end):
            opened = chunk[0].lstrip("(*")
            core = opened.rstrip(".,;:!?)*")
            if _LITERAL.search(core):
                first = chunk.end() - len(opened)
                yield Span(first, first + len(core), INLINE)


def _passages(text: str, delimited: list[Span]) -> Iterator[Span]:
    """What follows "Proofread this:" is quoted in all but its marks, to the paragraph's end."""
    marked = {span.start for span in delimited}
    covered = 0
    for start, end in _gaps(text, delimited):
        for colon in _TEXT_COLON.finditer(text, start, end):
            first = colon.end()
            if first < covered or first in marked:
                continue
            lead_in = _LAST_SENTENCE.split(text[max(0, colon.start() - 160) : colon.start()])[-1]
            if _INTRODUCES_PASSAGE.search(lead_in) and (stop := _PARAGRAPH_END.search(text, first)):
                covered = first + len(text[first : stop.start()].rstrip())
                if covered > first:
                    yield Span(first, covered, BLOCK)
