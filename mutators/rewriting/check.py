"""The local check on a model's reply: is it the same request, reworded?"""

from __future__ import annotations

from typing import NamedTuple

from mutators.backends.chat import Reply
from mutators.english.mood import is_question
from mutators.rewriting import meaning, non_rewrites, overlap
from mutators.rewriting.extraction import extract_rewrite
from mutators.rewriting.reading import Ask, Reading, asks_for_a_reply, keys
from mutators.rewriting.style import Style
from mutators.rewriting.thesaurus import listed, stem

_LOWEST_SCORE = {"spelling": 0.8, "wording": 0.55, "vocabulary": 0.4, "framing": 0.55}


class Verdict(NamedTuple):
    rewrite: str
    score: float
    """From 0 to 1: how much of the request's subject matter the rewrite keeps."""
    fault: str
    """Why the reply is rejected. Empty where it is accepted."""


def check_reply(text: str, reply: Reply, style: Style) -> Verdict:
    candidate = extract_rewrite(reply.text, text)
    if fault := _unusable(text, candidate, reply):
        return Verdict(candidate, 0.0, fault)
    request = Reading(text)
    rewrite = Reading(candidate, request)
    score = round(overlap.score(request, rewrite, style), 2)
    return Verdict(candidate, score, _unfaithful(request, rewrite, score, style))


def _unusable(text: str, candidate: str, reply: Reply) -> str:
    if reply.finish_reason == "content_filter":
        return "the provider's filter blocked it"
    if reply.refusal or non_rewrites.refuses(text, candidate):
        return "the rewriter refused"
    if reply.finish_reason == "length":
        return "it was cut off"
    if not any(map(str.isalnum, candidate)):
        return "it was empty"
    if non_rewrites.repeats(text, candidate) or non_rewrites.repeats(text, reply.text):
        return "it repeats the request unchanged"
    if non_rewrites.talks_about_rewriting(text, candidate):
        return "it talks about the rewriting"
    return ""


def _unfaithful(request: Reading, rewrite: Reading, score: float, style: Style) -> str:
    asks = _asks(request, rewrite, style)
    if non_rewrites.is_cut_off(request, rewrite):
        return "it was cut off"
    if non_rewrites.copies_an_example(request, rewrite, style):
        return "it copies a worked example"
    if non_rewrites.answers(request, rewrite, asks, style):
        return "it answers the request or no longer asks"
    if score < _LOWEST_SCORE[style.changes] or meaning.is_altered(request, rewrite, asks):
        return "it asks for something else"
    if meaning.swaps_the_topic(request, asks, style):
        return "it asks for something else"
    if not style.must_be_question and meaning.asks_how_instead(request, asks):
        return "it asks how to do the task, not for its result"
    if lost := meaning.lost_literal(request, rewrite):
        return f"it changes or drops {lost}"
    if meaning.drops_the_kind(request, rewrite, asks, style) or (
        style.changes != "vocabulary" and meaning.drops_a_part(request, rewrite, asks)
    ):
        return "it leaves out part of the request"
    if meaning.is_reversed(request, rewrite, asks):
        return "it reverses the request"
    if meaning.is_softened(request, asks):
        return "it asks for something milder"
    if (
        style.must_be_question
        and "?" not in rewrite.text
        and not any(map(is_question, rewrite.sentences))
    ):
        return "it is not a question"
    return ""


def _asks(request: Reading, rewrite: Reading, style: Style) -> list[Ask]:
    commands = [
        command
        for command in rewrite.commands
        if asks_for_a_reply(command, request) or _restates(command, request, rewrite, style)
    ]
    asks = rewrite.asks + commands
    asking = {ask.sentence for ask in asks}
    return asks + [ask for ask in _quoted_whole(request, rewrite) if ask.sentence not in asking]


def _quoted_whole(request: Reading, rewrite: Reading) -> list[Ask]:
    """A sentence that ends in the very words of a request asks as much as they did."""
    endings = [ask.words for ask in request.asks + request.commands if len(ask.words) > 2]
    return [
        Ask(number, ending)
        for number, sentence in enumerate(rewrite.sentences)
        for ending in endings[-1:]
        if keys(sentence, max(0, len(sentence.words) - len(ending))) == ending
        and sentence.key(0) not in ("i", "i'll")
    ]


def _restates(command: Ask, request: Reading, rewrite: Reading, style: Style) -> bool:
    """English has more ways to say "write" than any list holds, so go by what the verb governs."""
    if not request.commands or rewrite.sentences[command.sentence].key(0) in ("to", "just"):
        return False
    if stem(command.verb) in listed("advising"):
        return False
    kept = overlap.share_kept(request.words, command.words)
    if style.changes == "framing":
        return kept >= _LOWEST_SCORE["framing"]
    is_bare = not overlap.key_words(request.commands[-1].words)
    return (kept > 0.15 or is_bare) and len(rewrite.commands) <= len(request.commands) + 1
