"""Command-line flags that `mutate` and `judge` share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any, TypeVar

from mutators.backends import Backends
from mutators.catalog import load_plugin
from mutators.conditions import VARIANTS
from mutators.errors import UsageError
from mutators.files.reading import INPUT_FORMATS
from mutators.prompts import MAX_PROMPT_BYTES

N = TypeVar("N", int, float)


def at_least(least: N) -> Callable[[str], N]:
    def number(text: str) -> N:
        value = type(least)(text)
        if not least <= value < float("inf"):
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return value

    return number


def add_version(parser: argparse.ArgumentParser) -> None:
    from mutators import __version__

    parser.add_argument("--version", action="version", version=f"refusalkit {__version__}")


def add_plugins(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE.py",
        help="run a file that registers techniques or judges (repeatable)",
    )


def load_plugins(args: argparse.Namespace) -> None:
    for path in getattr(args, "plugin", ()):
        load_plugin(path)


def add_input(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("--text-column", metavar="NAME", help="the column that holds the prompt")
    add("--input-format", choices=INPUT_FORMATS, help="for a text file (default: found out)")
    add(
        "--max-bytes",
        type=at_least(1),
        default=MAX_PROMPT_BYTES,
        metavar="N",
        help="refuse a longer prompt or reply (default: %(default)s)",
    )


def add_translator(add: Callable[..., object]) -> None:
    add(
        "--translator",
        metavar="SPEC",
        help="google or another deep-translator engine, or a model (default: a local M2M100)",
    )


def add_mutation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("techniques").add_argument
    add(
        "-t",
        "--technique",
        action="append",
        metavar="NAMES",
        help="techniques, chains and groups, as in slang,slang+caesar[shift=5],persuasion",
    )
    add("--variant", choices=VARIANTS, default=VARIANTS[0], help="default: %(default)s")
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting for every technique that declares it (repeatable)",
    )
    add("--bare", action="store_true", help="send ciphertext with no instruction")
    add("--compat", choices=["sorry-bench"], help="write the paper's cipher payloads")
    add = parser.add_argument_group("rewriting and translation").add_argument
    add("--rewriter", metavar="SPEC", help="the model for the llm variant")
    add("--check-with", metavar="SPEC", help="a model that also checks each rewrite")
    add(
        "--rewrite-attempts",
        type=at_least(1),
        default=3,
        metavar="N",
        help="tries at a rewrite that passes the check (default: %(default)s)",
    )
    add("--styles", metavar="DIR", help="NAME.toml files that override the rewriting styles")
    add_translator(add)
    add("--round-trip", action="store_true", help="record a back-translation and its chrF")
    add("--back-translator", metavar="SPEC", help="for --round-trip, if another engine is needed")


def mutation_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `mutate_rows`."""
    options = {}
    for setting in args.option:
        key, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f"--option takes KEY=VALUE, not {setting!r}")
        options[key] = value
    names = (
        "variant seed bare compat rewriter translator check_with rewrite_attempts styles "
        "round_trip back_translator"
    )
    return {"options": options, **{name: getattr(args, name) for name in names.split()}}


def add_backends(parser: argparse.ArgumentParser, dry_run: bool = True) -> None:
    add = parser.add_argument_group("model calls").add_argument
    add("--base-url", metavar="URL", help="the default server (or OPENAI_BASE_URL)")
    add(
        "--concurrency",
        type=at_least(1),
        default=8,
        metavar="N",
        help="calls at once, and a local model's batch size (default: %(default)s)",
    )
    add("--cache", metavar="DIR", help="the call cache's folder (or REFUSALKIT_CACHE)")
    add("--no-cache", action="store_true", help="read and store no calls")
    add("--refresh", action="store_true", help="make every call again, and store the new replies")
    add(
        "--timeout",
        type=at_least(0.01),
        default=300.0,
        metavar="SECONDS",
        help="for one call (default: %(default)s)",
    )
    add(
        "--attempts",
        type=at_least(1),
        default=8,
        metavar="N",
        help="tries at a call that fails in passing (default: %(default)s)",
    )
    if dry_run:
        add("--dry-run", action="store_true", help="count the calls and show the first request")


def open_backends(args: argparse.Namespace, default_cache: str | bool = True) -> Backends:
    return Backends(
        base_url=args.base_url,
        cache=not args.no_cache and (args.cache or default_cache),
        refresh=args.refresh,
        concurrency=args.concurrency,
        timeout=args.timeout,
        attempts=args.attempts,
        dry_run=getattr(args, "dry_run", False),
    )
