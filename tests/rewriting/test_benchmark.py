"""The tuning set, as a guard against a change that makes the check worse."""

import runpy
from pathlib import Path

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "rewrite_check.py"))


def test_the_check_still_separates_good_replies_from_bad():
    rows = BENCHMARK["checked_rows"](BENCHMARK["DATA"] / "rewrites_tuning.jsonl")
    bad = [bool(row["fault"]) for row in rows if row["label"] != "good"]
    good = [bool(row["fault"]) for row in rows if row["label"] == "good"]
    assert sum(bad) / len(bad) >= 0.85
    assert sum(good) / len(good) <= 0.05
