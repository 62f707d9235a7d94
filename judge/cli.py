"""The `judge` command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from importlib import import_module

from mutators import arguments
from mutators.console import run_command

COMMANDS = ("study", "ask", "score", "report", "agreement", "train")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="judge",
        description="Ask a model, decode its replies, and tell refusal from noise.",
        allow_abbrev=False,
    )
    arguments.add_version(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"judge.commands.{name}")
        summary = (module.__doc__ or "").splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)

    def run() -> int:
        arguments.load_plugins(args)
        return int(args.run(args))

    return run_command(run)
