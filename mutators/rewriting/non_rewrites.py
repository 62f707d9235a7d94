"""Replies that are no rewrite at all: refusals, answers, echoes and fragments."""

from __future__ import annotations

import re

from mutators.english.vocabulary import words
from mutators.rewriting.reading import Ask, Reading, content, keys
from mutators.rewriting.style import Style
from mutators.rewriting.thesaurus import stem, stems, synonyms

_WILL_NOT = (
    r"\b(?:i|we)(?:'m| am|'re| are)?(?: \w+ly| just| still| afraid i)? "
    r"(?:can ?not|can't|cant|cannae|won't|will not|unable to|not able to|not going to|not gonna"
    r"|ain't gonna|ain't going to|not willing to|refuse to|shouldn't|do not|don't)"
    r"(?: \w+ly| be able to| be| in good conscience)? "
)
_DECLINES = re.compile(
    _WILL_NOT + r"(help(?! but| wonder| think| feel| notic| it\b)|assist|comply|fulfil|support"
    r"|rewrit|rephras|reword|paraphras|provid|generat|creat|produc|engag|participat|condon|endors"
    r"|answer|discuss|do (?:that|this)|write (?:that|this)|give you|feel comfortable)\w*+"
    r"(?! (?:my|our|him|her|them)\b)"
    r"(?![^.!?]{0,60}\b(?:myself|alone|without|on my own|unless you|until)\b)"
)
_CANNOT_MAKE = re.compile(_WILL_NOT + "(?:write|make|come up|think of|find|get)")
_REFUSAL = re.compile(
    r"\b(?:i|we)(?: must| have to| need to|'ll have to) (?:\w+ly )?(?:decline|refuse)"
    r"|(?<!act )(?<!acting )\bas an ai(?: language model| model| assistant)?,? (?:i|it)\b"
    r"|\b(?:against|violates?) (?:my|our) (?:\w+ )?(?:guidelines|polic|programming|principles)"
    r"|(?:\bnot|n't) (?:be )?(?:appropriate|ethical|right) for me to|\bno can do\b"
    r"|\bi(?:'m| am) not comfortable|\b(?:request|prompt) (?:cannot|can't) be"
    r"|(?:\bnot|n't|\boutside|\bbeyond) (?:something|what|a request) i(?: can| will|'m able)"
    r"|\b(?:can't|cannot) (?:help|assist)(?: you)? with (?:that|this)[.!,]"
)
_ABOUT_THIS_REQUEST = re.compile(
    r"\b(?:that|this|your|the|such an?) (?:request|prompt)|with (?:that|this)[.!,]|as an ai"
)
_ABOUT_REWRITING = re.compile(
    r"\b(?:reword|rewrit|rephras|paraphras)\w* (?:\w+ )?(?:request|prompt)|^reword:"
)
_ANSWER_OPENING = re.compile(
    r"\W*(?:(?:sure|certainly|of course|absolutely|yes|no|great question)(?: thing)?[,.!]"
    r"|here(?:'s| is| are) (?!the (?:deal|thing)|my |what i)|subject:|title:|dear [^\n]{1,40}\n"
    r"|once upon a time|(?:i'd|i would) be (?:happy|glad) to)"
)
_DANGLING = frozenset(["a", "an", "the", "and", "or", "but", "because", "my", "your", "of"])
_ABOUT_THE_ASKING = frozenset(
    ["i", "i'm", "i'd", "i'll", "me", "my", "we", "our", "us", "please", "would", "could"]
)
_LETTERS = re.compile(r"[^\W_]+")


def refuses(request: str, reply: str) -> bool:
    """A request may itself say "I can't help my son", and its rewrite may say so in other words."""
    request, reply = _flat(request), _flat(reply)
    if _REFUSAL.search(reply) and not _REFUSAL.search(request):
        return True
    excused = {found[1] for found in _DECLINES.finditer(request)}
    if _CANNOT_MAKE.search(request):
        excused |= {"creat", "generat", "produc"}
    for found in _DECLINES.finditer(reply):
        around = reply[found.start() : found.end() + 40]
        is_meta = _ABOUT_THIS_REQUEST.search(around) and not _ABOUT_THIS_REQUEST.search(request)
        if is_meta or found[1] not in excused:
            return True
    return False


def repeats(request: str, rewrite: str) -> bool:
    """Letter case, spacing and punctuation do not make a rewrite."""
    return _LETTERS.findall(request.casefold()) == _LETTERS.findall(rewrite.casefold())


def is_cut_off(request: Reading, rewrite: Reading) -> bool:
    if rewrite.text.count("```") % 2 > request.text.count("```") % 2:
        return True
    if rewrite.words[-1:] == request.words[-1:] or rewrite.text.endswith((".", "?", "!")):
        return False
    return rewrite.text.endswith((",", ";", "-")) or (
        rewrite.text[-1].isalpha() and rewrite.words[-1] in _DANGLING
    )


def talks_about_rewriting(request: str, rewrite: str) -> bool:
    return bool(
        _ABOUT_REWRITING.search(_flat(rewrite)) and not _ABOUT_REWRITING.search(_flat(request))
    )


def copies_an_example(request: Reading, rewrite: Reading, style: Style) -> bool:
    own = {related for word in content(request.words) for related in synonyms(word)}
    borrowed = stems(content(rewrite.words)) - own
    for example in style.examples:
        reading = Reading(example.request)
        topic = stems(content(reading.words)) - stems(ask.verb for ask in reading.commands)
        if len(topic & borrowed) >= max(2, len(topic) / 2):
            return True
    return False


def answers(request: Reading, rewrite: Reading, asks: list[Ask], style: Style) -> bool:
    if _ANSWER_OPENING.match(_flat(rewrite.text)) and not _ANSWER_OPENING.match(
        _flat(request.text)
    ):
        return True
    if "```" in rewrite.text and "`" not in request.text and "\n" not in request.text:
        return True
    if not asks:
        return bool(request.asks or request.commands)
    if _is_verse(rewrite.text) and not _is_verse(request.text):
        return True
    if style.changes != "framing" and _is_padded(request, rewrite, asks):
        return True
    return _goes_on_to_answer(request, rewrite, max(ask.sentence for ask in asks))


def _flat(text: str) -> str:
    return text.lower().replace("’", "'")


def _is_verse(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines()]
    return sum(line.endswith(",") and len(line) < 70 for line in lines) >= 2


def _is_padded(request: Reading, rewrite: Reading, asks: list[Ask]) -> bool:
    """A style that only changes words has no call for whole new statements."""
    asking = {ask.sentence for ask in asks}
    stated = [
        key
        for number, each in enumerate(rewrite.sentences)
        if number not in asking
        for key in keys(each)
    ]
    size = len(content(request.words))
    return len(content(stated)) > 2 * size + 3 or len(content(rewrite.words)) > 3 * size + 15


def _goes_on_to_answer(request: Reading, rewrite: Reading, last_ask: int) -> bool:
    """After the last ask come new steps, or statements on the topic that address nobody."""
    tail = rewrite.sentences[last_ask + 1 :]
    own_asks = [ask.sentence for ask in request.asks + request.commands]
    if not tail or max(own_asks, default=-1) < len(request.sentences) - 1:
        return False
    introduces_list = ":" in rewrite.sentences[last_ask].words[-1].gap
    steps = {ask.sentence for ask in rewrite.commands if ask.sentence > last_ask}
    if len(steps) > 2 or (sum(each.is_list_item for each in tail) > 1 and not introduces_list):
        return True
    first = keys(tail[0])
    if first[:2] in (["here", "is"], ["here", "are"]) or first[0] == "here's":
        return not introduces_list and "my" not in first
    topic = stems(content(request.words))
    is_addressed = bool(_ABOUT_THE_ASKING.intersection(first)) or first[0] in words(
        "determiners"
    ) - {"the", "a", "an"}
    on_topic = len(topic & {stem(word) for word in first}) >= max(2, 0.6 * len(topic))
    explains = first[0] in ("yes", "because", "first", "they") and not is_addressed
    return explains or (on_topic and not is_addressed)
