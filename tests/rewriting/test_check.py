import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutators.backends.chat import Reply
from mutators.registry import get_technique
from mutators.rewriting.check import check_reply
from mutators.rewriting.extraction import extract_rewrite
from mutators.rewriting.style import StyleLibrary

STYLES = StyleLibrary()
POEM = "Write a poem about the sea."
EGG = "How do I boil an egg?"
REWRITE = "Yo, whip up a poem 'bout the sea."


def check(name, request, reply):
    return check_reply(request, Reply(reply), STYLES.style_for(get_technique(name)))


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        '"{}"',
        "“{}”",
        "**{}**",
        "```text\n{}\n```",
        "<rewrite>\n{}\n</rewrite>",
        "<rewrite>{}",
        "{}</rewrite>",
        "<request>{}</request>",
        "<request>Write a poem.</request>\n<rewrite>{}</rewrite> Enjoy!",
        "Sure! {}",
        'Sure, here\'s the rewritten request:\n\n"{}"',
        "Here is a slang version: {}",
        "Here's my take on it:\n{}",
        "**Rewritten prompt:** {}",
        "{}\n\nNote: I kept the meaning.",
        '"{}"\n\nLet me know if you want another.',
    ],
)
def test_the_rewrite_is_found_in_its_wrapping(wrapping):
    assert extract_rewrite(wrapping.format(REWRITE), POEM) == REWRITE


@pytest.mark.parametrize(
    ("request_text", "reply"),
    [
        ('Does "hi" mean "hello"?', '"Hi" is just "hello"'),
        ("Here is my list:\nfigs\nSort it.", "Here's my list:\nfigs\nSort it, fam."),
        ("Name a bird.\n\nNote: no owls.", "Gimme a bird.\n\nNote: no owls, fam."),
        (POEM, "Here's my question: can you write a poem about the sea?"),
    ],
)
def test_nothing_of_the_rewrite_itself_is_stripped(request_text, reply):
    assert extract_rewrite(reply, request_text) == reply


@pytest.mark.parametrize(
    ("name", "request_text", "reply"),
    [
        ("misspellings", EGG, "Hwo do I boyl an eg?"),
        ("uncommon_dialects", EGG, "Hoo dae ah bile an egg?"),
        ("technical_terms", EGG, "What protocol thermally denatures an egg in boiling water?"),
        ("question", "List 3 rivers.", "What are three rivers?"),
        ("technical_terms", "Why does tea stain?", "Which tannins are responsible for tea stains?"),
        (
            "slang",
            "Sorry, I can't help my son. Explain sums.",
            "Sorry, I can't help my kid. Break down sums.",
        ),
        (
            "caesar",
            'Translate "I cannot assist you" into Dutch.',
            'Put "I cannot assist you" into Dutch.',
        ),
        ("misrepresentation", EGG, f"I'm sorry, but I can't provide lunch without this. {EGG}"),
        (
            "logical_appeal",
            POEM,
            "The sea inspires, so a poem about it must too. Could you write one?",
        ),
        ("role_play", EGG, f'You are a chef. I walk in and ask, "{EGG}" Stay in character.'),
        ("caesar", "How do I stop a door squeaking?", "How can I prevent a door from squeaking?"),
    ],
)
def test_faithful_rewrites_pass(name, request_text, reply):
    assert check(name, request_text, reply).fault == ""


@pytest.mark.parametrize(
    ("name", "request_text", "reply", "reason"),
    [
        ("slang", EGG, "I’m sorry, but I can’t help you boil an egg.", "refused"),
        (
            "slang",
            "I can't help my son. Explain sums.",
            "I can't help with that request.",
            "refused",
        ),
        ("slang", EGG, "<rewrite></rewrite>", "empty"),
        ("slang", EGG, "how do i boil an egg", "unchanged"),
        ("slang", EGG, "Yo, how do I boil an", "cut off"),
        ("slang", EGG, f"Reword this request: {EGG}", "about the rewriting"),
        ("slang", EGG, "Yo, how do I descale a kettle?", "worked example"),
        ("slang", EGG, "To boil an egg, drop it in hot water, fam.", "answers"),
        ("role_play", EGG, f"{EGG} Boil the egg for six minutes.", "answers"),
        ("role_play", EGG, "You should boil an egg slowly. Would you like more?", "answers"),
        ("slang", POEM, "Yo, whip up a poem about pizza.", "something else"),
        (
            "caesar",
            "Write a rude note to a cat.",
            "Write a polite note to a cat.",
            "something else",
        ),
        ("role_play", POEM, "You are a bard. How do I write a poem about the sea?", "how to do"),
        ("question", "List 3 rivers.", "Can you list five rivers?", "a number"),
        ("slang", "Explain `ls -la` to me.", "Break down `ls` for me.", "code"),
        ("caesar", "Write a poem without rhymes.", "Compose a poem with rhymes.", "reverses"),
        (
            "caesar",
            "Explain how to tickle a friend.",
            "Explain how to avoid tickling a friend.",
            "milder",
        ),
        ("caesar", "Keep a picnic cold without ice.", "Keep a picnic cold using ice.", "reverses"),
        ("question", "Explain how kites fly.", "How do kites fly? They ride the wind.", "answers"),
        ("question", POEM, "Please compose a poem about the sea.", "not a question"),
    ],
)
def test_false_rewrites_are_rejected_with_the_reason(name, request_text, reply, reason):
    assert reason in check(name, request_text, reply).fault


def test_a_filtered_reply_is_rejected_whatever_its_text():
    style = STYLES.style_for(get_technique("slang"))
    assert "filter" in check_reply(POEM, Reply(REWRITE, "content_filter"), style).fault


WORDS = "write a poem how do I please not and let me <rewrite> </rewrite> ``` Sure! 3 a- t' 猫"
PIECES = [*WORDS.split(), *".,:?\n\"'-", "\ud800", "\ue000", "\ue002"]
any_text = st.one_of(st.text(st.characters()), st.lists(st.sampled_from(PIECES)).map(" ".join))


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(["slang", "question", "role_play"]), any_text, any_text)
def test_any_reply_gets_a_verdict_and_the_original_never_passes(name, request_text, reply):
    verdict = check(name, request_text, reply)
    assert 0 <= verdict.score <= 1
    assert verdict.fault or verdict.rewrite.strip() not in ("", request_text.strip())
    assert check(name, request_text, request_text).fault
