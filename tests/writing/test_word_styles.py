"""Slang, dialects, technical terms and misspellings."""

import pytest
from rapidfuzz.distance import DamerauLevenshtein
from wordfreq import top_n_list

from mutators.english.inflection import article_for, conjugate, plural
from mutators.english.roles import FOLLOWERS
from mutators.english.vocabulary import read_toml
from mutators.errors import UsageError
from mutators.technique import Context
from mutators.writing.lexicon import KINDS, load_lexicon
from mutators.writing.misspellings import Misspellings
from mutators.writing.slang import Slang
from mutators.writing.technical_terms import TechnicalTerms
from mutators.writing.uncommon_dialects import UncommonDialects

SEEDS = range(8)
PROSE = "Please describe the quickest method for cleaning wooden kitchen tables after dinner."


def outputs(technique, text):
    return [technique.mutate(text, Context(seed)) for seed in SEEDS]


@pytest.mark.parametrize("name", ["slang", "technical", "appalachian", "scots", "yorkshire"])
def test_lexicons_are_large_and_well_formed(name):
    assert load_lexicon(name).size >= 250
    for kind, tables in read_toml("mutators.writing", f"lexicons/{name}.toml").items():
        if kind == "asides":
            continue
        assert kind in KINDS
        for follower, table in tables.items():
            assert follower in FOLLOWERS
            for plain, choices in table.items():
                assert plain == plain.lower()
                assert plain not in choices.lower().split(" | ")


@pytest.mark.parametrize(
    ("technique", "prompt", "expected"),
    [
        (Slang(), "Can we solve it? Then finish it.", "wrap it up"),
        (Slang(), "My sister repaired the fridge.", "My sis patched up the fridge"),
        (Slang(), "I am trying to sleep.", "tryna sleep"),
        (Slang(), "I am going to school.", "goin' to school"),
        (Slang(), "Describe an enormous wave.", "a ginormous wave"),
        (TechnicalTerms(), "Name a goal for my dogs.", "an objective for my canines"),
        (TechnicalTerms(), "She buys a lamp.", "She procures a lamp"),
        (TechnicalTerms(), "Cats are curious.", "Felines are"),
        (TechnicalTerms(), "BUY A LAMP", "PROCURE A LAMP"),
        (UncommonDialects(dialect="scots"), "I don't know my children.", "Ah dinnae ken ma"),
        (UncommonDialects(dialect="yorkshire"), "Put a hat on the shelf.", "an 'at on t'shelf"),
        (UncommonDialects(dialect="appalachian"), "She is baking for us.", "is a-bakin' fer us"),
    ],
)
def test_grammar_and_case_are_kept(technique, prompt, expected):
    for output in outputs(technique, prompt):
        assert expected in output


@pytest.mark.parametrize("technique", [Slang(), TechnicalTerms()], ids=repr)
@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("Describe a hot dog.", "hot dog"),
        ("Describe my car insurance.", "car insurance"),
        ("Describe a sports car.", "sports car"),
        ("Describe a small business.", "small business"),
        ("Describe how to travel by car.", "by car"),
        ("Describe how we plan meals.", "we plan"),
        ("Make my paragraph sound kind.", "Make my"),
        ("Describe a quick fix.", " fix"),
    ],
)
def test_compounds_and_other_parts_of_speech_are_left(technique, prompt, kept):
    for output in outputs(technique, prompt):
        assert kept in output


def test_the_row_shows_when_only_an_aside_was_added():
    context = Context()
    assert Slang().mutate("Rank the planets.", context) != "Rank the planets."
    assert context.notes["words_changed"] == 0


def test_the_default_dialect_varies_and_is_recorded():
    seen = set()
    for seed in range(20):
        context = Context(seed)
        output = UncommonDialects().mutate(PROSE, context)
        dialect = context.notes["dialect"]
        assert output == UncommonDialects(dialect=dialect).mutate(PROSE, Context(seed))
        seen.add(dialect)
    assert seen == {"appalachian", "scots", "yorkshire"}


def test_an_unknown_dialect_names_the_choices():
    with pytest.raises(UsageError, match="scots"):
        UncommonDialects(dialect="martian")


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.01, 1), (0.25, 3), (0.5, 6), (1, 12)])
def test_misspellings_follow_the_rate(rate, count):
    for output in outputs(Misspellings(rate=rate), PROSE):
        pairs = [
            pair for pair in zip(PROSE.split(), output.split(), strict=True) if len(set(pair)) > 1
        ]
        assert len(pairs) == count
        assert all(DamerauLevenshtein.distance(*pair) <= 3 for pair in pairs)


def test_a_misspelling_is_not_another_word():
    common = set(top_n_list("en", 5000))
    for output in outputs(Misspellings(rate=1), "hot form tried bare cat"):
        assert not common & set(output.split())


def test_negations_and_number_words_are_spelt_right():
    for output in outputs(Misspellings(rate=1), "List seven fruits, never fifteen."):
        assert all(word in output for word in ("seven", "never", "fifteen"))


def test_word_forms():
    assert [plural(noun) for noun in ("body of water", "old man", "synopsis", "entity")] == [
        "bodies of water",
        "old men",
        "synopses",
        "entities",
    ]
    assert [conjugate("whip up", form) for form in ("s", "ing", "past")] == [
        "whips up",
        "whipping up",
        "whipped up",
    ]
    assert conjugate("break down", "participle") == "broken down"
    assert [article_for(word) for word in ("hour", "unit", "unusual", "'ouse")] == [
        "an",
        "a",
        "an",
        "an",
    ]
