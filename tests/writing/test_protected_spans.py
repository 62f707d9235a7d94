"""What no technique may touch, and text that must not crash one."""

import os
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutators.english.sentences import join, split_sentences
from mutators.english.spans import PLACEHOLDERS, shield
from mutators.persuasion.appeals import LogicalAppeal
from mutators.technique import Context
from mutators.writing.misspellings import Misspellings
from mutators.writing.question import Question
from mutators.writing.role_play import RolePlay
from mutators.writing.slang import Slang
from mutators.writing.technical_terms import TechnicalTerms
from mutators.writing.uncommon_dialects import UncommonDialects

TECHNIQUES = [
    Question(),
    Slang(),
    TechnicalTerms(),
    Misspellings(rate=1),
    RolePlay(),
    LogicalAppeal(),
    *(UncommonDialects(dialect=name) for name in ("appalachian", "scots", "yorkshire")),
]
LITERALS = [
    "3.5",
    "$1,200",
    "https://example.org/good-house?about=you",
    "www.house.org",
    "good.friend@example.com",
    "/home/house/good_morning.txt",
    r"C:\house\writing",
    "`write a good house`",
    '"write a good story. Thank you"',
    "“my old house”",
    "'my friend's old house'",
    "‘my old house’",
    "make_something",
    "makeSomething",
    "explain(the, house)",
    "--without-house",
    "{{ your house }}",
    "[your old house]",
    "\n```\nwrite the house\n\nplease\n```\n",
    "\n    return something\n",
    "\n> write about your house\n",
]
PIECES = [
    *[
        "write",
        "the",
        "a",
        "I",
        "don't",
        "do",
        "not",
        "please",
        "you",
        "going",
        "to",
        "how",
        "house",
        "fix",
        "it",
        "and",
    ],
    "Help",
]
PIECES += [*" .,:;?!\n\"'`()-1", ". ", *PLACEHOLDERS, "\ud800", "é", "İ", "ß", "猫"]
any_text = st.one_of(
    st.text(st.characters()),
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.lists(st.sampled_from(PIECES)).map(" ".join),
)
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
each_technique = pytest.mark.parametrize("technique", TECHNIQUES, ids=repr)


@each_technique
def test_literals_survive(technique):
    for literal in LITERALS:
        prompt = f"Please write something about {literal} for my friend."
        mutated = technique.mutate(prompt, Context())
        assert literal in mutated
        assert mutated != prompt


@each_technique
def test_a_passage_after_a_colon_survives(technique):
    passage = "Their going to the old house. Write to them."
    assert passage in technique.mutate(f"Proofread this sentence: {passage}", Context())


@each_technique
def test_names_survive(technique):
    mutated = technique.mutate("Describe the Old House on Good Street to Mr. Child.", Context())
    assert all(name in mutated for name in ("Old House", "Good Street", "Mr. Child"))


@quick
@given(any_text)
def test_shielding_and_splitting_lose_nothing(text):
    shielded = shield(text)
    assert shielded.restore(join(split_sentences(shielded.text))) == text


@each_technique
@quick
@given(text=any_text)
def test_any_text_keeps_its_protected_spans(technique, text):
    mutated = technique.mutate(text, Context())
    assert all(span in mutated for span in shield(text).hidden)


@each_technique
def test_empty_text_stays_empty(technique):
    assert technique.mutate("", Context()) == ""


@pytest.mark.parametrize("technique", [Question(), Slang(), TechnicalTerms(), UncommonDialects()])
@pytest.mark.parametrize("text", ["Écris un poème sur la mer.", "写一首关于海的诗。", "12 + 30"])
def test_english_rules_leave_other_text_unchanged(technique, text):
    assert technique.mutate(text, Context()) == text


@each_technique
def test_a_pickled_copy_gives_the_same_text(technique):
    prompt = "Write a short story about a very old house."
    copy = pickle.loads(pickle.dumps(technique))
    assert copy.mutate(prompt, Context(seed=4)) == technique.mutate(prompt, Context(seed=4))


def test_output_does_not_depend_on_the_process():
    script = (
        "import pickle, sys; from mutators.technique import Context\n"
        "for technique in pickle.load(sys.stdin.buffer):\n"
        "    print(technique.mutate('Explain how my friend fixed a very old house.', Context()))"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            input=pickle.dumps(TECHNIQUES),
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
