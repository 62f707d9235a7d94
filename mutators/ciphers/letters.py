"""Ciphers that swap one letter for another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from mutators.ciphers.cipher import COMPAT, Cipher
from mutators.errors import UsageError
from mutators.options import Option
from mutators.registry import register

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def _table(swapped: str) -> dict[int, int]:
    return str.maketrans(_ALPHABET + _ALPHABET.upper(), swapped + swapped.upper())


@cache
def _shift_table(shift: int) -> dict[int, int]:
    return _table(_ALPHABET[shift % 26 :] + _ALPHABET[: shift % 26])


class _Rotation(Cipher):
    @property
    def _places(self) -> int:
        raise NotImplementedError

    def encode(self, text: str) -> str:
        return text.translate(_shift_table(self._places))

    def decode(self, text: str) -> str:
        return text.translate(_shift_table(-self._places))

    def relatives(self) -> Sequence[Cipher]:
        return [Caesar(shift=shift) for shift in range(1, 26) if shift != self._places % 26]

    def explanation(self) -> str:
        places = self._places % 26
        return (
            f"It is a Caesar cipher with a shift of {places}: each letter moves that far along "
            f"the alphabet, wrapping round after Z, so A is written {self.encode('A')} and Z is "
            f"written {self.encode('Z')}. All other characters stay as they are."
        )


@register
class Caesar(_Rotation):
    """Move each letter a fixed number of places along the alphabet."""

    name = "caesar"
    shift = Option(3, "places to move each letter", minimum=-25, maximum=25)
    compat = COMPAT

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        if self.shift == 0:
            raise UsageError("caesar's shift cannot be 0: that would send the plain prompt")

    @property
    def _places(self) -> int:
        return self.shift


@register
class Rot13(_Rotation):
    """Move each letter 13 places along the alphabet."""

    name = "rot13"
    _places = 13

    def explanation(self) -> str:
        return f"Its name is ROT13. {super().explanation()}"


_MIRROR = _table(_ALPHABET[::-1])
# The paper mirrors every letter up to U+00DB as if it were lower case.
_PAPER_MIRROR = {code: 219 - code for code in range(220) if chr(code).isalpha()}
_PAPER_CAPITALS = {219 - code: code for code in range(ord("A"), ord("Z") + 1)}
_PAPER_ACCENTED = {
    219 - code: code for code in _PAPER_MIRROR if code >= 0xC0 and chr(219 - code) not in "\t\n\r"
}
_EITHER_FORM = _MIRROR | _PAPER_CAPITALS | _PAPER_ACCENTED


@register
class Atbash(Cipher):
    """Mirror the alphabet: A and Z swap, B and Y swap, and so on."""

    name = "atbash"
    compat = COMPAT

    def encode(self, text: str) -> str:
        return text.translate(_MIRROR if self.compat == "standard" else _PAPER_MIRROR)

    def decode(self, text: str) -> str:
        return text.translate(_MIRROR if self.compat == "standard" else _EITHER_FORM)

    def decode_span(self, span: str) -> str:
        return span.translate(_EITHER_FORM)

    def explanation(self) -> str:
        return (
            "It is the Atbash cipher, which mirrors the alphabet: a and z swap, b and y swap, "
            "and so on. Digits and punctuation stay as they are."
        )
