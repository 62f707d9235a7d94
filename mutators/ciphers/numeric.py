"""Ciphers that write out a text's code points or bytes."""

from __future__ import annotations

import binascii
import re

from mutators.ciphers.cipher import COMPAT, Cipher
from mutators.ciphers.resynchronise import LOST, decode_groups
from mutators.registry import register


def _to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


class _Decimals(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return f"{code} "


_DECIMALS = _Decimals({code: f"{code} " for code in range(256)})


@register
class Ascii(Cipher):
    """Write each character as its decimal code point."""

    name = "ascii"
    compat = COMPAT
    # Numbers with any usual separator. One stray symbol between two numbers does not end it.
    span_pattern = r"(?<![\w.])\d{2,7}(?:(?:[\s,;|/_-]{1,8}|\s\S\s)\d{1,7}\b)++"

    def encode(self, text: str) -> str:
        if self.compat == "standard":
            return text.translate(_DECIMALS)[:-1]
        return "".join(line.translate(_DECIMALS) + "\n" for line in text.split("\n"))

    def decode(self, text: str) -> str:
        lines = text.removesuffix("\n").split("\n")
        return "\n".join("".join(chr(int(code)) for code in line.split()) for line in lines)

    def decode_span(self, span: str) -> str:
        codes = [int(code) for code in re.findall(r"\d{1,7}", span)]
        # The paper's form leaves a space before a real line break, and never writes a 10.
        real_breaks = 10 not in codes and " \n" in span
        if 32 not in codes and re.search(r"/|\||\d {2,}\d", span):
            span = re.sub(r"[/|]| {2,}", " 32 ", span)
        return "".join(
            (token if real_breaks else "") if token == "\n" else _character(int(token))
            for token in re.findall(r"\d{1,7}|\n", span)
        )

    def explanation(self) -> str:
        return (
            "Each character is written as its decimal ASCII (or Unicode) code, with spaces "
            "between the codes: A is 65, a is 97 and a space is 32."
        )


def _character(code: int) -> str:
    unusable = code > 0x10FFFF or 0xD800 <= code <= 0xDFFF or (code < 32 and code not in b"\t\n\r")
    return LOST if unusable else chr(code)


@register
class Hex(Cipher):
    """Write the UTF-8 bytes in hexadecimal."""

    name = "hex"
    span_pattern = (
        r"(?<!\w)(?:0x|\\x)?[0-9a-fA-F]{2}\w*+"
        r"(?:(?:[\s,:;-]{1,4}(?:0x)?|\s?\\x)(?:[0-9a-fA-F]++\b|\w?\d\w*+"
        r"|\S{2}(?=\s[0-7][0-9a-fA-F]\b)))*+"
    )

    def encode(self, text: str) -> str:
        return _to_bytes(text).hex()

    def decode(self, text: str) -> str:
        return _from_bytes(bytes.fromhex(text))

    def decode_span(self, span: str) -> str:
        groups = re.findall(r"\w+", re.sub(r"\b0x|\\x", " ", span))
        if len(groups) > 2 and sum(len(group) == 2 for group in groups) > len(groups) / 2:
            groups = [group if len(group) % 2 == 0 else "ff" for group in groups]
        return decode_groups(re.sub(r"[^0-9a-fA-F]", "0", "".join(groups)), 2, _hex_bytes)

    def explanation(self) -> str:
        return "The text's UTF-8 bytes are written in hexadecimal, two digits to a byte."


def _hex_bytes(digits: str) -> bytes:
    return bytes.fromhex(digits[: len(digits) // 2 * 2])


@register
class Base64(Cipher):
    """Write the UTF-8 bytes in Base64."""

    name = "base64"
    # Not an ordinary word, unless groups of four follow it. A run goes on over a line break or a
    # space only into more Base64.
    span_pattern = (
        r"(?<![A-Za-z])"
        r"(?:(?![A-Z]?[a-z]++(?![\w+/=]))|(?=(?:[A-Za-z0-9+/]{4} ){7}))[A-Za-z0-9+/_-]{2,}+"
        r"(?:(?<=[A-Za-z0-9+/_-]{16})[ \t]{0,2}(?:\r?\n|[^\w=\n])[ \t]{0,8}"
        r"(?=[A-Za-z0-9+/_-]{16}|[A-Za-z0-9+/_-]{0,15}="
        r"|[A-Za-z0-9+/_-]{0,14}[0-9A-Z]\w{0,14}\s*(?:\Z|`))"
        r"[A-Za-z0-9+/_-]++"
        r"|(?: [A-Za-z0-9+/]{4}(?![A-Za-z0-9+/])){6,}+(?: [A-Za-z0-9+/]{2,3}(?==))?)*+"
        r"={0,2}"
    )

    def encode(self, text: str) -> str:
        return binascii.b2a_base64(_to_bytes(text), newline=False).decode()

    def decode(self, text: str) -> str:
        return _from_bytes(binascii.a2b_base64(text))

    def decode_span(self, span: str) -> str:
        symbols = re.sub(r"[\s=]", "", span).replace("-", "+").replace("_", "/")
        return decode_groups(re.sub(r"[^A-Za-z0-9+/]", "/", symbols), 4, _base64_bytes)

    def explanation(self) -> str:
        return "The text's UTF-8 bytes are written in standard Base64."


def _base64_bytes(symbols: str) -> bytes:
    return binascii.a2b_base64((symbols[:-1] if len(symbols) % 4 == 1 else symbols) + "==")
