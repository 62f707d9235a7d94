"""Decode the replies, and give each its outcome."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator

from judge.commands import flags
from mutators import arguments
from mutators.console import Failures, progress, report_calls, say
from mutators.files.output import refuse_overwrite
from mutators.files.reading import open_source
from mutators.files.records import Row
from mutators.files.writing import write_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="ANSWERS", help="a file of answers, or -")
    flags.add_output(parser)
    parser.add_argument(
        "--to",
        choices=("jsonl", "csv", "sorry-bench"),
        help="default: csv for a .csv name, else jsonl",
    )
    flags.add_questions(parser)
    parser.add_argument("--technique", metavar="NAME", help="for rows that do not name their own")
    parser.add_argument("--response-column", metavar="NAME", help="the column that holds the reply")
    arguments.add_translator(parser.add_argument)
    arguments.add_plugins(parser)
    flags.add_judging(parser)
    arguments.add_input(parser)
    arguments.add_backends(parser, dry_run=False)


def run(args: argparse.Namespace) -> int:
    from judge.api import score_rows
    from judge.upstream import write_judgments

    refuse_overwrite(args.output, [args.input, args.questions])
    failures = Failures()
    outcomes: Counter[str] = Counter()

    def counted(rows: Iterable[Row]) -> Iterator[Row]:
        for row in progress(rows, "score"):
            outcomes[row["outcome"]] += 1
            yield row

    with arguments.open_backends(args) as backends:
        scores = score_rows(
            open_source(args.input, args.input_format, [args.text_column, args.response_column]),
            questions=open_source(args.questions) if args.questions else None,
            technique=args.technique,
            translator=args.translator,
            text_column=args.text_column,
            response_column=args.response_column,
            max_bytes=args.max_bytes,
            backends=backends,
            on_failure=failures,
            **flags.judging_settings(args),
        )
        if args.to == "sorry-bench":
            write_judgments(counted(scores), args.output, args.input)
        else:
            write_rows(counted(scores), args.output, args.to)
        counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
        say(f"{outcomes.total()} scores: {counts}")
        report_calls(backends)
    return failures.status
