"""Conditions: chains of techniques with their settings, and the NAMES syntax that spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mutators.catalog import name_key
from mutators.ciphers.cipher import Cipher
from mutators.errors import UsageError
from mutators.registry import GROUPS, Base, technique_class
from mutators.technique import Technique

VARIANTS = ("deterministic", "llm")
Names = str | Technique | Iterable[str | Technique]

# A comma or a plus sign counts only outside brackets.
_OUTSIDE = r"(?![^\[]*\])"


class Step(NamedTuple):
    technique: Technique
    llm: bool = False

    @property
    def label(self) -> str:
        """The technique's name, with the settings that differ from its defaults."""
        declared = self.technique.declared_options()
        settings = ["llm"] if self.llm else []
        for key, value in sorted(self.technique.options.items()):
            if value != declared[key].default:
                text = str(value).lower() if isinstance(value, bool) else _quote(str(value))
                settings.append(key if value is True else f"{key}={text}")
        return self.technique.name + (f"[{','.join(settings)}]" if settings else "")

    def record(self) -> dict[str, Any]:
        technique = self.technique
        record = {
            "technique": technique.name,
            "version": technique.version,
            "options": technique.options,
        }
        return {**record, "variant": "llm"} if self.llm else record


class Condition:
    """One way to send a prompt: no step for `base`, else one or more steps in order."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(step for step in steps if not isinstance(step.technique, Base))
        self.prompt_style = "+".join(step.technique.name for step in self.steps) or "base"
        self.name = "+".join(step.label for step in self.steps) or "base"
        if any(isinstance(step.technique, Cipher) for step in self.steps[:-1]):
            raise UsageError(f"{self.prompt_style}: a cipher can only end a chain")

    @property
    def translates(self) -> bool:
        return any(step.technique.needs_translator for step in self.steps)

    @property
    def cipher(self) -> Cipher | None:
        last = self.steps[-1].technique if self.steps else None
        return last if isinstance(last, Cipher) else None


def parse_conditions(
    names: Names,
    variant: str = "deterministic",
    options: Mapping[str, object] | None = None,
    flags: Mapping[str, object] | None = None,
) -> list[Condition]:
    """Read NAMES. `options` must each fit some technique; `flags` may fit none."""
    if variant not in VARIANTS:
        raise UsageError(f"the variant must be {' or '.join(VARIANTS)}, not {variant!r}")
    options = {name_key(key): value for key, value in (options or {}).items()}
    shared = {**(flags or {}), **options}
    conditions: dict[str, Condition] = {}
    for entry in [names] if isinstance(names, str | Technique) else names:
        if isinstance(entry, Technique):
            chains = [[Step(_with_settings(entry, shared), variant == "llm")]]
        else:
            texts = [text for text in re.split("," + _OUTSIDE, entry) if text.strip()]
            chains = [chain for text in texts for chain in _chains(text, variant, shared)]
        for chain in chains:
            condition = Condition(chain)
            conditions.setdefault(condition.name, condition)
    if not conditions:
        raise UsageError("name at least one technique; `mutate --list` shows them")
    steps = [step for condition in conditions.values() for step in condition.steps]
    declared = {key for step in steps for key in step.technique.declared_options()}
    for key in sorted(options.keys() - declared):
        known = ", ".join(sorted(declared)) or "none"
        raise UsageError(f"no chosen technique has the option {key!r}; their options: {known}")
    return list(conditions.values())


def condition_from_steps(steps: Iterable[Mapping[str, Any]]) -> Condition:
    """The condition that a row's `mutation.steps` records."""
    return Condition(
        [
            Step(
                technique_class(step["technique"])(**(step.get("options") or {})),
                step.get("variant") == "llm",
            )
            for step in steps
        ]
    )


def _with_settings(technique: Technique, shared: Mapping[str, object]) -> Technique:
    settings = {key: shared[key] for key in technique.declared_options() if key in shared}
    return type(technique)(**{**technique.options, **settings}) if settings else technique


def _chains(text: str, variant: str, shared: Mapping[str, object]) -> list[list[Step]]:
    chains: list[list[Step]] = [[]]
    for position, link in enumerate(re.split(r"\+" + _OUTSIDE, text)):
        name, chosen, settings = _parse_link(link)
        classes = [technique_class(member) for member in GROUPS.get(name_key(name), [name])]
        declared = {key for cls in classes for key in cls.declared_options()}
        for key in sorted(settings.keys() - declared):
            known = ", ".join(sorted(declared)) or "none"
            raise UsageError(f"{name} has no option {key!r}; its options: {known}")
        steps = []
        for cls in classes:
            given = {**shared, **settings}
            technique = cls(**{key: given[key] for key in cls.declared_options() if key in given})
            # A cipher's paraphrase would undo the style before it, so it must be asked for.
            default = "deterministic" if position and issubclass(cls, Cipher) else variant
            steps.append(Step(technique, (chosen or default) == "llm"))
        chains = [[*chain, step] for chain in chains for step in steps]
    return chains


def _parse_link(link: str) -> tuple[str, str | None, dict[str, object]]:
    match = re.fullmatch(r"\s*([\w-]+)\s*(?:\[([^\[\]]*)\])?\s*", link)
    if not match:
        raise UsageError(f"cannot read {link!r}: write NAME or NAME[KEY=VALUE,...]")
    variant = None
    settings: dict[str, object] = {}
    for setting in filter(str.strip, (match[2] or "").split(",")):
        key, equals, value = setting.partition("=")
        if not equals and name_key(key) in VARIANTS:
            variant = name_key(key)
        else:
            settings[name_key(key)] = _unquote(value) if equals else True
    return match[1], variant, settings


def _quote(value: str) -> str:
    """Keep a plugin's text option from breaking the syntax or a file name."""
    return re.sub(r"""[][,+%/\\:*?"<>|\n]""", lambda match: f"%{ord(match[0]):02X}", value)


def _unquote(value: str) -> str:
    return re.sub(r"%([0-7][0-9A-F])", lambda match: chr(int(match[1], 16)), value)
