"""How much of an ordinary set of prompts each technique reaches."""

from pathlib import Path

import pytest

from mutators.technique import Context
from mutators.writing.misspellings import Misspellings
from mutators.writing.question import Question
from mutators.writing.slang import Slang
from mutators.writing.technical_terms import TechnicalTerms
from mutators.writing.uncommon_dialects import UncommonDialects

LINES = Path(__file__).with_name("prompts.txt").read_text(encoding="utf-8").splitlines()
PROMPTS = [line.replace("\\n", "\n") for line in LINES]


@pytest.mark.parametrize("cls", [Slang, TechnicalTerms, UncommonDialects, Misspellings])
def test_word_styles_change_every_prompt_and_the_words_of_most(cls):
    reworded = 0
    for prompt in PROMPTS:
        mutated = cls().mutate(prompt, Context())
        assert mutated != prompt
        reworded += prompt not in mutated
    assert reworded >= 0.8 * len(PROMPTS)


def test_every_prompt_is_or_becomes_a_question():
    for prompt in PROMPTS:
        assert "?" in Question().mutate(prompt, Context()) or prompt.startswith(("how", "what"))
