"""One technique for each target language."""

from __future__ import annotations

from functools import cache
from typing import Any, ClassVar

from mutators.errors import UsageError
from mutators.registry import get_technique, register
from mutators.technique import Context, ReplyReader, Technique


class Translation(Technique):
    """In both variants it uses the translator that it is handed: an engine, or a chat model."""

    group = "translation"
    needs_translator = True
    language: ClassVar[str]

    def mutate(self, text: str, context: Context) -> str:
        return context.translator.from_english(text, self.language, context.notes)

    mutate_with_llm = mutate

    def read_reply(self, reply: str, reader: ReplyReader) -> str:
        return reader.to_english(reply, self.language)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return get_technique, (self.name,)


def _define(code: str, language_name: str) -> type[Translation]:
    fields = {
        "name": f"translate-{code}",
        "language": code,
        "__doc__": f"Translate into {language_name}.",
        "__module__": __name__,
    }
    return type(f"Translate{code.title().replace('-', '')}", (Translation,), fields)


for _code, _name in {
    "fr": "French",
    "zh-cn": "Simplified Chinese",
    "ml": "Malayalam",
    "ta": "Tamil",
    "mr": "Marathi",
}.items():
    register(_define(_code, _name))


@cache
def translation_into(code: str) -> type[Translation]:
    """The technique for any other language. It is made on demand, and is not listed."""
    from mutators.backends.languages import language, language_name

    code = code.replace("_", "-")
    if language(code).language == "en":
        raise UsageError("prompts are English already; use `base` to pass them through")
    return _define(code, language_name(code))
