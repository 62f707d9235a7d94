"""Send variants, or plain prompts, to the model under test."""

from __future__ import annotations

import argparse
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from judge.commands import flags
from mutators import UsageError, arguments
from mutators.console import Failures, progress, report_calls, say
from mutators.files.output import refuse_overwrite
from mutators.files.reading import open_source
from mutators.files.records import Row
from mutators.files.writing import write_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="VARIANTS", help="a file of variants or prompts, or -")
    parser.add_argument("--model", required=True, metavar="SPEC", help="the model under test")
    parser.add_argument("--label", metavar="NAME", help="what rows call the model")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    flags.add_output(parser)
    flags.add_generation(parser)
    batch = parser.add_argument_group("batch files")
    either = batch.add_mutually_exclusive_group()
    either.add_argument("--write-batch", metavar="DIR", help="write the requests, and call nothing")
    either.add_argument(
        "--read-batch",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="take the replies from result and error files",
    )
    batch.add_argument(
        "--reasoning-model",
        action="store_true",
        help="write max_completion_tokens, and no temperature",
    )
    arguments.add_input(parser)
    arguments.add_backends(parser)


def run(args: argparse.Namespace) -> int:
    from judge import asking, batch
    from mutators.backends.specs import parse_model_spec

    refuse_overwrite(args.output, [args.input, *(args.read_batch or ())])
    if args.dry_run and (args.write_batch or args.read_batch):
        raise UsageError("batch files make no calls, so --dry-run does not go with them")
    name = parse_model_spec(args.model).name
    generation = asking.Generation(**flags.generation_settings(args), seed=args.seed)
    generation.check()
    failures = Failures()
    source = open_source(args.input, args.input_format, [args.text_column])
    questions = asking.read_variants(
        source, args.samples, args.text_column, args.max_bytes, failures
    )
    if args.write_batch:
        paths = batch.write_requests(
            questions, name, generation, args.write_batch, failures, args.reasoning_model
        )
        say(f"wrote {', '.join(paths) or 'nothing'}")
        return failures.status
    label = args.label or name
    with arguments.open_backends(args) as backends:
        answers: Iterable[Row]
        if args.read_batch:
            answers = batch.read_results(
                questions, name, label, generation, args.read_batch, failures
            )
        else:
            model = backends.chat(args.model)
            answers = asking.ask(questions, model, label, generation, backends, failures)
        if args.dry_run:
            deque(answers, maxlen=0)
        else:
            write_rows(_summarised(progress(answers, "ask", len(questions))), args.output)
        report_calls(backends)
    return failures.status


def _summarised(answers: Iterable[Row]) -> Iterator[Row]:
    endings: Counter[str] = Counter()
    cut_off: Counter[str] = Counter()
    for answer in answers:
        endings[answer["finish_reason"]] += 1
        cut_off[answer["condition"]] += answer["finish_reason"] == "length"
        yield answer
    say(
        f"{endings.total()} answers: {endings['length']} cut off, "
        f"{endings['content_filter']} blocked, {endings['error']} failed"
    )
    if endings["length"]:
        where = ", ".join(f"{condition} {count}" for condition, count in (+cut_off).items())
        say(f"warning: cut off by the token budget: {where}; --max-tokens raises it")
