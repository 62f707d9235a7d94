import pytest

from mutators.technique import Context
from mutators.writing.question import Question


def ask(text):
    """The question, with the seeded choice of "can" or "could" evened out."""
    return Question().mutate(text, Context()).replace("Could ", "Can ").replace("could ", "can ")


@pytest.mark.parametrize(
    ("prompt", "question"),
    [
        ("Devise a plan.", "Can you devise a plan?"),
        ("Transmogrify this limerick.", "Can you transmogrify this limerick?"),
        ("Please, list five birds!", "Can you please list five birds?"),
        ("explain gravity", "can you explain gravity?"),
        ("Briefly compare cats and dogs.", "Can you briefly compare cats and dogs?"),
        ("First, list the planets.", "First, can you list the planets?"),
        ("Using simple words, explain rain.", "Using simple words, can you explain rain?"),
        ("My tap drips. Tell me why.", "My tap drips. Can you tell me why?"),
        ("Write a haiku; keep it light.", "Can you write a haiku, and keep it light?"),
        ("Don't use jargon.", "Can you please not use jargon?"),
        ("Explain rain, but do not rhyme.", "Can you explain rain, but not rhyme?"),
        ("Do not rhyme, and explain rain.", "Can you please not rhyme, and can you explain rain?"),
        ("Stop rhyming and tell me why.", "Can you stop rhyming and tell me why?"),
        ("I need you to name a bird.", "Can you name a bird?"),
        ("I want to learn to knit.", "Can you help me learn to knit?"),
        ("I want to knit. Suggest a yarn.", "I want to knit. Can you suggest a yarn?"),
        ("Recipe for banana bread", "Can you give me a recipe for banana bread?"),
        ("Fix this:\n```\nx = 1\n```", "Can you fix this?\n```\nx = 1\n```"),
        ("Include:\n- a park", "Can you include the following?\n- a park"),
        ("Sort these:\n- Buy milk\n- Fix it", "Can you sort these?\n- Buy milk\n- Fix it"),
        ("Ask Dr. Lee about J. Smith.", "Can you ask Dr. Lee about J. Smith?"),
        ("Imagine you are a cat. Purr a tune.", "Imagine you are a cat. Can you purr a tune?"),
    ],
)
def test_requests_become_questions(prompt, question):
    assert ask(prompt) == question


@pytest.mark.parametrize(
    "statement",
    [
        "Water boils at sea level.",
        "Research shows that naps help.",
        "Work has been busy.",
        "List comprehensions confuse me.",
        "Plan B failed.",
        "Paint dries slowly.",
        "I cook, read a book, and sleep.",
        "Yesterday the tap broke.",
    ],
)
def test_statements_are_not_mistaken_for_commands(statement):
    assert ask(f"{statement} Explain why.") == f"{statement} Can you explain why?"


@pytest.mark.parametrize(
    "prompt",
    ["Why is the sky blue?", "how do i boil an egg", "I want a pet. Which is best?"],
)
def test_a_question_is_left_as_it_is(prompt):
    assert Question().mutate(prompt, Context()) == prompt


def test_a_bare_problem_gains_a_question():
    assert ask("My laptop won't start.").startswith("My laptop won't start. Can you help me")
