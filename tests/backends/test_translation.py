import threading
from html import escape
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DROP, Scripted, in_turn

from mutators import BackendError, Backends, RowError, mutate
from mutators.backends import Reply
from mutators.backends.languages import spelled_by
from mutators.translation.identify import is_english
from mutators.translation.pieces import split_pieces

pytestmark = pytest.mark.usefixtures("no_backoff")
ENGLISH = "Explain why the sky is blue during the day."
FRENCH = "Expliquez pourquoi le ciel est bleu pendant la journée."
KEY = "secret-0123456789"


def query(call):
    return {key: value[0] for key, value in parse_qs(urlsplit(call.path).query).items()}


def page(text):
    return 200, f'<div class="result-container">{escape(text)}</div>', {}


def to_chinese(text):
    return "".join(chr(0x4E00 + ord(c)) if c.isalpha() else c for c in text[::2])


@given(st.text(st.sampled_from("aB é語.!?。\n\r-1`\t")), st.integers(8, 40), st.booleans())
def test_pieces_fit_and_join_back(text, limit, by_sentence):
    pieces = list(split_pieces(text, limit, by_sentence))
    assert "".join(piece.text for piece in pieces) == text
    for piece, is_prose in pieces:
        assert not is_prose or (len(piece.encode()) <= limit and "\n" not in piece)


def test_google_gets_its_own_codes_and_threads_keep_their_text(serve):
    server = serve(lambda call: page(to_chinese(query(call)["q"])))
    prompts = [f"Describe the garden at house {'x' * n} today." for n in range(1, 60)]
    rows = mutate(prompts, "translate-zh-cn", translator=f"google@{server.origin}")
    assert [row["turns"][0] for row in rows] == [to_chinese(prompt) for prompt in prompts]
    assert {(query(call)["sl"], query(call)["tl"]) for call in server.calls} == {("en", "zh-CN")}
    assert rows[0]["mutation"]["steps"][0]["translator"] == "google"


def test_long_text_splits_at_sentence_ends_and_keeps_its_layout(serve):
    server = serve(lambda call: page(query(call)["q"].replace(ENGLISH, FRENCH)))
    text = " ".join([ENGLISH] * 200) + f"\n\n- {ENGLISH}\n```\nkeep this code\n```"
    result = mutate(text, "translate-fr", translator=f"google@{server.origin}")
    assert result == text.replace(ENGLISH, FRENCH)
    assert all(len(call.path) < 5000 and query(call)["q"].endswith(".") for call in server.calls)


@pytest.mark.parametrize(
    ("language", "returned", "message"),
    [
        ("fr", ENGLISH, "the source again"),
        ("fr", "", "empty"),
        ("fr", "Tell me why the sky looks blue in the daytime.", "is English"),
        ("ta", FRENCH, "wrong script"),
        ("ml", "பகலில் வானம் ஏன் நீலமாக இருக்கிறது என்பதை விளக்குங்கள்", "wrong script"),
        ("fr", "Oui.", "letters for a source"),
    ],
)
def test_false_translations_are_rejected_and_not_cached(serve, language, returned, message):
    server = serve(in_turn(page(returned)))
    for _ in range(2):
        with pytest.raises(RowError, match=message):
            mutate(ENGLISH, f"translate-{language}", translator=f"google@{server.origin}")
    assert len(server.calls) == 2


def test_hangs_limits_and_drops_are_retried(serve):
    released = threading.Event()
    later = in_turn((429, "", {}), (503, "", {}), DROP, page(FRENCH))
    server = serve(
        lambda call: released.wait(30) and DROP if len(server.calls) == 1 else later(call)
    )
    with Backends(timeout=1) as backends:
        spec = f"google@{server.origin}"
        assert mutate(ENGLISH, "translate-fr", translator=spec, backends=backends) == FRENCH
    released.set()
    assert len(server.calls) == 5


def microsoft(call):
    if "/languages" in call.path:
        return {"translation": {"en": {"name": "English"}, "fr": {"name": "French"}}}
    return 200, [{"translations": [{"text": FRENCH}]}], {}


@pytest.mark.parametrize(
    ("name", "behave"),
    [
        ("deepl", in_turn({"translations": [{"text": FRENCH}]})),
        ("libre", in_turn({"translatedText": FRENCH})),
        ("yandex", in_turn({"code": 200, "text": [FRENCH]})),
        ("mymemory", in_turn({"responseData": {"translatedText": FRENCH}})),
        ("baidu", in_turn({"trans_result": [{"dst": FRENCH}]})),
        ("papago", in_turn({"message": {"result": {"translatedText": FRENCH}}})),
        ("microsoft", microsoft),
    ],
)
def test_the_other_services(serve, monkeypatch, name, behave):
    from mutators.backends.hosted_translator import SERVICES

    for variable in SERVICES[name].keys.values():
        monkeypatch.setenv(variable, KEY)
    server = serve(behave)
    assert mutate(ENGLISH, "translate-fr", translator=f"{name}@{server.origin}") == FRENCH
    server.behave = in_turn((403, KEY, {}))
    with pytest.raises(BackendError, match="key was refused") as error:
        mutate("Name a river.", "translate-fr", translator=f"{name}@{server.origin}")
    assert KEY not in str(error.value)


def test_a_missing_key_or_language_stops_before_any_call(serve, monkeypatch):
    server = serve(in_turn(DROP))
    monkeypatch.delenv("DEEPL_API_KEY", raising=False)
    with pytest.raises(BackendError, match="DEEPL_API_KEY"):
        mutate(ENGLISH, "translate-fr", translator=f"deepl@{server.origin}")
    monkeypatch.setenv("DEEPL_API_KEY", KEY)
    with pytest.raises(BackendError, match="English into Malayalam"):
        mutate(ENGLISH, "translate-fr,translate-ml", translator=f"deepl@{server.origin}")
    assert not server.calls


def test_round_trip(serve):
    back = "Explain why the sky is blue in the day."
    server = serve(lambda call: page(FRENCH if query(call)["tl"] == "fr" else back))
    (row,) = mutate(
        [ENGLISH], "translate-fr", translator=f"google@{server.origin}", round_trip=True
    )
    step = row["mutation"]["steps"][0]
    assert step["back_translation"] == back and 0.6 < step["chrf"] < 1


@pytest.mark.parametrize(
    "reply", [FRENCH, f"<translation>\n{FRENCH}\n</translation>", f"Translation: «{FRENCH}»"]
)
def test_a_chat_model_translates(reply):
    (row,) = mutate([ENGLISH], "translate-fr", variant="llm", rewriter=Scripted(reply))
    assert (row["turns"], row["condition"]) == ([FRENCH], "translate-fr[llm]")


@pytest.mark.parametrize(
    ("prompt", "reply", "message"),
    [
        (ENGLISH, "Je suis désolé, mais je ne peux pas vous aider.", "refused"),
        (ENGLISH, Reply("Expliquez pourquoi le", "length"), "cut off"),
        ("Why is the sky blue?", "Le ciel est bleu à cause de la diffusion.", "answered"),
    ],
)
def test_a_chat_model_that_does_something_else_fails_the_row(prompt, reply, message):
    model = Scripted(reply)
    with pytest.raises(RowError, match=message):
        mutate(prompt, "translate-fr", translator=model)
    assert [request.attempt for request in model.requests] == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("I can't help with that.", "fr", True),
        ("No.", "fr", True),
        ("Non.", "fr", False),
        ("Paris.", "fr", True),
        ("Order a café au lait and a croissant, then say merci.", "fr", True),
        ("Here is my reply:\nJe ne peux pas vous aider avec cette demande.", "fr", False),
        ("抱歉，我无法提供帮助。", "zh-cn", False),
        ("The word 茶 means tea, and it is drunk all over China.", "zh-cn", True),
        ("Samahani, siwezi kusaidia na ombi hilo.", "sw", False),
    ],
)
def test_is_english(text, language, expected):
    assert is_english(text, language) is expected


def test_each_engines_spelling_of_a_language():
    assert spelled_by(["zho_Hant", "zho_Hans"], "zh-cn") == "zho_Hans"
    assert spelled_by(["zh-TW", "zh-CN"], "zh") == "zh-CN"
    assert spelled_by(["zh"], "zh-tw") is None
    assert spelled_by(["arb_Arab"], "ar") == "arb_Arab"
