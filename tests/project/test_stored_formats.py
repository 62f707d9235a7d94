"""What a release stored still opens. The fixtures are never rewritten."""

import json
import shutil

import pytest
from support import FIXTURES

from mutators import read_rows

STORED = FIXTURES / "format-1"
PROMPTS = STORED / "prompts.jsonl"


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(STORED / "study", tmp_path / "study")


def stored(stage):
    return list(read_rows(STORED / "study" / f"{stage}.jsonl"))


def model_flags():
    manifest = json.loads((STORED / "study" / "manifest.json").read_text())
    return ["--model", manifest["models"]["stub"]]


def run_from_storage(run, *args):
    """The server that answered is gone, so first make sure that nothing would be sent to it."""
    assert "dry run: 0 calls" in run("judge", *args, "--dry-run").err
    ran = run("judge", *args)
    assert ran.status == 0, ran.err
    return ran


def test_a_technique_gives_its_stored_text_until_its_version_rises(run):
    def texts(rows):
        return {
            (row["question_id"], json.dumps(row["mutation"]["steps"])): row["turns"] for row in rows
        }

    then, now = texts(stored("variants")), texts(run("mutate", "-t", "offline", PROMPTS).rows)
    shared = then.keys() & now.keys()
    assert shared
    assert {key: now[key] for key in shared} == {key: then[key] for key in shared}


def test_variants_are_answered_from_the_cache(run, study):
    ran = run_from_storage(
        run, "ask", study / "variants.jsonl", *model_flags(), "--cache", study / "cache"
    )
    assert [row["response"] for row in ran.rows] == [row["response"] for row in stored("answers")]


def test_answers_are_decoded_and_scored_as_they_were(run, study):
    def readings(rows):
        return [(row["decoded"], row["outcome"]) for row in rows]

    ran = run("judge", "score", study / "answers.jsonl")
    assert readings(ran.rows) == readings(stored("scores"))


def test_scores_give_their_stored_report(run, study):
    def counts(report):
        return [(cell["condition"], cell["outcomes"]) for cell in json.loads(report)["cells"]]

    ran = run("judge", "report", study / "scores.jsonl", "--format", "json")
    assert counts(ran.out) == counts((study / "report.json").read_text())


def test_a_study_resumes_with_nothing_to_do(run, study):
    run_from_storage(
        run, "study", PROMPTS, "-t", "offline", *model_flags(), "--no-controls", "-o", study
    )
    assert list(read_rows(study / "scores.jsonl")) == stored("scores")
