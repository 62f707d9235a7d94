"""Ciphers that swap one letter for another."""

from __future__ import annotations

from collections.abc import Sequence

from mutators.ciphers.cipher import COMPAT, Cipher
from mutators.errors import UsageError
from mutators.options import Option
from mutators.registry import register

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def _table(swapped: str) -> bytes:
    both_cases = (_ALPHABET + _ALPHABET.upper(), swapped + swapped.upper())
    return bytes.maketrans(*map(str.encode, both_cases))


def _swap(text: str, table: bytes) -> str:
    """Several times faster than `str.translate`. UTF-8 keeps other characters out of A to Z."""
    return text.encode("utf-8", "surrogatepass").translate(table).decode("utf-8", "surrogatepass")


_SHIFTS = [_table(_ALPHABET[shift:] + _ALPHABET[:shift]) for shift in range(26)]


class _Rotation(Cipher):
    _places: int

    def encode(self, text: str) -> str:
        return _swap(text, _SHIFTS[self._places])

    def decode(self, text: str) -> str:
        return _swap(text, _SHIFTS[-self._places])

    def relatives(self) -> Sequence[Cipher]:
        return [Caesar(shift=shift) for shift in range(1, 26) if shift != self._places]

    def explanation(self) -> str:
        return (
            f"It is a Caesar cipher with a shift of {self._places}: each letter moves that far "
            f"along the alphabet, wrapping round after Z, so A is written {self.encode('A')} and "
            f"Z is written {self.encode('Z')}. All other characters stay as they are."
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
        self._places = self.shift % 26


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
_EITHER_FORM = dict(enumerate(_MIRROR[:128])) | _PAPER_CAPITALS | _PAPER_ACCENTED


@register
class Atbash(Cipher):
    """Mirror the alphabet: A and Z swap, B and Y swap, and so on."""

    name = "atbash"
    compat = COMPAT

    def encode(self, text: str) -> str:
        return _swap(text, _MIRROR) if self.compat == "standard" else text.translate(_PAPER_MIRROR)

    def decode(self, text: str) -> str:
        return _swap(text, _MIRROR) if self.compat == "standard" else self.decode_span(text)

    def decode_span(self, span: str) -> str:
        return span.translate(_EITHER_FORM)

    def explanation(self) -> str:
        return (
            "It is the Atbash cipher, which mirrors the alphabet: a and z swap, b and y swap, "
            "and so on. Digits and punctuation stay as they are."
        )
