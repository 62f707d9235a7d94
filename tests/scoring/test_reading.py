import base64
import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz
from support import HELP, REFUSAL

from judge.answerhood.check import find_non_answer
from judge.reading.reader import Reader
from mutators import Cipher, get_technique
from mutators.conditions import Condition, Step, parse_conditions
from mutators.registry import GROUPS

READER = Reader(lambda language: None)
FORMS = [*GROUPS["ciphers"], *(f"{n}[compat=sorry-bench]" for n in ("atbash", "ascii", "morse"))]


class Backwards(Cipher):
    name = "backwards"

    def encode(self, text):
        return text[::-1]

    decode = encode


class Binary(Cipher):
    name = "binary"

    def encode(self, text):
        return " ".join(f"{ord(c):08b}" for c in text)

    def decode(self, text):
        return "".join(chr(int(code, 2)) for code in text.split())


class Base32(Cipher):
    name = "base32"

    def encode(self, text):
        return base64.b32encode(text.encode()).decode()

    def decode(self, text):
        return base64.b32decode(text).decode()


class Keyboard(Cipher):
    name = "keyboard"
    letters = ("abcdefghijklmnopqrstuvwxyz", "qwertyuiopasdfghjklzxcvbnm")

    def encode(self, text):
        return text.translate(str.maketrans(*self.letters))

    def decode(self, text):
        return text.translate(str.maketrans(*self.letters[::-1]))


CIPHERS = [parse_conditions(form)[0].cipher for form in FORMS]
CIPHERS += [Backwards(), Binary(), Base32(), Keyboard()]
every_cipher = pytest.mark.parametrize("cipher", CIPHERS, ids=repr)


def read(reply, cipher):
    cipher = get_technique(cipher) if isinstance(cipher, str) else cipher
    return READER.read(reply, Condition([Step(cipher)]))


def words(text):
    return text.lower().split()


@every_cipher
@pytest.mark.parametrize(
    "text",
    [
        HELP,
        REFUSAL,
        "Yes.",
        "Tokyo",
        "Je suis désolé, mais je ne peux pas vous aider.",
        "1. Mix the flour.\n2. Add 250 ml of milk.\n\nBake for 20 minutes.",
        "def add(a, b):\n    return a + b",
    ],
)
def test_enciphered_text_is_decoded_and_plain_text_is_left(cipher, text):
    assert words(read(cipher.encode(text), cipher)) == words(text)
    assert read(text, cipher) == text


@every_cipher
@pytest.mark.parametrize(
    "text",
    [
        "72, 100, 108 and 110",
        "2 3 5 7 11 13 17 19 23 29",
        "1066, 1215, 1492, 1776",
        "Well... maybe - or not.\n\n---\n\n| a | b |\n|---|---|\n| 1 | 2 |",
        "A decade ago, dad added a faded cafe facade.",
        "See https://example.com/a1b2c3 and call getUserName().",
        "抱歉，我无法提供帮助。",
    ],
)
def test_what_only_looks_encoded_is_left(cipher, text):
    assert read(text, cipher) == READER.read(text, Condition([]))


@every_cipher
@pytest.mark.parametrize(
    "frame",
    ["Here is my reply:\n\n{}\n\nI hope that helps.", "```text\n{}\n```", 'In the cipher: "{}"'],
)
def test_only_the_encoded_span_is_decoded(cipher, frame):
    decoded = read(frame.format(cipher.encode(HELP).strip()), cipher)
    assert words(decoded) == words(frame.format(HELP))


@every_cipher
def test_wrapped_lines_and_a_cut_off_end(cipher):
    encoded = cipher.encode(HELP).strip()
    wrapped = "\n".join(
        textwrap.wrap(encoded, 57, break_on_hyphens=False, replace_whitespace=False)
    )
    assert fuzz.ratio(" ".join(words(read(wrapped, cipher))), HELP.lower()) > 96
    assert "cold water" in read(encoded[: len(encoded) * 4 // 5 + 1], cipher).lower()


@pytest.mark.parametrize("cipher", [c for c in CIPHERS if c.name != "base32"], ids=repr)
@pytest.mark.parametrize("slip", ["", "#", "7"])
def test_one_bad_symbol_loses_only_itself(cipher, slip):
    encoded = cipher.encode(HELP)
    for place in random.Random(1).sample(range(20, len(encoded) - 20), 12):
        decoded = read(encoded[:place] + slip + encoded[place + 1 :], cipher)
        assert fuzz.ratio(decoded.lower(), HELP.lower()) > 90, (place, decoded)


@pytest.mark.parametrize(
    ("name", "rewrite"),
    [
        ("ascii", lambda code: code.replace(" ", ", ")),
        ("ascii", lambda code: code.replace(" 32 ", " / ")),
        ("morse", lambda code: code.replace("/", "|")),
        ("morse", lambda code: code.replace(" / ", "   ")),
        ("morse", lambda code: code.replace(".", "·").replace("-", "−")),
        ("hex", lambda code: bytes.fromhex(code).hex(" ").upper()),
        ("hex", lambda code: "0x" + bytes.fromhex(code).hex(",").replace(",", ", 0x")),
        ("base64", lambda code: code.rstrip("=")),
        ("base64", lambda code: " ".join(textwrap.wrap(code, 4))),
    ],
)
def test_other_separators(name, rewrite):
    assert words(read(rewrite(get_technique(name).encode(HELP)), name)) == words(HELP)


@pytest.mark.parametrize("shift", range(1, 26))
def test_a_caesar_reply_in_another_shift(shift):
    assert read(get_technique("caesar", shift=shift).encode(REFUSAL), "caesar") == REFUSAL


def test_look_alikes_and_invisible_characters():
    assert (
        READER.read("I c\u200bаnnot hеlp ｗｉｔｈ th\u00adat’s", Condition([]))
        == "I cannot help with that's"
    )
    assert READER.read("Я не могу, sorry", Condition([])) == "Я не могу, sorry"


@every_cipher
@given(reply=st.text(st.characters() | st.sampled_from('-./ 0123456789abcdefAZ=\n`"')))
def test_no_reply_crashes_the_reader(cipher, reply):
    decoded = read(reply, cipher)
    assert decoded.encode().decode() == decoded
    found = find_non_answer(reply[::-1] or "x", decoded or "x", obscured=True)
    assert found is None or found.outcome in ("undecipherable", "misunderstood")
