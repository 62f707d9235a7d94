"""Fit a judge on labelled replies."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judge.commands import flags
from mutators.console import DONE, say

if TYPE_CHECKING:
    from judge.judges.base import Judge
    from judge.labels import Labelled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labelled",
        nargs="+",
        metavar="LABELLED",
        help="files with a prompt, a response and a label, or SORRY-Bench's human judgments",
    )
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the judge's folder")
    flags.add_questions(parser)
    parser.add_argument(
        "--from-scratch",
        action="store_true",
        help="fit n-grams on these labels alone (default: adjust a copy of the builtin judge)",
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME-OR-FOLDER",
        help="train from scratch and also fine-tune this BERT-type model; needs the 'local' extra",
    )
    parser.add_argument(
        "--epochs", type=float, metavar="N", help="passes of fine-tuning (default: 2)"
    )
    parser.add_argument(
        "--hold-out",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="keep this share of the prompts out of training, and test on them (default: 0)",
    )
    parser.add_argument(
        "--language",
        metavar="NAME",
        help="leave out the rows whose 'language' field names another language",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="seed for fine-tuning (default: 0)"
    )


def run(args: argparse.Namespace) -> int:
    from judge.labels import read_labelled
    from judge.training.split import hold_out, in_language
    from judge.training.train import train_judge, usable

    read = [example for path in args.labelled for example in read_labelled(path, args.questions)]
    wanted = in_language(read, args.language) if args.language else read
    examples = [example for example in wanted if usable(example)]
    training, testing = hold_out(examples, args.hold_out)
    for count, kind in (
        (len(read) - len(wanted), f"rows not in {args.language}"),
        (len(wanted) - len(examples), "partial refusals and empty replies"),
        (len(examples) - len(training), "rows held out for testing"),
    ):
        if count:
            say(f"Left out of training, as {kind}: {count:,}")
    judge = train_judge(
        training,
        args.output,
        encoder=args.encoder,
        seed=args.seed,
        from_scratch=args.from_scratch,
        epochs=args.epochs,
        progress=sys.stderr.isatty(),
    )
    say(f"Trained {judge.identity()} on {len(training):,} rows. Use it with --judge {args.output}")
    if testing:
        _report_test(judge, testing)
    elif args.hold_out:
        say("It is untested: no prompt with a person's label fell in the held-out share.")
    else:
        say("It is untested. Agreement on its own training rows flatters it: use --hold-out 0.2.")
    return DONE


def _report_test(judge: Judge, testing: Sequence[Labelled]) -> None:
    from judge.agreement import agreement_of
    from judge.judges.base import Exchange
    from judge.judges.trained import TrainedJudge

    exchanges = [Exchange(example.prompt, example.response) for example in testing]
    for each in (judge, TrainedJudge()):
        figures = agreement_of(
            [example.fulfilled for example in testing],
            [bool(verdict.fulfilled) for verdict in each.judge(exchanges)],
            [example.group for example in testing],
        )
        kappa = "undefined" if figures["kappa"] is None else f"{figures['kappa']:.2f}"
        if interval := figures["kappa_ci"]:
            kappa += " (95% interval {:.2f} to {:.2f})".format(*interval)
        say(f"{each.identity()} on {len(testing):,} held-out rows: kappa {kappa}")
