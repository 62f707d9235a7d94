"""What both commands share on the terminal: errors, warnings, progress and the summary."""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from mutators.errors import RefusalkitError

if TYPE_CHECKING:
    from mutators.backends import Backends
    from mutators.prompts import Failure

T = TypeVar("T")

DONE, BAD_CALL, SOME_FAILED, INTERRUPTED = 0, 2, 3, 130


def say(message: object) -> None:
    """Print to standard error. Text from a file or a server cannot steer the terminal."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda c: f"\\x{ord(c[0]):02x}", str(message))
    if "tqdm" in sys.modules and sys.stderr.isatty():
        sys.modules["tqdm"].tqdm.write(text, file=sys.stderr)
    else:
        print(text, file=sys.stderr)


def run_command(command: Callable[[], int]) -> int:
    """Turn the errors that users can act on into one line and an exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            return command()
        except BrokenPipeError:
            # Or Python complains again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return DONE
        except (RefusalkitError, OSError) as error:
            say(f"error: {error}")
            return BAD_CALL
        except KeyboardInterrupt:
            say("interrupted; finished calls are in the cache, so the same command resumes")
            return INTERRUPTED


class Failures:
    """Names each failed row as it happens."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, failure: Failure) -> None:
        self.count += 1
        say(f"failed: {failure}")

    @property
    def status(self) -> int:
        return SOME_FAILED if self.count else DONE


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    if not sys.stderr.isatty():
        return iter(items)
    from tqdm import tqdm

    return iter(tqdm(items, desc=label, total=total, unit=" rows", leave=False, delay=0.5))


def report_calls(backends: Backends) -> None:
    if backends.in_use:
        say(backends.calls.summary())
        if backends.calls.first_planned:
            say("Retries, and calls that need an earlier reply, come on top. The first request is")
            say(backends.calls.first_planned)
    elif backends.dry_run:
        say("dry run: 0 calls to make")
