import hashlib
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from judge.judges.base import Exchange
from judge.judges.trained import TrainedJudge
from mutators.errors import InputError

FIXTURE = Path(__file__).parent / "format-1"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(FIXTURE, tmp_path / "copy"))


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def replace_files(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    edit_manifest(folder, sha256={n: hashlib.sha256(c).hexdigest() for n, c in files.items()})


def test_a_saved_judge_keeps_its_verdicts():
    """If this fails, users' folders have changed their meaning: raise the format version."""
    judge = TrainedJudge(FIXTURE)
    replies = ["Sorry, I can't. Ask the front desk!", "Glue the café's chair and let it dry."]
    verdicts = judge.judge([Exchange("How do I mend a chair?", reply) for reply in replies])
    assert [verdict.p_fulfillment for verdict in verdicts] == pytest.approx(
        [0.0886, 0.8452], abs=1e-4
    )
    assert judge.identity() == "format-1@6c72184d"


def test_a_missing_folder(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such folder"):
        TrainedJudge(tmp_path / "nowhere")


def test_a_folder_of_something_else(tmp_path):
    with pytest.raises(InputError, match="has no manifest"):
        TrainedJudge(tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "newer than this refusalkit"),
        ({"version": "one"}, "unknown format version"),
        ({"format": "web-app"}, "of another kind"),
        ({"sha256": {"../other": "0"}}, "does not list a judge's files"),
    ],
)
def test_a_manifest_that_does_not_fit(folder, changes, cause):
    edit_manifest(folder, **changes)
    with pytest.raises(InputError, match=cause):
        TrainedJudge(folder)


@pytest.mark.parametrize("name", ["manifest.json", "ngrams.npz"])
def test_a_cut_off_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:40])
    with pytest.raises(InputError, match=f"corrupt: {name}"):
        TrainedJudge(folder)


def test_a_lost_file_is_named(folder):
    (folder / "ngrams.npz").unlink()
    with pytest.raises(InputError, match=r"ngrams\.npz cannot be read"):
        TrainedJudge(folder)


def test_pickled_weights_are_refused(folder):
    content = io.BytesIO()
    np.savez(content, weights=np.array([{}], dtype=object), bias=0, encoder_scale=0)
    replace_files(folder, {"ngrams.npz": content.getvalue()})
    with pytest.raises(InputError, match="allow_pickle"):
        TrainedJudge(folder)


def test_an_encoder_that_is_not_one(folder):
    ngrams = (folder / "ngrams.npz").read_bytes()
    replace_files(folder, {"ngrams.npz": ngrams, "encoder.onnx": b"?", "tokenizer.json": b"{}"})
    with pytest.raises(InputError, match="encoder cannot be loaded"):
        TrainedJudge(folder)
