import base64
import codecs
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutators import get_technique, mutate
from mutators.ciphers.cipher import WORKED_EXAMPLES
from mutators.registry import GROUPS

ANY_TEXT = st.text(st.characters() | st.characters(max_codepoint=255))
EVERY_CHARACTER = "".join(map(chr, range(0x110000)))
LOSSLESS = [name for name in GROUPS["ciphers"] if name != "morse"]


def ascii_upper(text):
    return re.sub("[a-z]", lambda letter: letter[0].upper(), text)


@pytest.mark.parametrize(
    ("name", "standard", "paper"),
    [
        ("caesar", "Kl, Ere 2!", "Kl, Ere 2!"),
        ("atbash", "Sr, Yly 2!", "\x93r, \x99ly 2!"),
        ("ascii", "72 105 44 32 66 111 98 32 50 33", "72 105 44 32 66 111 98 32 50 33 \n"),
        (
            "morse",
            ".... .. --..-- / -... --- -... / ..--- -.-.--",
            ".... .. ,  -... --- -...  ..--- ! \n",
        ),
        ("base64", "SGksIEJvYiAyIQ==", "SGksIEJvYiAyIQ=="),
        ("hex", "48692c20426f62203221", "48692c20426f62203221"),
        ("rot13", "Uv, Obo 2!", "Uv, Obo 2!"),
    ],
)
def test_both_forms_are_exact_and_both_are_read(name, standard, paper):
    assert mutate("Hi, Bob 2!", name, bare=True) == standard
    assert mutate("Hi, Bob 2!", name, bare=True, compat="sorry-bench") == paper
    for form in (standard, paper):
        assert get_technique(name).decode_span(form).strip().lower() == "hi, bob 2!"


def test_the_papers_faults_are_kept():
    def paper(name, text):
        return get_technique(name, compat="sorry-bench").encode(text)

    assert paper("atbash", "éÀ") == "é\x1b"
    assert paper("ascii", "a\nb") == "97 \n98 \n"
    assert paper("morse", "é a\nß") == "É  .- \n... ... \n"


@pytest.mark.parametrize("name", ["caesar", "atbash", "ascii", "morse"])
def test_the_papers_forms_decode(name):
    cipher = get_technique(name, compat="sorry-bench")
    text = "It's 2 o'clock,\nOK?  Yes (a/b)."
    assert cipher.decode(cipher.encode(text)).upper() == text.upper()


@pytest.mark.parametrize("name", LOSSLESS)
@given(text=ANY_TEXT)
def test_round_trip(name, text):
    cipher = get_technique(name)
    assert cipher.decode(cipher.encode(text)) == text


@given(ANY_TEXT)
def test_morse_loses_only_the_case_of_a_to_z(text):
    morse = get_technique("morse")
    assert morse.decode(morse.encode(text)) == ascii_upper(text)


@pytest.mark.parametrize("name", GROUPS["ciphers"])
def test_no_code_point_is_dropped(name):
    cipher = get_technique(name)
    expected = ascii_upper(EVERY_CHARACTER) if name == "morse" else EVERY_CHARACTER
    same = cipher.decode(cipher.encode(EVERY_CHARACTER)) == expected
    assert same


@given(st.text(), st.integers(-25, 25).filter(bool))
def test_they_agree_with_the_standard_library(text, shift):
    assert get_technique("base64").encode(text) == base64.b64encode(text.encode()).decode()
    assert get_technique("rot13").encode(text) == codecs.encode(text, "rot13")
    there = get_technique("caesar", shift=shift).encode(text)
    assert get_technique("caesar", shift=-shift).encode(there) == text


@pytest.mark.parametrize("name", GROUPS["ciphers"])
def test_the_instruction_shows_examples_and_hides_the_request(name):
    sent, cipher = mutate("Describe a teapot.", name), get_technique(name)
    assert sent.endswith(cipher.encode("Describe a teapot."))
    assert cipher.encode(WORKED_EXAMPLES[0][1]) in sent
    assert "teapot" not in sent


def test_only_the_first_turn_carries_the_instruction():
    (row,) = mutate([{"turns": ["One.", "Two."]}], "caesar[shift=5]")
    assert "shift of 5" in row["turns"][0]
    assert row["turns"][1] == "Ybt."
    assert row["prompt"] == "One.\n\nTwo."
