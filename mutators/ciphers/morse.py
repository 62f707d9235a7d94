"""International Morse code."""

from __future__ import annotations

import re
from collections import Counter

from mutators.ciphers.cipher import COMPAT, Cipher
from mutators.ciphers.resynchronise import LOST
from mutators.registry import register

_CHART = """
A .-  B -...  C -.-.  D -..  E .  F ..-.  G --.  H ....  I ..  J .---  K -.-  L .-..  M --
N -.  O ---  P .--.  Q --.-  R .-.  S ...  T -  U ..-  V ...-  W .--  X -..-  Y -.--  Z --..
0 -----  1 .----  2 ..---  3 ...--  4 ....-  5 .....  6 -....  7 --...  8 ---..  9 ----.
. .-.-.-  , --..--  ? ..--..  ' .----.  ! -.-.--  / -..-.  ( -.--.  ) -.--.-  & .-...
: ---...  ; -.-.-.  = -...-  + .-.-.  - -....-  _ ..--.-  " .-..-.  $ ...-..-  @ .--.-.
""".split()  # noqa: SIM905 (a chart reads better than a list)
_CODES = dict(zip(_CHART[::2], _CHART[1::2], strict=True))
_CHARACTERS = {code: character for character, code in _CODES.items()}


class _Spaced(dict[int, str]):
    """A `str.translate` table that passes a character with no code through as its own token."""

    def __missing__(self, code: int) -> str:
        return chr(code) + " "


_STANDARD = _Spaced({ord(" "): "/ "})
for _character, _code in _CODES.items():
    _STANDARD[ord(_character)] = _STANDARD[ord(_character.lower())] = _code + " "
_PAPER = _Spaced({ord(c): code + " " for c, code in _CODES.items() if c.isalnum() or c in ".?/-()"})
_PAPER.update({ord(" "): " ", ord("\n"): "\n"})

_DOTS = "·•∙⋅●・"
_DASHES = "_‐‑‒–—―−"
_LOOK_ALIKES = str.maketrans(_DOTS + _DASHES, "." * len(_DOTS) + "-" * len(_DASHES))
_SIGN = f"[.{_DOTS}{_DASHES}-]"
_CODE = rf"{_SIGN}++(?![A-Za-z]{{2}})"


@register
class Morse(Cipher):
    """Write each character in Morse code. Only the case of A to Z is lost."""

    name = "morse"
    compat = COMPAT
    # A whole reply of codes and lone characters; or, in prose,
    # codes, with spaces, separators and characters that stand alone between them.
    span_pattern = (
        rf"\A(?=.{{0,200}}?[.-])\s*+(?:(?:{_SIGN}++|\S)(?:\s++|\Z))++\Z"
        rf"|(?<![\w.-]){_CODE}"
        rf"(?:(?:[\s/|]|[^\w\s`.{_DOTS}{_DASHES}-]|[^\W_](?![^\W_])){{1,80}}+{_CODE})++"
        r"(?: {1,2}[^\w\s`](?!\S))*+"
    )

    def encode(self, text: str) -> str:
        if self.compat == "standard":
            return text.translate(_STANDARD)[:-1]
        return text.upper().translate(_PAPER) + "\n"

    def decode(self, text: str) -> str:
        if self.compat != "standard":
            lines = text.removesuffix("\n").split("\n")
            return "\n".join(_letters(re.findall(r"([^ ]*) ", line), gap="") for line in lines)
        return _letters(text.split(" "), gap="/")

    def decode_span(self, span: str) -> str:
        marked = re.search(r"[/|]", span)
        # Where slashes part the words, a line break is only wrapping, or a break of its own.
        span = re.sub(r"(?<=\S)\r?\n(?=\S)", " " if marked else "\n", span)
        decoded, counts = [], Counter(span)
        for token in re.findall(rf"{_SIGN}+|[ \t]{{2,}}|[^ \t]", span):
            code = token.translate(_LOOK_ALIKES)
            if token in "/|" or token[0] in " \t":
                decoded.append(" " if token in "/|" or not marked else "")
            elif len(token) == 1 and token not in ".-" and counts[token] * 20 < len(span):
                decoded.append(token)  # A dash or bullet that passed through, not a sign.
            else:
                decoded.append(_CHARACTERS.get(code, LOST if code[0] in ".-" else token))
        return "".join(decoded)

    def explanation(self) -> str:
        gap = "a slash" if self.compat == "standard" else "two spaces"
        return (
            f"It is International Morse code, with a space between letters and {gap} between "
            "words. A character that has no code stands for itself."
        )


def _letters(tokens: list[str], gap: str) -> str:
    return "".join(" " if token == gap else _CHARACTERS.get(token, token) for token in tokens)
