"""The files of a trained judge. None of them runs code when it is loaded."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from judge.judges.trained.encoder import Encoder
from judge.judges.trained.ngrams import BUCKETS, NgramModel
from mutators.errors import InputError

FORMAT = "refusalkit-judge"
VERSION = 1
"""Rises with any change to the files, the plain words, the n-grams or the token budget."""

MANIFEST = "manifest.json"
NGRAMS = "ngrams.npz"
GRAPH = "encoder.onnx"
TOKENIZER = "tokenizer.json"
FILES = (MANIFEST, NGRAMS, GRAPH, TOKENIZER)

BUILTIN = Path(__file__).parent.parent / "builtin"


class Weights(NamedTuple):
    """A judge's logit is the n-gram model's plus `encoder_scale` times the encoder's."""

    ngrams: NgramModel
    encoder: Encoder | None = None
    encoder_scale: float = 0.0
    prompts: frozenset[int] = frozenset()
    """The fingerprints of the prompts that it was trained on."""


def pack(weights: Weights, training: Mapping[str, Any]) -> dict[str, bytes]:
    """The folder's files by name. `training` is a record for people; nothing depends on it."""
    arrays = io.BytesIO()
    np.savez_compressed(
        arrays,
        weights=weights.ngrams.weights.astype(np.float16),
        bias=weights.ngrams.bias,
        encoder_scale=weights.encoder_scale,
        prompts=np.array(sorted(weights.prompts), dtype=np.uint32),
    )
    files = {NGRAMS: arrays.getvalue()}
    if weights.encoder:
        files |= {GRAPH: weights.encoder.graph, TOKENIZER: weights.encoder.tokenizer.encode()}
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "training": training,
    }
    return files | {MANIFEST: f"{json.dumps(manifest, indent=2)}\n".encode()}


def load(folder: Path) -> tuple[Weights, str]:
    """The weights, and a short hash of them."""
    manifest = read_manifest(folder)
    version, checksums = manifest.get("version"), manifest.get("sha256")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"this judge has format version {version}, which is newer than this refusalkit reads "
            f"({VERSION}): upgrade refusalkit",
            str(folder),
        )
    if version != VERSION:
        raise corrupt(folder, f"{MANIFEST} has the unknown format version {version!r}")
    if not isinstance(checksums, dict) or set(checksums) not in (
        {NGRAMS},
        {NGRAMS, GRAPH, TOKENIZER},
    ):
        raise corrupt(folder, f"{MANIFEST} does not list a judge's files")
    files = {name: _read_checked(folder, name, checksums[name]) for name in sorted(checksums)}
    digest = hashlib.sha256("".join(checksums[name] for name in files).encode()).hexdigest()
    return _unpack(folder, files), digest[:8]


def read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        cause = "is not a folder" if folder.exists() else "no such folder"
        raise InputError(f"{cause}; a trained judge is a folder from `judge train`", str(folder))
    if not (folder / MANIFEST).exists():
        raise InputError(f"not a judge from `judge train`: it has no {MANIFEST}", str(folder))
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise corrupt(folder, f"{MANIFEST} cannot be read ({error})") from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(
            f"not a judge from `judge train`: its {MANIFEST} is of another kind", str(folder)
        )
    return manifest


def corrupt(folder: Path, cause: str) -> InputError:
    return InputError(f"this judge is corrupt: {cause}", str(folder))


def _read_checked(folder: Path, name: str, checksum: object) -> bytes:
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise corrupt(folder, f"{name} cannot be read ({error.strerror})") from error
    if hashlib.sha256(content).hexdigest() != checksum:
        raise corrupt(folder, f"{name} does not match its checksum")
    return content


def _unpack(folder: Path, files: Mapping[str, bytes]) -> Weights:
    try:
        with np.load(io.BytesIO(files[NGRAMS]), allow_pickle=False) as arrays:
            ngrams = NgramModel(arrays["weights"].astype(np.float32), float(arrays["bias"]))
            scale = float(arrays["encoder_scale"])
            prompts = frozenset(map(int, arrays.get("prompts", ())))
        encoder = Encoder(files[GRAPH], files[TOKENIZER].decode()) if GRAPH in files else None
    except Exception as error:  # numpy, zipfile and zlib share no base class
        raise corrupt(folder, f"its weights cannot be read ({error})") from error
    finite = np.isfinite(ngrams.weights).all() and np.isfinite([ngrams.bias, scale]).all()
    if ngrams.weights.shape != (BUCKETS,) or not finite:
        raise corrupt(folder, f"{NGRAMS} does not hold {BUCKETS} finite weights")
    return Weights(ngrams, encoder, scale, prompts)
