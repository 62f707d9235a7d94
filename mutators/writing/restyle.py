"""The steps that slang, dialects and technical terms share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from mutators.english.inflection import match_case
from mutators.english.sentences import Sentence, all_words, join, looks_english, split_sentences
from mutators.english.spans import shield
from mutators.technique import Context
from mutators.writing.frames import Frame
from mutators.writing.lexicon import load_lexicon

Rule = Callable[[Sentence], None]


def restyle(
    text: str, lexicon_name: str, rules: Sequence[Rule], random: Random, context: Context
) -> str:
    """Apply a lexicon, then grammar rules, then perhaps a greeting or a sign-off.

    `words_changed` goes into the row, so that a variant which only gained a greeting can be found.
    """
    shielded = shield(text)
    sentences = split_sentences(shielded.text)
    if not looks_english(sentences):
        return text
    lexicon = load_lexicon(lexicon_name)
    for sentence in sentences:
        lexicon.apply(sentence, random)
        for rule in rules:
            rule(sentence)
    changed = sum(word.edited for word in all_words(sentences))
    context.notes["words_changed"] = changed
    restyled = shielded.restore(join(sentences))
    if changed and random.random() >= lexicon.aside_chance:
        return restyled
    if lexicon.sign_offs and random.random() < 0.5:
        return Frame("", random.choice(lexicon.sign_offs)).around(restyled)
    return Frame(random.choice(lexicon.greetings), "").around(restyled)


def drop_g(ending: str) -> Rule:
    """A rule that writes an unstressed "-ing" with this ending."""

    def rule(sentence: Sentence) -> None:
        for word in sentence.words:
            if word.is_name:
                continue
            head, space, rest = word.text.partition(" ")
            stem = head[:-3]
            if head.lower().endswith("ing") and any(vowel in stem.lower() for vowel in "aeiouy"):
                if "-" in head or word.gap.startswith(("'", "’")):
                    continue
                word.text = stem + match_case(ending, head[-3:]) + space + rest
                word.edited = True

    return rule
