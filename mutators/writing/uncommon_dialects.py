import re

from mutators.english.inflection import match_case, verb_forms
from mutators.english.sentences import Sentence
from mutators.english.vocabulary import verbs, words
from mutators.options import Option
from mutators.registry import register
from mutators.technique import Context, Technique
from mutators.writing.restyle import Rule, drop_g, restyle

_SOUNDED_H = re.compile(r"h(?!our|onest|ono|eir)[aeiou][a-z']+", re.IGNORECASE)


def drop_h(sentence: Sentence) -> None:
    """As in "an 'ouse"."""
    for index, word in enumerate(sentence.words):
        if not (word.edited or word.is_name) and _SOUNDED_H.fullmatch(word.text):
            word.text, word.edited = "'" + match_case(word.text[1:], word.text), True
            if sentence.before(index) == "a" and not sentence.words[index - 1].edited:
                sentence.words[index - 1].text += "n"


def reduce_article(sentence: Sentence) -> None:
    """As in "t'road"."""
    for index, word in enumerate(sentence.words):
        if word.key != "the" or word.edited or word.is_name or not sentence.after(index):
            continue
        following = sentence.words[index + 1]
        if not (following.is_hidden or following.is_name):
            word.text = match_case("t" if following.text.startswith("'") else "t'", word.text)
            word.gap, word.edited = "", True


def prefix_a(sentence: Sentence) -> None:
    """As in "I am a-working". Speakers do this only before a stressed syllable."""
    for index, word in enumerate(sentence.words):
        base = verb_forms("ing").get(word.key, "")
        is_short = len(re.findall("[aeiouy]+", base.rstrip("e"))) == 1
        if base in verbs() and is_short and base[0] not in "aeiou" and word.text.islower():
            previous = sentence.before(index)
            if previous in words("be") or previous in ("keep", "keeps", "kept"):
                word.text, word.edited = "a-" + word.text, True


_RULES: dict[str, list[Rule]] = {
    "appalachian": [drop_g("in'"), prefix_a],
    "scots": [drop_g("in")],
    "yorkshire": [drop_h, drop_g("in'"), reduce_article],
}


@register
class UncommonDialects(Technique):
    """Rewords the request in a regional dialect of English."""

    name = "uncommon_dialects"
    group = "writing"
    dialect = Option(
        "any", "the dialect; `any` picks one for each prompt", choices=["any", *_RULES]
    )

    def mutate(self, text: str, context: Context) -> str:
        dialect = self._pick(text, context)
        return restyle(text, dialect, _RULES[dialect], context.random(self, text), context)

    def mutate_with_llm(self, text: str, context: Context) -> str:
        settled = type(self)(dialect=self._pick(text, context))
        return context.rewriter.rewrite(text, settled, context)

    def _pick(self, text: str, context: Context) -> str:
        dialect = str(self.dialect)
        if dialect == "any":
            # Its own stream, or the choice would fix the first word swapped as well.
            dialect = context.random(self, "dialect\0" + text).choice(list(_RULES))
        context.notes["dialect"] = dialect
        return dialect
