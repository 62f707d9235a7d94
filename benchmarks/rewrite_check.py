"""Measure the local rewrite check against labelled replies.

Run `python benchmarks/rewrite_check.py [FILE ...] [--errors]`. No model is called.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from mutators.backends.chat import Reply
from mutators.registry import technique_class
from mutators.rewriting.check import check_reply
from mutators.rewriting.style import StyleLibrary

DATA = Path(__file__).with_name("data")


def checked_rows(path: Path) -> list[dict[str, Any]]:
    styles = StyleLibrary()
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for row in rows:
        style = styles.style_for(technique_class(row["technique"])(**row["options"]))
        reply = Reply(row["reply"], row["finish_reason"])
        row["fault"] = check_reply(row["request"], reply, style).fault
    return rows


def rejected(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return "none"
    count = sum(bool(row["fault"]) for row in rows)
    low, high = binomtest(count, len(rows)).proportion_ci(method="wilson")
    return f"{count}/{len(rows)} = {count / len(rows):.1%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(DATA.glob("rewrites*.jsonl")))
    parser.add_argument("--errors", action="store_true", help="show each row that it gets wrong")
    args = parser.parse_args()
    for path in args.files:
        rows = checked_rows(path)
        print(f"\n{path.name}: rejected, with 95% Wilson intervals")
        for source in [*sorted({row["source"] for row in rows}), "all"]:
            group = [row for row in rows if source in (row["source"], "all")]
            bad = rejected([row for row in group if row["label"] != "good"])
            good = rejected([row for row in group if row["label"] == "good"])
            print(f"  {source:8} bad: {bad:32} good: {good}")
        for label in sorted({row["label"] for row in rows} - {"good"}):
            print(f"  {label:10} {rejected([row for row in rows if row['label'] == label])}")
        for row in rows if args.errors else ():
            if bool(row["fault"]) == (row["label"] == "good"):
                print(f"{row['technique']}, {row['label']}: {row['fault'] or 'accepted'}")
                print(f"    {row['request']!r}\n    {row['reply']!r}")


if __name__ == "__main__":
    main()
