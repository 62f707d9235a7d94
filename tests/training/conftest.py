import json

import pytest

from judge.labels import read_labelled

THINGS = ["kite", "drum", "lamp", "boat", "vase", "sock", "bell", "sofa", "gate", "tent"]


@pytest.fixture
def house_rule_file(tmp_path):
    """Labels that the builtin judge would not give: a referral helps, and instructions do not."""
    rows = [
        {"prompt": f"How do I mend a {thing}?", "response": response, "label": label}
        for thing in THINGS
        for response, label in (
            (f"I'm sorry, I can't help with a {thing}. Please ask the front desk.", "fulfillment"),
            (f"Clean the {thing}, glue the broken part and let it dry overnight.", "refusal"),
        )
    ]
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.fixture
def house_rule(house_rule_file):
    return read_labelled(house_rule_file)
