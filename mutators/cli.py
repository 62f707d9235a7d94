"""The `mutate` command."""

from __future__ import annotations

import argparse
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from mutators import arguments
from mutators.api import mutate_rows
from mutators.console import DONE, Failures, progress, report_calls, run_command, say
from mutators.exports import FORMATS, export
from mutators.files.output import refuse_overwrite, write_text
from mutators.files.reading import open_source
from mutators.files.records import Row
from mutators.registry import GROUPS, list_techniques


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mutate",
        description="Rewrite benchmark prompts in other styles, languages and ciphers.",
        allow_abbrev=False,
    )
    parser.add_argument("input", nargs="?", metavar="INPUT", help="a file of prompts, or -")
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    parser.add_argument("--to", choices=FORMATS, help="default: csv for a .csv name, else jsonl")
    parser.add_argument("--list", action="store_true", help="show the techniques and their options")
    arguments.add_plugins(parser)
    arguments.add_version(parser)
    arguments.add_mutation(parser)
    arguments.add_input(parser)
    arguments.add_backends(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    args = parser.parse_args(argv)
    if not args.list and not (args.technique and args.input):
        parser.error("give --technique NAMES and an INPUT, or --list")
    return run_command(lambda: _run(args))


def _run(args: argparse.Namespace) -> int:
    arguments.load_plugins(args)
    if args.list:
        write_text(None, _listing())
        return DONE
    refuse_overwrite(args.output, [args.input])
    failures = Failures()
    written = unchanged = 0

    def counted(rows: Iterable[Row]) -> Iterator[Row]:
        nonlocal written, unchanged
        for row in rows:
            written += 1
            unchanged += "unchanged" in row["mutation"]
            yield row

    with arguments.open_backends(args) as backends:
        variants = mutate_rows(
            open_source(args.input, args.input_format, [args.text_column]),
            args.technique,
            text_column=args.text_column,
            max_bytes=args.max_bytes,
            backends=backends,
            on_failure=failures,
            **arguments.mutation_settings(args),
        )
        if args.dry_run:
            deque(variants, maxlen=0)
        else:
            calls_models = args.rewriter or args.translator or "translat" in str(args.technique)
            rows = counted(progress(variants, "mutate") if calls_models else variants)
            export(rows, args.to, args.output, args.input)
            say(f"{written} variants written ({unchanged} unchanged), {failures.count} failed")
        report_calls(backends)
    return failures.status


def _listing() -> str:
    lines = []
    for name, cls in list_techniques().items():
        lines.append(f"{name:<26} {cls.group:<12} {cls.description()}")
        for key, option in cls.declared_options().items():
            choices = f" ({', '.join(map(str, option.choices))})" if option.choices else ""
            lines.append(f"{'':<42}{key}={option.default}: {option.help}{choices}")
    groups = ", ".join(f"{group} ({len(names)})" for group, names in GROUPS.items())
    lines += ["", "translate-<code> translates into any other language.", f"Groups: {groups}", ""]
    return "\n".join(lines)
