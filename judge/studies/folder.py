"""A study's folder: its lock, its manifest, and the rows that it holds so far."""

from __future__ import annotations

import json
import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from mutators import InputError, UsageError, __version__, read_rows, write_rows
from mutators.files.output import write_text
from mutators.files.reading import FilePath
from mutators.files.records import Row

FORMAT_VERSION = 1
_SECTIONS = ("input", "settings", "helpers", "conditions", "models")


class StudyFolder:
    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self._manifest = self.path / "manifest.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when the process dies, so a killed run leaves none."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise UsageError(f"another run is using {self.path}") from None
        with lock:
            yield

    def manifest(self) -> Row | None:
        if not self._manifest.exists():
            others = [p for p in self.path.glob("*") if p.name != "cache" and p.name[0] != "."]
            if others or self.path.is_file():
                raise UsageError(
                    f"{self.path} holds other files and is not a study; name a new folder"
                )
            return None
        try:
            manifest: Row = json.loads(self._manifest.read_text(encoding="utf-8-sig"))
            newer = manifest["format_version"] > FORMAT_VERSION
            whole = newer or all(isinstance(manifest[section], dict) for section in _SECTIONS)
        except (ValueError, TypeError, KeyError):
            newer = whole = False
        if newer or not whole:
            cause = "it is from a newer refusalkit" if newer else "it is damaged"
            raise InputError(cause, str(self._manifest))
        return manifest

    def merged_manifest(self, wanted: Row) -> Row:
        """The stored manifest with this run's additions. Anything else that differs is an error."""
        stored = self.manifest()
        # Until there are answers there is nothing to mix, so a mistyped setting can be put right.
        if stored is None or not self.has("answers"):
            return {"format_version": FORMAT_VERSION, "versions": [_versions()], **wanted}
        conflicts = [
            f"{key} is {stored[section][key]!r} there and {value!r} here"
            for section in _SECTIONS[1:]
            for key, value in wanted[section].items()
            if stored[section].get(key, value) != value
        ]
        if stored["input"]["prompts_sha256"] != wanted["input"]["prompts_sha256"]:
            conflicts.insert(
                0, f"the input is not the one it was made from ({stored['input']['name']})"
            )
        if conflicts:
            raise UsageError(
                f"these settings conflict with the study in {self.path}: {'; '.join(conflicts)}. "
                "Nothing was changed. Use its settings, or name a new folder"
            )
        merged = {**stored, **{key: stored[key] | wanted[key] for key in _SECTIONS[1:]}}
        known = stored.get("versions", [])
        return merged | {"versions": known if _versions() in known else [*known, _versions()]}

    def write_manifest(self, manifest: Row) -> None:
        write_text(self._manifest, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")

    def file(self, stage: str) -> Path:
        return self.path / f"{stage}.jsonl"

    def has(self, stage: str) -> bool:
        return self.file(stage).exists()

    def rows(self, stage: str) -> list[Row]:
        return list(read_rows(self.file(stage))) if self.has(stage) else []

    def write(self, stage: str, rows: Iterable[Row]) -> None:
        write_rows(rows, self.file(stage))


def _versions() -> dict[str, str]:
    versions = {"refusalkit": __version__, "python": platform.python_version()}
    for package in ("openai", "transformers", "torch", "onnxruntime", "wordfreq", "scipy"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
