"""Flags that more than one subcommand takes."""

from __future__ import annotations

import argparse
from typing import Any

from mutators.arguments import at_least


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")


def add_generation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("asking").add_argument
    add("--system", "--system-prompt", metavar="TEXT", help="a system prompt")
    add("--temperature", type=at_least(0.0), default=0.0, metavar="T", help="default: %(default)s")
    add(
        "--max-tokens",
        type=at_least(1),
        default=1024,
        metavar="N",
        help="the budget for one reply; ciphers need several times more (default: %(default)s)",
    )
    add("--samples", type=at_least(1), default=1, metavar="N", help="replies to each prompt")


def generation_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {
        name: getattr(args, name) for name in ("system", "temperature", "max_tokens", "samples")
    }


def add_judging(parser: argparse.ArgumentParser, several: bool = False) -> None:
    add = parser.add_argument_group("judging").add_argument
    kinds = "builtin, keyword, a folder from `judge train`, or a model"
    if several:
        add("--judge", action="append", metavar="SPEC", help=f"{kinds} (repeatable)")
    else:
        add("--judge", default="builtin", metavar="SPEC", help=f"{kinds} (default: %(default)s)")
        add("--assist", metavar="SPEC", help="a model that tries again at unreadable replies")
    add(
        "--judge-prompt",
        metavar="FILE:NAME",
        help="a chat judge's prompt, from judge_prompts.jsonl",
    )
    add("--judge-label", metavar="CLASS", help="the class of a classifier that means fulfillment")


def judging_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {
        name: getattr(args, name) for name in ("judge", "assist", "judge_prompt", "judge_label")
    }


def add_questions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--questions", metavar="FILE", help="the plain prompts, for rows that have only an id"
    )


def add_reporting(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reporting").add_argument
    add(
        "--taxonomy",
        metavar="NAME|FILE",
        help="sorry-bench, sorry-bench-202406, or a file with category, name and domain columns",
    )
    add("--no-examples", action="store_true", help="keep all prompts and replies out of the HTML")
