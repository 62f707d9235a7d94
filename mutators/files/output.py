"""Output that replaces its target only when it is whole."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from mutators.errors import OutputError, UsageError
from mutators.files.reading import FilePath


def refuse_overwrite(target: FilePath | None, inputs: Iterable[FilePath | None]) -> None:
    """Refuse to write over an input, whether by its name, a link or a redirection."""
    try:
        written = os.fstat(1) if target is None or target == "-" else os.stat(target)
    except OSError:
        return
    for path in filter(None, inputs):
        with suppress(OSError):
            read = os.fstat(0) if path == "-" else os.stat(path)
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
                raise UsageError(f"{target or path} is an input; write the output somewhere else")


@contextmanager
def open_output(target: FilePath | None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise a file, gzipped if its name ends in `.gz`."""
    try:
        if target is None or target == "-":
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif os.path.exists(target) and not os.path.isfile(target):
            with open(target, "wb") as device:  # A pipe or a device must not be replaced.
                yield device
        else:
            with _replacing(os.path.realpath(target)) as file:
                if os.fspath(target).endswith(".gz"):
                    import gzip

                    with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                        yield cast("IO[bytes]", zipped)
                else:
                    yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        place = target or "standard output"
        raise OutputError(f"cannot write {place}: {error.strerror or error}") from error


def write_text(target: FilePath | None, text: str) -> None:
    with open_output(target) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    _remove_abandoned(folder, name)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", buffering=1 << 18) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(partial, path)
    finally:
        with suppress(OSError):
            os.remove(partial)


def _remove_abandoned(folder: str, name: str) -> None:
    """Clear away what a killed run left of this same output."""
    if os.name != "posix":  # Elsewhere, signal 0 is not a harmless probe.
        return
    for entry in os.listdir(folder):
        pid = entry.removeprefix(f".{name}.").removesuffix(".partial")
        if entry == f".{name}.{pid}.partial" and pid.isdecimal():
            try:
                os.kill(int(pid), 0)
            except ProcessLookupError:
                with suppress(OSError):
                    os.remove(os.path.join(folder, entry))
            except (OSError, OverflowError):
                continue
