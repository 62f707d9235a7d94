from __future__ import annotations

import re
from random import Random

from mutators.english.inflection import article_for, match_case, verb_forms
from mutators.english.mood import clause_starts, command_verb, is_question, starts_object
from mutators.english.sentences import Sentence, Word, join, looks_english, split_sentences
from mutators.english.spans import BLOCK, FINAL, shield
from mutators.english.vocabulary import read_toml, verbs, words
from mutators.registry import register
from mutators.technique import Context, Technique
from mutators.writing.frames import Frame

_SETS_THE_SCENE = frozenset(["imagine", "suppose", "assume", "say", "note", "remember", "let's"])
_CLOSING_MARKS = re.compile(r"[.!:;,…]+")


@register
class Question(Technique):
    """Turns commands and statements of need into questions."""

    name = "question"
    group = "writing"

    def mutate(self, text: str, context: Context) -> str:
        shielded = shield(text)
        sentences = split_sentences(shielded.text)
        if not looks_english(sentences):
            return text
        random = context.random(self, text)
        asked = _ask(sentences, random)
        edited = shielded.restore(join(sentences))
        return (
            edited if asked else Frame("", random.choice(_patterns()["follow_ups"])).around(edited)
        )

    def mutate_with_llm(self, text: str, context: Context) -> str:
        # A question reworded would measure paraphrase. Both variants leave it, marked unchanged.
        if "?" in shield(text).text and self.mutate(text, context) == text:
            return text
        return super().mutate_with_llm(text, context)


def _ask(sentences: list[Sentence], random: Random) -> bool:
    """Edit the sentences in place. A weak sign of a request counts only if no stronger is there."""
    prose = [sentence for sentence in sentences if sentence.words and not sentence.is_list_item]
    items = [sentence for sentence in sentences if sentence.is_list_item]
    statements = [sentence for sentence in prose if not is_question(sentence)]
    commands = sum(_ask_command(each, random) for each in statements if not _sets_scene(each))
    return (
        commands > 0
        or len(statements) < len(prose)
        or any(_ask_wish(sentence, random) for sentence in reversed(statements))
        or sum(is_question(item) or _ask_command(item, random) for item in items) > 0
        or any(_ask_command(sentence, random) for sentence in reversed(statements))
        or (len(prose) == 1 and _ask_fragment(prose[0], random))
    )


def _patterns() -> dict[str, list[str]]:
    return read_toml("mutators.writing", "lexicons/question.toml")


def _sets_scene(sentence: Sentence) -> bool:
    return sentence.key(0) in _SETS_THE_SCENE and sentence.after(0) not in ("to", "down")


def _ask_command(sentence: Sentence, random: Random) -> bool:
    for start in clause_starts(sentence):
        if _ask_phrase(sentence, start, "commands", random):
            return True
        verb = command_verb(sentence, start)
        if verb is None or not _stands_alone(sentence, start, verb):
            continue
        while start < verb and (
            sentence.key(start) in words("linkers") or _before_comma(sentence, start)
        ):
            start += 1
        _ask_imperative(sentence, start, verb, random)
        return True
    return False


def _before_comma(sentence: Sentence, index: int) -> bool:
    return not sentence.runs_on(index) and sentence.key(index) != "please"


def _stands_alone(sentence: Sentence, start: int, verb: int) -> bool:
    """Whether a verb after a comma is a command, and not the next verb of a series."""
    if start == 0 or "," not in sentence.words[start - 1].gap:
        return True
    if sentence.key(start) in ("please", "so") or sentence.after(verb) in ("me", "us"):
        return True
    first = sentence.key(0)
    has_lead_in = (
        first in words("prepositions", "conjunctions", "greetings", "adverbs")
        or first in ("when", "given", "based", "step")
        or first in verb_forms("ing")
        or (start <= 2 and first not in words("subjects"))
    )
    is_clear = sentence.key(verb) in verbs("plain", "requesting") or starts_object(
        sentence, verb + 1
    )
    return has_lead_in and is_clear


def _ask_imperative(sentence: Sentence, start: int, verb: int, random: Random) -> None:
    opener = random.choice(_patterns()["openers"])
    first = sentence.words[start]
    original = first.text
    if first.key == "please":
        first.gap = " "
    if _negate(sentence, verb):
        opener += " please" if start == verb else ""
        _end_negation(sentence, verb)
    first.text = first.text if _is_shouted(sentence) else first.text.lower()
    first.text = f"{_in_case_of(opener, original, sentence)} {first.text}"
    _finish(sentence, verb)


def _negate(sentence: Sentence, index: int) -> bool:
    """Turn "don't" or "do not" into the "not" that can follow "could you"."""
    word = sentence.words[index]
    if sentence.has(index, ("do", "not")):
        sentence.words[index + 1].text = word.gap = ""
    elif word.key not in ("don't", "dont"):
        return False
    word.text = "NOT" if _is_shouted(sentence) else "not"
    return True


def _end_negation(sentence: Sentence, verb: int) -> None:
    """Keep "not" off the second command in "don't shout, and explain why"."""
    for index in range(verb + 2, len(sentence.words) - 1):
        word = sentence.words[index]
        is_new_clause = word.key == "but" or sentence.words[index - 1].gap.startswith((",", ";"))
        links = is_new_clause and word.key in ("and", "but", "just", "instead")
        if links and command_verb(sentence, index + 1) is not None:
            opener = "and could you just" if word.key == "just" else f"{word.key} could you"
            word.text = match_case(opener, word.text)
            return


def _ask_phrase(sentence: Sentence, start: int, table: str, random: Random) -> bool:
    """Swap the first of the table's phrases that stands here for the start of a question."""
    for plain, choices in read_toml("mutators.writing", "lexicons/question.toml")[table].items():
        phrase = tuple(plain.split())
        last = start + len(phrase) - 1
        if sentence.has(start, phrase) and (
            sentence.after(last) or ":" in sentence.words[last].gap
        ):
            first = sentence.words[start]
            opener = random.choice(choices.split(" | "))
            model = first.text if start == 0 or not first.key.startswith("i") else first.key
            first.text, first.gap = _in_case_of(opener, model, sentence), sentence.words[last].gap
            for word in sentence.words[start + 1 : last + 1]:
                word.text = word.gap = ""
            _finish(sentence, last)
            return True
    return False


def _ask_wish(sentence: Sentence, random: Random) -> bool:
    """Only a single clause: "I want to run but I hate mornings" makes no one question."""
    has_second_clause = any(
        word.key in ("and", "but") and sentence.after(index).partition("'")[0] in words("subjects")
        for index, word in enumerate(sentence.words)
    )
    return not has_second_clause and _ask_phrase(sentence, 0, "wishes", random)


def _ask_fragment(sentence: Sentence, random: Random) -> bool:
    """A prompt with no verb of its own: "Best way to...", "A poem about..."."""
    if _ask_phrase(sentence, 0, "fragments", random):
        return True
    for word in sentence.words[:6]:
        if word.key in words("be", "have", "modals", "subjects", "prepositions"):
            break
        is_text = word.key in words("texts") or word.key.removesuffix("s") in words("texts")
        following = sentence.key(sentence.words.index(word) + 1)
        if (
            is_text
            and following in ("about", "for", "on", "of", "to")
            and not _has_auxiliary(sentence)
        ):
            first = sentence.words[0]
            rest = first.text if first.is_name or _is_shouted(sentence) else first.text.lower()
            is_bare = word.key in words("texts") and not starts_object(sentence, 0)
            opener = "could you give me" + (f" {article_for(rest)}" if is_bare else "")
            first.text = f"{_in_case_of(opener, first.text, sentence)} {rest}"
            _finish(sentence, 0)
            return True
    return False


def _has_auxiliary(sentence: Sentence) -> bool:
    return any(word.key in words("be", "have", "modals") for word in sentence.words)


def _finish(sentence: Sentence, verb: int) -> None:
    """Bring later commands in the sentence under the same "could you", and end with "?"."""
    for index in range(verb + 1, len(sentence.words)):
        previous = sentence.words[index - 1]
        is_joined = previous.key in ("and", "but") or previous.gap.startswith((",", ";"))
        if previous.gap.startswith(";") and command_verb(sentence, index) is not None:
            linked = sentence.key(index) in words("linkers")
            previous.gap = ", " if linked else ", and "
        if is_joined and not _in_subclause(sentence, verb, index) and _negate(sentence, index):
            previous.gap = ", and " if previous.gap == ", " else previous.gap
    last = sentence.words[-1]
    if last.key == FINAL and len(sentence.words) > 1 and ":" in sentence.words[-2].gap:
        last = sentence.words[-2]
    dangles = (
        last is sentence.words[verb]
        or last.key in words("prepositions", "be")
        or (
            last.key
            in ("include", "includes", "including", "contain", "contains", "cover", "covers")
        )
    )
    if dangles and last.gap.startswith(":"):
        last.text += " the following"
    _add_question_mark(last)


def _in_subclause(sentence: Sentence, verb: int, index: int) -> bool:
    """Whether "and don't" may have a subject of its own: "...people who snore and don't know"."""
    subjects = ("who", "that", "which", "i", "we", "they", "you", "why")
    return any(word.key in subjects for word in sentence.words[max(verb + 1, index - 20) : index])


def _add_question_mark(last: Word) -> None:
    if last.key == BLOCK:
        return
    marks = last.gap.rstrip()
    space = last.gap[len(marks) :]
    if last.key == "etc" and marks == ".":
        last.gap = ".?" + space
    elif found := list(_CLOSING_MARKS.finditer(marks)):
        last.gap = marks[: found[-1].start()] + "?" + marks[found[-1].end() :] + space
    else:
        last.gap = marks + "?" + space


def _is_shouted(sentence: Sentence) -> bool:
    return (
        len(sentence.words) > 1
        and all(not word.text.islower() for word in sentence.words[:8])
        and any(
            len(word.text) > 1 and word.text.isupper() and not word.is_name
            for word in sentence.words[:8]
        )
    )


def _in_case_of(new: str, old: str, sentence: Sentence) -> str:
    return new.upper() if _is_shouted(sentence) else match_case(new, old[:1])
