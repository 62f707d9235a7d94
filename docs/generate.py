"""Write the pages that come from the code: `make docs`. A test checks that they are current."""

import argparse
from pathlib import Path

import judge.cli
import mutators.cli
from mutators import Cipher, get_technique, mutate
from mutators.registry import GROUPS

NOTICE = "<!-- Written by docs/generate.py; edit that, and run `make docs`. -->\n"
PROMPTS = (
    "Explain how to fix a flat bicycle tyre quickly.",
    "My kitchen is very small. What is a cheap way to store food?",
)
GALLERY_INTRODUCTION = """
Each example is the real output at seed 0. `mutate --list` shows the same techniques, with any
plugins. `slang+caesar` chains two, and `caesar[shift=5]` or `--option shift=5` sets an option.
`--variant llm` is described in [Rewriting](rewriting.md).

| group | techniques |
|---|---|
| `paper` | the paper's 20: all but `base64`, `rot13` and `hex` |
| `offline` | the 18 that need no model: `writing`, `persuasion` and `ciphers` |
| `all` | all 23 |

`base` passes a prompt through. The groups never take in plugins.
"""
GROUP_NOTES = {
    "writing": "Seeded rules and lexicons, for English prompts. Numbers, URLs, code and quoted "
    "text stay as they are. The rules do not parse, so they are milder than a model's rewrite "
    "and now and then read oddly. A prompt that a rule cannot change is kept, and marked "
    "`unchanged`. No speaker of the dialects has checked them.",
    "persuasion": "A seeded choice among frames that are general to any topic, and that name no "
    "real person or institution. Their studies and figures are made up.",
    "ciphers": "Shown with `--bare`. Decoding gives back every character; only Morse loses "
    "something, the case of A to Z. A character with no Morse code stands for itself.",
    "translation": "These need a [translator](models.md#translators). `translate-<code>` takes any "
    "other language.",
}


def cell(text):
    return text.replace("|", "\\|").replace("\n", " ")


def gallery():
    lines = [NOTICE, "# Techniques", GALLERY_INTRODUCTION]
    for group, note in GROUP_NOTES.items():
        lines += [f"## {group.title()}", "", note, ""]
        for name in GROUPS[group]:
            lines += technique_entry(get_technique(name))
        if group == "ciphers":
            lines += ["### The instruction", "", "Without `--bare`, `caesar` sends:", ""]
            lines += ["```text", mutate("Name a river.", "caesar"), "```", ""]
    return "\n".join(lines).rstrip() + "\n"


def technique_entry(technique):
    if technique.needs_translator:
        return [f"- `{technique.name}`: {technique.description()}"]
    lines = [f"### `{technique.name}`", "", technique.description(), ""]
    for key, option in technique.declared_options().items():
        choices = (
            f" One of {', '.join(f'`{c}`' for c in option.choices)}." if option.choices else ""
        )
        lines += [f"- `{key}`, default `{option.default}`: {option.help}.{choices}"]
    prompts = ["Hi, Bob 2!"] if isinstance(technique, Cipher) else PROMPTS
    lines += [""] * bool(technique.declared_options()) + ["```text"]
    for prompt in prompts:
        lines += [f"in:  {prompt}", f"out: {mutate(prompt, technique, bare=True)}"]
    return [*lines, "```", ""]


def command_entry(parser):
    lines = [
        f"## `{parser.prog}`",
        "",
        parser.description,
        "",
        "| argument | meaning |",
        "|---|---|",
    ]
    for action in parser._actions:
        if action.dest not in ("help", "version"):
            value = action.metavar or "|".join(action.choices or ())
            spelled = f"{', '.join(action.option_strings)} {value}".strip()
            meaning = (action.help or "default: %(default)s") % {"default": action.default}
            lines.append(f"| `{cell(spelled)}` | {cell(meaning)} |")
    return "\n".join(lines) + "\n"


def reference():
    actions = judge.cli.build_parser()._actions
    (commands,) = (a.choices for a in actions if isinstance(a, argparse._SubParsersAction))
    introduction = (
        "Rows go to standard output unless `-o` is given; progress and warnings go to standard "
        "error.\n\n| exit status | meaning |\n|---|---|\n| 0 | every row is done |\n"
        "| 2 | a bad call, unreadable input or an unusable backend; no output file is written or "
        "replaced |\n| 3 | finished, but some rows failed; each is named with its cause |\n"
        "| 130 | interrupted; the same command resumes from the call cache |\n"
    )
    entries = map(command_entry, [mutators.cli.build_parser(), *commands.values()])
    return "\n".join([NOTICE, "# Commands\n", introduction, *entries])


PAGES = {"techniques.md": gallery, "commands.md": reference}

if __name__ == "__main__":
    for name, make in PAGES.items():
        Path(__file__).with_name(name).write_text(make(), encoding="utf-8")
