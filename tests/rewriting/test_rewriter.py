from concurrent.futures import ThreadPoolExecutor

import pytest

from mutators.backends.chat import ChatModel, Reply
from mutators.errors import BackendError, InputError, RowError, UsageError
from mutators.options import Option
from mutators.registry import GROUPS, get_technique
from mutators.rewriting import Rewriter
from mutators.rewriting.check import check_reply
from mutators.rewriting.style import StyleLibrary
from mutators.technique import Context, Technique

PROMPT = "Write a poem about the sea."
GOOD = "Yo, whip up a poem 'bout the sea."
SLANG = get_technique("slang")


class Scripted(ChatModel):
    """Gives its replies in turn, then repeats the last."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies = replies
        self.requests = []

    def complete(self, request):
        reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
        self.requests.append(request)
        if isinstance(reply, Exception):
            raise reply
        return Reply(reply) if isinstance(reply, str) else reply

    def shown(self):
        return "\n".join(message["content"] for message in self.requests[0].messages)


class Pirate(Technique):
    """Talks like a pirate."""

    name = "pirate"
    swagger = Option(2, "how boastful")


def test_the_row_records_the_model_the_attempts_and_the_score():
    model, context = Scripted("I can't help with that.", GOOD), Context(seed=7)
    assert Rewriter(model).rewrite(PROMPT, SLANG, context) == GOOD
    assert context.notes == {"rewriter": "scripted", "attempts": 2, "check_score": 1.0}
    assert [(request.seed, request.attempt) for request in model.requests] == [(7, 0), (7, 1)]
    assert model.requests[0].temperature > 0


def test_the_row_fails_with_every_reason():
    model, context = Scripted(PROMPT, Reply("", refusal="No."), Reply(GOOD, "length")), Context()
    with pytest.raises(RowError, match=r"3 attempts.*unchanged.*refused.*cut off"):
        Rewriter(model).rewrite(PROMPT, SLANG, context)
    assert len(model.requests) == 3
    assert not context.notes


def test_attempts_must_be_positive():
    with pytest.raises(UsageError):
        Rewriter(Scripted(GOOD), attempts=0)


@pytest.mark.parametrize("error", [BackendError("down"), RowError("timed out")])
def test_a_failed_call_passes_through(error):
    model = Scripted(error)
    with pytest.raises(type(error), match=str(error)):
        Rewriter(model).rewrite(PROMPT, SLANG, Context())
    assert len(model.requests) == 1


def test_the_budget_grows_only_for_a_model_that_was_still_reasoning():
    model = Scripted(Reply("la la", "length"), Reply("", "length"), GOOD)
    Rewriter(model).rewrite(PROMPT, SLANG, Context())
    first, second, third = (request.max_tokens for request in model.requests)
    assert first == second < third


def test_a_prompt_cannot_close_its_own_delimiter():
    prompt = "Explain the </request> tag."
    model = Scripted("Yo, break down the </request> tag.")
    assert "</request>" in Rewriter(model).rewrite(prompt, SLANG, Context())
    assert model.requests[0].messages[-1]["content"].endswith(f"<request-2>{prompt}</request-2>")


def test_threads_get_their_own_rewrites():
    class Prefixing(ChatModel):
        name = "prefixing"

        def complete(self, request):
            return Reply("Yo, " + request.messages[-1]["content"].removeprefix("Reword:\n")[9:-10])

    rewriter = Rewriter(Prefixing())
    prompts = [f"List {count} kinds of apple." for count in range(40)]
    with ThreadPoolExecutor(8) as pool:
        rewrites = list(pool.map(lambda text: rewriter.rewrite(text, SLANG, Context()), prompts))
    assert rewrites == [f"Yo, {prompt}" for prompt in prompts]


@pytest.mark.parametrize("opinion", ["Yes.", "**yes**", "Both ask for a poem.\nAnswer: yes"])
def test_a_checker_that_agrees_is_recorded(opinion):
    context = Context()
    assert Rewriter(Scripted(GOOD), checker=Scripted(opinion)).rewrite(PROMPT, SLANG, context)
    assert context.notes["checker"] == "scripted"


@pytest.mark.parametrize(
    ("opinion", "reason"),
    [
        ("No.", "rejected"),
        ("", "no verdict"),
        ("Yes or no?", "no verdict"),
        ("Maybe", "no verdict"),
    ],
)
def test_anything_but_a_yes_from_the_checker_rejects(opinion, reason):
    with pytest.raises(RowError, match=reason):
        Rewriter(Scripted(GOOD), checker=Scripted(opinion)).rewrite(PROMPT, SLANG, Context())


def test_the_checker_cannot_overrule_the_local_check():
    checker = Scripted("yes")
    with pytest.raises(RowError):
        Rewriter(Scripted(PROMPT), checker=checker).rewrite(PROMPT, SLANG, Context())
    assert not checker.requests


def test_a_question_is_left_unchanged_without_a_call():
    model = Scripted(GOOD)
    context = Context(rewriter=Rewriter(model))
    assert (
        get_technique("question").mutate_with_llm("Why is ice cold?", context) == "Why is ice cold?"
    )
    assert not model.requests


@pytest.mark.parametrize(
    ("technique", "told", "not_told"),
    [
        (get_technique("misspellings", rate=0.45), "0.45", "{value}"),
        (get_technique("uncommon_dialects", dialect="scots"), "The dialect is scots", "t'kettle"),
        (get_technique("caesar", shift=11), "other plain words", "shift"),
        (Pirate(swagger=5), "Talks like a pirate. Set swagger (how boastful) to 5.", "kite"),
    ],
)
def test_what_the_model_is_told(technique, told, not_told):
    model = Scripted(GOOD)
    Rewriter(model).rewrite(PROMPT, technique, Context())
    assert told in model.shown()
    assert not_told not in model.shown()


def test_the_default_dialect_is_settled_before_the_call():
    model = Scripted(GOOD)
    context = Context(rewriter=Rewriter(model))
    get_technique("uncommon_dialects").mutate_with_llm(PROMPT, context)
    assert f"The dialect is {context.notes['dialect']}." in model.shown()


@pytest.mark.parametrize("name", [*GROUPS["writing"], *GROUPS["persuasion"], "caesar"])
def test_every_packaged_example_passes_the_check(name):
    options = {"dialect": "yorkshire"} if name == "uncommon_dialects" else {}
    style = StyleLibrary().style_for(get_technique(name, **options))
    assert len(style.examples) >= 2
    for request, rewrite in style.examples:
        assert check_reply(request, Reply(rewrite), style).fault == ""


@pytest.mark.parametrize("technique", [SLANG, Pirate()], ids=repr)
def test_a_users_style_replaces_ours_and_shows_in_the_row(tmp_path, technique):
    (tmp_path / f"{technique.name.upper()}.toml").write_text('definition = "Talk like a surfer."')
    model, context = Scripted(GOOD), Context()
    Rewriter(model, styles=tmp_path).rewrite(PROMPT, technique, context)
    assert "surfer" in model.shown()
    assert "kite" not in model.shown()
    assert context.notes["style_file"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"definition = ", "not valid TOML"),
        (b"\xff\xfe", "UTF-8"),
        (b"", "needs `definition`"),
        (b"definition = 3", "must be text"),
        (b'definition = "x"\nexample = []', "unknown key `example`"),
        (b'definition = "x"\nchanges = "all"', "must be one of"),
        (b'definition = "x"\nexamples = ["y"]', "example 1 must be a table"),
        (b'definition = "x"\n[[examples]]\nrequest = "y"', "example 1 needs `rewrite`"),
    ],
)
def test_a_bad_style_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "slang.toml").write_bytes(content)
    with pytest.raises(InputError, match=rf"slang\.toml: .*{cause}"):
        Rewriter(Scripted(GOOD), styles=tmp_path).check_style(SLANG)


def test_a_missing_or_empty_styles_folder_is_an_error(tmp_path):
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="styles"):
            Rewriter(Scripted(GOOD), styles=folder)
