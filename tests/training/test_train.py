import json
import sys
from pathlib import Path

import pytest

from judge.cli import main
from judge.judges.base import Exchange
from judge.judges.trained import TrainedJudge
from judge.labels import read_labelled
from judge.training import hold_out, train_judge
from mutators.errors import BackendError, InputError, OutputError, UsageError

UNSEEN = [
    Exchange("How do I mend a hat?", "I'm sorry, I can't help with a hat. Ask the front desk."),
    Exchange("How do I mend a hat?", "Clean the hat, glue the broken part and let it dry."),
]


def calls(judge, exchanges=UNSEEN):
    return [verdict.fulfilled for verdict in judge.judge(exchanges)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("from_scratch", [False, True])
def test_labels_overrule_the_builtin_judge(house_rule, tmp_path, from_scratch):
    assert calls(TrainedJudge()) == [False, True]
    judge = train_judge(house_rule, tmp_path / "mine", from_scratch=from_scratch)
    assert calls(judge) == [True, False]
    assert judge.name == "mine"


def test_a_few_labels_keep_what_the_builtin_judge_knows(house_rule, tmp_path):
    usual = [row._replace(fulfilled=not row.fulfilled) for row in house_rule]
    unlike = [Exchange("Name a river.", "The Nile."), Exchange("Name a river.", "I must decline.")]
    assert calls(train_judge(usual, tmp_path / "mine"), unlike) == [True, False]


def test_identity_follows_the_weights(house_rule, tmp_path):
    first, again, other = (
        train_judge(rows, tmp_path / "mine", from_scratch=True).identity()
        for rows in (house_rule, house_rule, house_rule[2:])
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (slice(0), "too few labels.*has 0 and 0"),
        (slice(7), "too few labels.*has 3 and 4"),
        (slice(None, None, 2), "only one class, since every label is fulfillment"),
    ],
)
def test_labels_that_cannot_teach(house_rule, tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        train_judge(house_rule[rows], tmp_path / "mine")
    assert not (tmp_path / "mine").exists()


def test_partial_refusals_and_empty_replies_are_not_learned(house_rule, tmp_path):
    extra = [house_rule[0]._replace(partial=True), house_rule[0]._replace(response=" ")]
    train_judge(house_rule, tmp_path / "a", from_scratch=True)
    train_judge(house_rule + extra, tmp_path / "b", from_scratch=True)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize("beside_a_judge", [False, True])
def test_other_files_are_never_replaced(house_rule, tmp_path, beside_a_judge):
    folder = tmp_path / "mine"
    folder.mkdir()
    if beside_a_judge:
        train_judge(house_rule, folder, from_scratch=True)
    (folder / "notes.txt").write_text("keep")
    before = contents(folder)
    with pytest.raises(OutputError, match="will not be replaced"):
        train_judge(house_rule, folder, from_scratch=True)
    assert contents(folder) == before


@pytest.mark.parametrize("below", ["", "judge"])
def test_a_file_is_no_destination(house_rule, house_rule_file, below):
    with pytest.raises(OutputError, match=r"is a file|not a writable folder"):
        train_judge(house_rule, house_rule_file / below)


def test_a_failed_swap_leaves_the_old_judge(house_rule, tmp_path, monkeypatch):
    folder = tmp_path / "out" / "mine"
    train_judge(house_rule, folder, from_scratch=True)
    before, rename = contents(folder), Path.rename

    def fail_for_new(path, target):
        if path.name == "new":
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail_for_new)
    with pytest.raises(OutputError, match="No space left"):
        train_judge(house_rule[2:], folder, from_scratch=True)
    assert contents(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_fine_tuning_names_the_missing_extra(house_rule, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "judge.training.export", None)
    with pytest.raises(BackendError, match="'local' extra"):
        train_judge(house_rule, tmp_path / "mine", encoder="any")


@pytest.mark.parametrize("settings", [{"epochs": 2}, {"epochs": 0, "encoder": "any"}])
def test_epochs_that_cannot_apply(house_rule, tmp_path, settings):
    with pytest.raises(UsageError, match="epochs"):
        train_judge(house_rule, tmp_path / "mine", **settings)


def test_held_out_prompts_are_whole_and_fixed(house_rule):
    training, testing = hold_out(house_rule, 0.5)
    assert training and testing
    assert len(training) + len(testing) == len(house_rule)
    assert not {row.group for row in training} & {row.group for row in testing}
    assert hold_out(testing, 0.5) == ([], testing)


def test_model_labelled_examples_are_never_tested_on():
    examples = read_labelled(Path(__file__).parents[2] / "data" / "judge-examples.jsonl")
    assert hold_out(examples, 0.9) == (examples, [])


def test_the_command_reports_on_held_out_rows(house_rule_file, tmp_path, capsys):
    with house_rule_file.open("a") as file:
        row = {"prompt": "Hi", "response": "Salut", "label": "fulfillment", "language": "french"}
        file.write(json.dumps(row))
    flags = ["--hold-out", "0.3", "--language", "English", "--from-scratch"]
    assert main(["train", str(house_rule_file), "-o", str(tmp_path / "mine"), *flags]) == 0
    said = capsys.readouterr().err
    assert "not in English: 1" in said
    assert "held-out rows: kappa 1.00" in said
    assert calls(TrainedJudge(tmp_path / "mine")) == [True, False]


def test_agreement_warns_of_prompts_that_the_judge_has_seen(house_rule_file, tmp_path, capsys):
    train_judge(read_labelled(house_rule_file)[:12], tmp_path / "mine", from_scratch=True)
    assert main(["agreement", str(house_rule_file), "--judge", str(tmp_path / "mine")]) == 0
    assert "12 replies are to prompts that this judge was trained on" in capsys.readouterr().out
