"""Finding and loading a transformers model, by name or from a folder."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mutators.backends.cache import cache_key
from mutators.errors import BackendError, RefusalkitError, missing_extra

# transformers' lazy imports and its loading are not thread-safe.
_LOADING = threading.RLock()


def has_local_extra() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


class LocalModel:
    """Knows its configuration at once. The weights load at first use, so a cached run is quick."""

    def __init__(self, name: str) -> None:
        if not has_local_extra():
            raise missing_extra(f"hf:{name}")
        self.name = name
        self._location = os.path.expanduser(name)
        self._tokenizer: Any = None
        self._weights: Any = None
        with self._explained():
            config_file, self.version = self._locate()
            self.config: dict[str, Any] = json.loads(config_file.read_text(encoding="utf-8"))

    def _locate(self) -> tuple[Path, str]:
        folder = Path(self._location)
        if folder.is_dir():
            files = sorted(path for path in folder.iterdir() if path.is_file())
            stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
            return folder / "config.json", cache_key(stamps)[:16]
        if self._location.startswith((".", os.sep)) or self._location.count("/") > 1:
            raise BackendError(f"hf:{self.name}: no such folder")
        from huggingface_hub import hf_hub_download

        config_file = Path(hf_hub_download(self.name, "config.json"))
        return config_file, config_file.parent.name  # The snapshot's folder is its commit.

    @property
    def identity(self) -> str:
        return f"hf:{self.name}@{self.version}"

    @property
    def is_classifier(self) -> bool:
        return any("ForSequenceClassification" in a for a in self.config.get("architectures", ()))

    @property
    def is_seq2seq(self) -> bool:
        family = self.config.get("model_type") in ("t5", "mt5", "marian", "m2m_100")
        return bool(self.config.get("is_encoder_decoder") or family)

    @property
    def tokenizer(self) -> Any:
        with _LOADING, self._explained():
            if self._tokenizer is None:
                self._tokenizer = _transformers().AutoTokenizer.from_pretrained(self._location)
            return self._tokenizer

    def weights(self, auto_class: str) -> Any:
        with _LOADING, self._explained():
            if self._weights is None:
                import torch

                gpu = "cuda" if torch.cuda.is_available() else None
                gpu = gpu or ("mps" if torch.backends.mps.is_available() else None)
                loader = getattr(_transformers(), auto_class)
                model = loader.from_pretrained(self._location, dtype="auto" if gpu else "float32")
                self._weights = model.to(gpu or "cpu").eval()
            return self._weights

    @contextmanager
    def running(self) -> Iterator[None]:
        import torch

        try:
            with torch.inference_mode():
                yield
        except (RuntimeError, IndexError) as error:
            hint = "; lower --concurrency" if "memory" in str(error) else ""
            raise BackendError(f"hf:{self.name} failed: {_first_line(error)}{hint}") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RefusalkitError:
            raise
        except Exception as error:  # The hub and each model family raise their own.
            raise BackendError(f"cannot load hf:{self.name}: {_first_line(error)}") from error


def stop_when(condition: Any) -> Any:
    """A function of the tokens so far, as stopping criteria for `generate`."""
    return _transformers().StoppingCriteriaList([lambda tokens, *_, **__: condition(tokens)])


def _transformers() -> Any:
    import transformers

    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return transformers


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300]
