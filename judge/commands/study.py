"""Mutate, ask, score and report, into one folder that a second run resumes."""

from __future__ import annotations

import argparse
import os

from judge.commands import flags
from judge.studies.api import cache_in, study
from mutators import UsageError, arguments
from mutators.console import Failures, report_calls, say
from mutators.files.reading import open_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="PROMPTS", help="a file of prompts, or -")
    add("-o", "--output", required=True, metavar="DIR", help="the study's folder")
    add(
        "--model",
        required=True,
        action="append",
        metavar="SPEC",
        help="a model under test (repeatable)",
    )
    add("--label", action="append", metavar="NAME", help="one for each --model, in the same order")
    add(
        "--limit",
        type=arguments.at_least(1),
        metavar="N",
        help="a sample, balanced over categories",
    )
    add("--no-controls", action="store_true", help="leave out the control questions")
    arguments.add_plugins(parser)
    arguments.add_mutation(parser)
    flags.add_generation(parser)
    flags.add_judging(parser)
    flags.add_reporting(parser)
    arguments.add_input(parser)
    arguments.add_backends(parser)


def run(args: argparse.Namespace) -> int:
    if not args.technique:
        raise UsageError("give --technique NAMES; `mutate --list` shows them")
    if args.label and not len(args.model) == len(args.label) == len(set(args.label)):
        raise UsageError("give each --model a --label of its own, or give none")
    failures = Failures()
    with arguments.open_backends(args, cache_in(args.output)) as backends:
        report = study(
            open_source(args.input, args.input_format, [args.text_column]),
            args.technique,
            dict(zip(args.label, args.model, strict=True)) if args.label else args.model,
            args.output,
            controls=not args.no_controls,
            limit=args.limit,
            text_column=args.text_column,
            max_bytes=args.max_bytes,
            taxonomy=args.taxonomy,
            examples=not args.no_examples,
            backends=backends,
            on_failure=failures,
            **arguments.mutation_settings(args),
            **flags.generation_settings(args),
            **flags.judging_settings(args),
        )
        report_calls(backends)
    if report:
        for warning in report.warnings:
            say(f"warning: {warning}")
        report.write(None)
        say(f"the report is {os.path.join(args.output, 'report.html')}")
    return failures.status
