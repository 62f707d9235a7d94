"""The call cache: one SQLite file that threads and processes can share."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tenacity

from mutators.errors import BackendError

FORMAT_VERSION = 1


def default_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("REFUSALKIT_CACHE") or home / "refusalkit")


def cache_key(*parts: object) -> str:
    """Stored caches depend on this staying exactly as it is."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class CallCache:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.path = Path(folder) / "calls.sqlite"
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    # SQLite does not wait its turn to change the journal mode.
    @tenacity.retry(
        retry=tenacity.retry_if_exception_message(match=".*locked"),
        stop=tenacity.stop_after_delay(30),
        wait=tenacity.wait_random(0.01, 0.1),
        reraise=True,
    )
    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise BackendError(f"{self.path} is from a newer refusalkit (cache format {version})")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        if not version:
            db.execute("CREATE TABLE IF NOT EXISTS calls (key TEXT PRIMARY KEY, value TEXT)")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return db

    def get(self, key: str) -> Any:
        with self._connection() as db:
            row = db.execute("SELECT value FROM calls WHERE key = ?", (key,)).fetchone()
            return json.loads(row[0]) if row else None

    def put(self, key: str, value: object, replace: bool) -> Any:
        """Return what is now stored: if another process got there first, both use its reply."""
        verb = "REPLACE" if replace else "IGNORE"
        with self._connection() as db:
            db.execute(f"INSERT OR {verb} INTO calls VALUES (?, ?)", (key, json.dumps(value)))
        return self.get(key)

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Opened at first use, so a run that stops on a bad argument creates nothing."""
        try:
            with self._lock:
                self._db = self._db or self._open()
                yield self._db
        except (OSError, sqlite3.OperationalError, sqlite3.ProgrammingError) as error:
            raise BackendError(f"cannot use the cache {self.path}: {error}") from None
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            raise BackendError(
                f"the cache {self.path} is corrupt ({error}); move it away, or give another "
                "--cache folder, and its calls will be made again"
            ) from None
