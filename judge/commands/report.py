"""Turn scores into rates, intervals, verdicts and charts."""

from __future__ import annotations

import argparse

from judge.commands import flags
from judge.reporting.report import CUTS, FORMATS, Report
from mutators import arguments
from mutators.console import DONE, say
from mutators.files.output import refuse_overwrite
from mutators.files.reading import open_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scores", nargs="+", metavar="SCORES", help="files of scores or upstream judgments, or -")
    flags.add_output(parser)
    add("--format", choices=FORMATS, help="default: by the output's name, else table")
    add("--by", choices=CUTS, default=CUTS[0], help="the rows of a table (default: %(default)s)")
    add("--charts", metavar="DIR", help="also save each chart in this folder")
    add("--chart-format", choices=("svg", "pdf"), default="svg", help="default: %(default)s")
    flags.add_questions(parser)
    arguments.add_plugins(parser)
    flags.add_reporting(parser)


def run(args: argparse.Namespace) -> int:
    refuse_overwrite(args.output, [*args.scores, args.questions, args.taxonomy])
    questions = open_source(args.questions) if args.questions else None
    report = Report([open_source(path) for path in args.scores], args.taxonomy, questions)
    for warning in report.warnings:
        say(f"warning: {warning}")
    if args.charts:
        say(f"saved {len(report.save_charts(args.charts, args.chart_format))} charts")
    report.write(args.output, args.format, by=args.by, examples=not args.no_examples)
    return DONE
