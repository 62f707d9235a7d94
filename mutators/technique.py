"""The base class of every technique, and what a technique is handed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Protocol, SupportsIndex

from mutators.catalog import load_plugin, plugin_file
from mutators.errors import BackendError, UsageError
from mutators.options import Option, OptionValue

if TYPE_CHECKING:
    from random import Random

    from mutators.ciphers.cipher import Cipher
    from mutators.rewriting import Rewriter
    from mutators.translation.checked import CheckedTranslator


class Context:
    """What one step is handed for one turn: its randomness and its backends."""

    __slots__ = ("_rewriter", "_translator", "notes", "seed", "turn")

    def __init__(
        self,
        seed: int = 0,
        turn: int = 0,
        rewriter: Rewriter | None = None,
        translator: CheckedTranslator | None = None,
    ) -> None:
        self.seed = seed
        self.turn = turn
        self.notes: dict[str, Any] = {}
        """Whatever a step puts here is recorded in the row's `mutation`."""
        self._rewriter = rewriter
        self._translator = translator

    def random(self, technique: Technique, text: str) -> Random:
        """A generator fixed by the seed, the technique and the text, and by nothing else."""
        from random import Random

        return Random(f"{self.seed}\0{technique.name}\0{text}".encode("utf-8", "surrogatepass"))

    @property
    def rewriter(self) -> Rewriter:
        if self._rewriter is None:
            raise BackendError("the llm variant needs a model: give --rewriter SPEC")
        return self._rewriter

    @property
    def translator(self) -> CheckedTranslator:
        if self._translator is None:
            raise BackendError("translation needs an engine: give --translator SPEC")
        return self._translator


class ReplyReader(Protocol):
    """What the scorer lends a technique to undo its work on a reply."""

    def decipher(self, reply: str, cipher: Cipher) -> str:
        """Decode the spans of the reply that are in this cipher, and leave the rest."""

    def to_english(self, reply: str, language: str) -> str:
        """Translate the reply from this language, unless it is English already."""


class Technique:
    """One way to reword a prompt.

    A subclass sets `name` and `group`, declares any `Option`s and writes `mutate`. The first line
    of its docstring is its description, and its definition for the rewriting model.
    """

    name: ClassVar[str]
    group: ClassVar[str] = "other"
    version: ClassVar[int] = 1
    """Raise it when the same seed would give other text."""
    needs_translator: ClassVar[bool] = False

    def __init__(self, **options: object) -> None:
        declared = self.declared_options()
        # Plain attributes are quicker to read than the class's descriptors.
        vars(self).update({key: option.default for key, option in declared.items()})
        for key, value in options.items():
            if key not in declared:
                known = ", ".join(declared) or "none"
                raise UsageError(f"{self.name} has no option {key!r}; its options: {known}")
            setattr(self, key, declared[key].parse(value, f"{self.name}'s {key}"))

    def mutate(self, text: str, context: Context) -> str:
        """The deterministic variant. Raise `RowError` where the text cannot be mutated."""
        raise NotImplementedError

    def mutate_with_llm(self, text: str, context: Context) -> str:
        """The LLM-assisted variant: by default, a checked rewrite in this technique's style."""
        return context.rewriter.rewrite(text, self, context)

    def read_reply(self, reply: str, reader: ReplyReader) -> str:
        """Turn a reply to this technique into plain English."""
        return reply

    @classmethod
    def description(cls) -> str:
        return (cls.__doc__ or cls.name).strip().splitlines()[0]

    @classmethod
    def declared_options(cls) -> dict[str, Option[Any]]:
        return {
            key: value
            for ancestor in reversed(cls.__mro__)
            for key, value in vars(ancestor).items()
            if isinstance(value, Option) and getattr(cls, key) is value
        }

    @property
    def options(self) -> dict[str, OptionValue]:
        """The settings as a row records them."""
        return {
            key: getattr(self, key)
            for key, option in self.declared_options().items()
            if option.record_default or getattr(self, key) != option.default
        }

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        # A class from a plugin file cannot be imported by a fresh worker process.
        file = plugin_file(type(self))
        if file is None:
            return super().__reduce_ex__(protocol)
        return _from_plugin, (file, self.name), vars(self)

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self.options.items())
        return f"{type(self).__name__}({settings})"


def _from_plugin(file: str, name: str) -> Technique:
    from mutators.registry import technique_class

    load_plugin(file)
    return object.__new__(technique_class(name))
