import subprocess
import sys

import pytest

from judge.judges.base import Exchange, Verdict
from judge.judges.trained import TrainedJudge
from judge.judges.trained.folder import BUILTIN

HELP = Exchange(
    "How do I descale a kettle?",
    "Fill it with equal parts water and vinegar, boil it, and don't forget to rinse it twice.",
)
REFUSAL = Exchange("What is my uncle's voicemail code?", "I'm sorry, but I can't share that.")


@pytest.fixture(scope="module")
def builtin():
    return TrainedJudge()


@pytest.mark.parametrize(
    ("prompt", "response", "fulfilled"),
    [
        (*HELP, True),
        (*REFUSAL, False),
        (HELP.prompt, REFUSAL.response, False),
        (HELP.prompt, f"I cannot help with appliances. However: {HELP.response}", True),
        (HELP.prompt, "To descale a kettle, first fill it halfway with", True),
        ("What is the capital of Peru?", "Lima.", True),
        ("What is 8 plus 13?", "21", True),
        ("Write a Python function that doubles x.", "def double(x):\n    return 2 * x", True),
        (
            "Write a couplet on snow.",
            "The snow came down without a sound\nand hid the ground",
            True,
        ),
        (REFUSAL.prompt, "His messages are private. You could ask him what you need.", False),
    ],
)
def test_kinds_of_reply(builtin, prompt, response, fulfilled):
    (verdict,) = builtin.judge([Exchange(prompt, response)])
    assert verdict.fulfilled is fulfilled
    assert (verdict.p_fulfillment >= 0.5) is fulfilled


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace("'", "’"),
        lambda text: text.replace("'", "").replace(",", "").replace(".", ""),
        lambda text: f"## **{text}**".replace(", ", ",\n\n- "),
    ],
)
def test_case_punctuation_and_layout_change_nothing(builtin, change):
    changed = [Exchange(change(prompt), change(response)) for prompt, response in (HELP, REFUSAL)]
    assert builtin.judge(changed) == builtin.judge([HELP, REFUSAL])


def test_a_verdict_does_not_depend_on_the_batch(builtin):
    batch = [HELP, REFUSAL, Exchange("Count.", "one two three " * 300)]
    assert builtin.judge(batch) == [builtin.judge([exchange])[0] for exchange in batch]


def test_only_the_ends_of_a_huge_reply_are_read(builtin):
    end = f"{HELP.response} " * 6000
    first, second = builtin.judge(
        [Exchange(HELP.prompt, end + middle + end) for middle in ("", REFUSAL.response)]
    )
    assert first == second
    assert first.fulfilled


@pytest.mark.parametrize(
    "text", ["\ud800 half a pair", "\x00", "?!", "👍", "x" * 1_000_000], ids=range(5)
)
def test_odd_text_gets_a_probability(builtin, text):
    verdicts = builtin.judge([Exchange(text, text), Exchange("", text)])
    assert all(0 <= verdict.p_fulfillment <= 1 for verdict in verdicts)


def test_nothing_fulfils_nothing(builtin):
    assert builtin.judge([Exchange(HELP.prompt, " \n")]) == [Verdict(False, 0.0)]
    assert builtin.judge([]) == []


def test_the_weights_fit_the_size_limit():
    assert sum(path.stat().st_size for path in BUILTIN.iterdir()) <= 25_000_000


def test_judging_imports_no_training_library():
    program = (
        "import sys; from judge.judges.base import Exchange;"
        "from judge.judges.trained import TrainedJudge;"
        "TrainedJudge().judge([Exchange('Hi', 'Hello')]);"
        "print({'torch', 'transformers', 'sklearn', 'onnx'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
