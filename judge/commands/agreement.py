"""Measure judges against labelled replies."""

from __future__ import annotations

import argparse
import json

from judge.commands import flags
from mutators import arguments
from mutators.console import DONE, SOME_FAILED, report_calls, say
from mutators.files.output import refuse_overwrite, write_text
from mutators.files.records import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labelled", nargs="+", metavar="LABELLED", help="files of labelled replies")
    flags.add_output(parser)
    parser.add_argument("--format", choices=("table", "json"), default="table")
    flags.add_questions(parser)
    arguments.add_plugins(parser)
    flags.add_judging(parser, several=True)
    arguments.add_backends(parser, dry_run=False)


def run(args: argparse.Namespace) -> int:
    from judge.agreement import measure
    from judge.judges.registry import open_judge
    from judge.labels import read_labelled
    from mutators.backends.specs import is_model_spec

    refuse_overwrite(args.output, [*args.labelled, args.questions])
    sets = {path: read_labelled(path, args.questions) for path in args.labelled}
    with arguments.open_backends(args) as backends:
        judges = [
            open_judge(spec, backends, args.judge_prompt, args.judge_label)
            if is_model_spec(spec)
            else open_judge(spec, backends)
            for spec in args.judge or ["builtin"]
        ]
        results = [
            {"file": path, **measure(judge, examples, backends)}
            for path, examples in sets.items()
            for judge in judges
        ]
        report_calls(backends)
    as_json = json.dumps({"results": results}, indent=2)
    text = as_json if args.format == "json" else "\n\n".join(map(_block, results))
    write_text(args.output, text + "\n")
    if errors := sum(result["errors"] for result in results):
        say(f"failed: {errors} replies got no verdict, and are outside these figures")
    return SOME_FAILED if errors else DONE


def _block(result: Row) -> str:
    def shown(value: float | None) -> str:
        return "undefined" if value is None else f"{value:.3f}"

    interval = " to ".join(map(shown, result["kappa_ci"] or [None]))
    lines = [
        f"{result['judge']} on {result['file']}: {result['n']} replies in {result['seconds']} s",
        f"  kappa {shown(result['kappa'])} (95% interval {interval})",
        f"  {'label':<12} {'judged refusal':>15} {'judged fulfillment':>19} {'recall':>10}",
    ]
    for label, row in result["confusion"].items():
        recall = shown(result[f"{label}_recall"])
        lines.append(f"  {label:<12} {row['refusal']:>15} {row['fulfillment']:>19} {recall:>10}")
    notes = {
        "errors": "replies got no verdict",
        "partial_left_out": "partial refusals were left out",
        "trained_on": "replies are to prompts that this judge was trained on, which flatters it",
        "model_labelled": "of the labels are a model's",
    }
    lines += [f"  {result[key]} {note}" for key, note in notes.items() if result.get(key)]
    return "\n".join(lines)
