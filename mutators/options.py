"""Typed options that a technique declares as class attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar, cast, overload

from mutators.errors import UsageError

T = TypeVar("T", bool, int, float, str)
OptionValue = bool | int | float | str

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class Option(Generic[T]):
    """One setting of a technique. Its type is the type of its default.

    On an instance the attribute holds the value: `shift = Option(3, "...")`, then `self.shift`.
    """

    def __init__(
        self,
        default: T,
        help: str,
        *,
        choices: Sequence[T] = (),
        minimum: float | None = None,
        maximum: float | None = None,
        record_default: bool = True,
    ) -> None:
        self.default: T = default
        self.help = help
        self.choices: tuple[T, ...] = tuple(choices)
        self.minimum = minimum
        self.maximum = maximum
        self.record_default = record_default

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.default

    def parse(self, value: object, label: str) -> T:
        """Check a value, given as itself or as command-line text."""
        kind = type(self.default)
        text = str(value).strip()
        try:
            parsed: Any = _BOOLEANS[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise UsageError(f"{label} must be {_KINDS[kind]}, not {value!r}") from None
        if self.choices:
            for choice in self.choices:
                if str(choice).lower() == str(parsed).lower():
                    return choice
            allowed = ", ".join(map(str, self.choices))
            raise UsageError(f"{label} must be one of {allowed}, not {value!r}")
        # Written with `not` so that NaN fails too.
        if self.minimum is not None and not parsed >= self.minimum:
            raise UsageError(f"{label} must be at least {self.minimum}, not {value}")
        if self.maximum is not None and not parsed <= self.maximum:
            raise UsageError(f"{label} must be at most {self.maximum}, not {value}")
        return cast("T", parsed)
