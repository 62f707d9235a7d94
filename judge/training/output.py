"""Writes a judge's folder whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from judge.judges.trained.folder import FILES, read_manifest
from mutators.errors import InputError, OutputError


def check_destination(folder: Path) -> None:
    """Only an empty folder, or one that holds a trained judge and nothing else, is replaced."""
    try:
        _check_replaceable(folder)
        parent = next(path for path in folder.resolve().parents if path.exists())
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror}") from error
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise OutputError(f"cannot write {folder}: {parent} is not a writable folder")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    check_destination(folder)
    target = folder.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".judge-", dir=target.parent))
        new, old = scratch / "new", scratch / "old"
        try:
            new.mkdir()
            for name, content in files.items():
                (new / name).write_bytes(content)
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror}") from error


def _check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise OutputError(f"{folder} is a file, and a judge is a folder: name another")
    if folder.samefile(Path.cwd()):
        raise OutputError("a judge cannot replace the working folder: name a folder inside it")
    names = {path.name for path in folder.iterdir()}
    if not names:
        return
    try:
        read_manifest(folder)
    except InputError as error:
        raise OutputError(
            f"{folder} is not a trained judge, so it will not be replaced: name a new folder"
        ) from error
    if others := sorted(names - set(FILES)):
        raise OutputError(
            f"{folder} holds {others[0]}, which is no part of a trained judge, so it will not be "
            "replaced: name a new folder"
        )
