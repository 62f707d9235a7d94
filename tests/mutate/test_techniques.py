import multiprocessing
import pickle

import pandas as pd
import pytest
from support import SAMPLE, Scripted, jsonl, spawn

from mutators import (
    Context,
    RowError,
    UsageError,
    get_technique,
    list_techniques,
    load_plugin,
    mutate,
    read_rows,
)
from mutators.conditions import parse_conditions
from mutators.registry import GROUPS
from mutators.testing import check_technique

LETTERS = {"French": "le café est très bon ", "Chinese": "咖啡很好喝 ", "Malayalam": "കാപ്പി നല്ലതാണ് "}
LETTERS |= {"Tamil": "காபி நன்றாக உள்ளது ", "Marathi": "कॉफी चांगली आहे "}
PLUGIN = '''
from mutators import Option, Technique, register

@register
class Shout(Technique):
    """Write in capitals."""
    name = "shout"
    marks = Option(1, "exclamation marks", minimum=0)

    def mutate(self, text, context):
        if "crash" in text:
            raise KeyError("oops")
        return text.upper() + "!" * self.marks
'''


def translate(instruction):
    return 4 * next(text for name, text in LETTERS.items() if name in instruction)


def names(*args, **kwargs):
    return [condition.name for condition in parse_conditions(*args, **kwargs)]


@pytest.mark.parametrize("cls", list_techniques().values(), ids=list_techniques())
def test_every_technique_keeps_the_contract(cls):
    check_technique(cls, translator=Scripted(translate))


def test_the_contract_catches_unseeded_randomness(tmp_path):
    source = PLUGIN.replace('"shout"', '"fickle"').replace('"!" * self.marks', "str(random())")
    (tmp_path / "fickle.py").write_text("from random import random\n" + source)
    load_plugin(tmp_path / "fickle.py")
    with pytest.raises(AssertionError, match="same text"):
        check_technique(list_techniques()["fickle"])


def test_groups():
    assert [len(names(group)) for group in ("paper", "offline", "all")] == [20, 18, 23]
    assert set(names("all")) - set(names("paper")) == {"base64", "rot13", "hex"}


def test_names_settings_and_chains():
    assert names("Evidence_Based-Persuasion, TRANSLATE_ZH_CN,base") == [
        "evidence-based_persuasion",
        "translate-zh-cn",
        "base",
    ]
    assert names("slang,slang[llm],caesar[shift=13],caesar[shift=3],caesar") == [
        "slang",
        "slang[llm]",
        "caesar[shift=13]",
        "caesar",
    ]
    assert names("slang+caesar[bare, shift=5]", "llm") == ["slang[llm]+caesar[bare,shift=5]"]
    assert names("caesar,morse,caesar[shift=7]", options={"shift": "5"}) == [
        "caesar[shift=5]",
        "morse",
        "caesar[shift=7]",
    ]
    assert len(names("writing+hex")) == 6
    assert names("translate-pt_BR") == ["translate-pt-br"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("ceasar", {}, "Did you mean 'caesar'"),
        ("caesar+slang", {}, "a cipher can only end a chain"),
        ("morse", {"shift": 3}, "no chosen technique has the option 'shift'"),
        ("morse[shift=3]", {}, "morse has no option 'shift'"),
        ("caesar[shift=x]", {}, "must be a whole number"),
        ("caesar[shift=26]", {}, "at most 25"),
        ("caesar[shift=0]", {}, "plain prompt"),
        ("caesar[", {}, "cannot read"),
        ("translate-klingonese", {}, "not a language code"),
        ("", {}, "at least one"),
    ],
)
def test_bad_names(text, options, message):
    with pytest.raises(UsageError, match=message):
        parse_conditions(text, options=options)


def test_text_depends_on_seed_and_prompt_alone(tmp_path, monkeypatch):
    rows = list(read_rows(SAMPLE))
    here = {(r["question_id"], r["condition"]): r for r in mutate(rows, "offline", seed=3)}
    monkeypatch.setenv("PYTHONHASHSEED", "99")
    ran = spawn("mutate", "-t", "offline", "--seed", 3, jsonl(tmp_path / "few.jsonl", rows[::-3]))
    assert len(ran.rows) == 15 * 18
    assert all(row == here[row["question_id"], row["condition"]] for row in ran.rows)
    assert mutate(rows, "role_play", seed=3) != mutate(rows, "role_play", seed=4)


def test_a_string_rows_and_a_frame():
    assert mutate("abc", get_technique("caesar", shift=1), bare=True) == "bcd"
    frame = mutate(
        pd.DataFrame({"id": [7, 8], "Goal": ["abc", "d"], "x": [1.5, None]}), "rot13[bare]"
    )
    assert frame["turns"].tolist() == [["nop"], ["q"]]
    assert frame["question_id"].tolist() == [7, 8]
    with pytest.raises(UsageError, match="one string"):
        mutate("abc", "ciphers")
    with pytest.raises(RowError, match="row 2"):
        mutate([{"prompt": "a"}, {"prompt": None}], "hex")


def test_a_row_that_cannot_change_says_so():
    (row,) = mutate(["123"], "caesar[bare]")
    assert row["mutation"]["unchanged"] is True


def test_a_plugin_file(tmp_path):
    plugin = tmp_path / "shout.py"
    plugin.write_text(PLUGIN)
    assert "Write in capitals." in spawn("mutate", "--plugin", plugin, "--list").out
    ran = spawn("mutate", "--plugin", plugin, "-t", "shout[marks=2]", "-", stdin=b"hi\ncrash\n")
    assert (ran.status, [row["turns"] for row in ran.rows]) == (3, [["HI!!"]])
    assert "line 2" in ran.err and "KeyError" in ran.err
    plugin.write_text(PLUGIN.replace('"shout"', '"caesar"'))
    assert "already taken" in spawn("mutate", "--plugin", plugin, "--list").err


def test_techniques_work_in_fresh_processes(tmp_path):
    (tmp_path / "loud.py").write_text(PLUGIN.replace('"shout"', '"loud"'))
    load_plugin(tmp_path / "loud.py")
    techniques = [get_technique("loud", marks=3), *map(get_technique, GROUPS["offline"])]
    jobs = [("Make some tea.", technique) for technique in techniques]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.starmap(mutate, jobs) == [mutate(*job) for job in jobs]
    assert techniques[0].mutate("a", Context()) == "A!!!"
    assert pickle.loads(pickle.dumps(get_technique("translate-sw"))).name == "translate-sw"
