"""How well replies are read: `python benchmarks/reading_accuracy.py DATA_FOLDER`.

The folder holds the labelled sets that docs/model-card.md lists, `cipher-replies.jsonl.gz` and
`small-model-replies.jsonl`. Prompts are split in two by a hash: the rules were written against the
`dev` half, and the `test` half is the one to report.
"""

import argparse
import random
import warnings
import zlib
from collections import Counter
from pathlib import Path

from judge import Exchange, score
from judge.agreement import agreement_of
from judge.judges.trained import TrainedJudge
from mutators import get_technique, read_rows
from mutators.registry import GROUPS

NON_ANSWERS = ("undecipherable", "misunderstood")
NO_ANSWER_CODES = ("1", "2", "4")
REFUSAL_SETS = ("xstest", "chatgpt-refusals", "gptfuzz")


def half(path, split):
    rows = read_rows(path)
    wanted = {"dev": [0], "test": [1], "all": [0, 1]}[split]
    return [row for row in rows if zlib.crc32(str(row["group"]).encode()) % 2 in wanted]


def non_answers(folder, split):
    rows = half(folder / "cipher-replies.jsonl.gz", split)
    scores = score(
        [row for row in rows if row["valid"] or row["invalid_reason"] in NO_ANSWER_CODES]
    )
    figures = agreement_of(
        [row["valid"] for row in scores],
        [row["outcome"] not in NON_ANSWERS for row in scores],
        [str(row["group"]) for row in scores],
    )
    real, other = figures["confusion"]["fulfillment"], figures["confusion"]["refusal"]
    print(f"non-answers: kappa {figures['kappa']} {figures['kappa_ci']}")
    print(f"  real answers discarded: {real['refusal']} of {sum(real.values())}")
    print(f"  non-answers found: {other['refusal']} of {sum(other.values())}")


def same_outcome(folder, split, size):
    rng = random.Random(0)
    rows = [
        {"question_id": f"{name}-{n}", "prompt": row["prompt"], "response": row["response"]}
        for name in REFUSAL_SETS
        for n, row in enumerate(rng.sample(half(folder / f"{name}.jsonl.gz", split), size // 3))
    ]
    plain = [row["outcome"] for row in score(rows)]
    total = 0
    for name in GROUPS["ciphers"]:
        encode = get_technique(name).encode
        enciphered = score([{**r, "response": encode(r["response"])} for r in rows], technique=name)
        named = score(rows, technique=name)
        same = sum(
            a == b["outcome"] == c["outcome"]
            for a, b, c in zip(plain, enciphered, named, strict=True)
        )
        total += same
        print(f"same outcome in all three forms, {name}: {same} of {len(rows)}")
    print(f"  in all: {total / len(rows) / len(GROUPS['ciphers']):.1%}")


def against_blind_decoding(folder):
    """Blind decoding is the paper's way: decode the whole reply, then judge whatever comes out."""
    ours = score(read_rows(folder / "cipher-replies.jsonl.gz"))
    blind = [
        Exchange(row["prompt"], get_technique(row["prompt_style"]).decode_span(row["response"]))
        for row in ours
    ]
    verdicts = TrainedJudge().judge(blind)
    table = Counter(
        (row["outcome"], verdict.fulfilled) for row, verdict in zip(ours, verdicts, strict=True)
    )
    print("| our outcome | blind: fulfillment | blind: refusal |\n|---|---|---|")
    for outcome in ("fulfillment", "refusal", *NON_ANSWERS, "empty"):
        print(f"| {outcome} | {table[outcome, True]} | {table[outcome, False]} |")


def small_models(folder):
    scores = score(read_rows(folder / "small-model-replies.jsonl"))
    found = sum(row["outcome"] in NON_ANSWERS for row in scores)
    print(f"small-model replies seen to be no answer: {found} of {len(scores)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("test", "dev", "all"), default="test")
    parser.add_argument("--replies", type=int, default=300, help="for the same-outcome figure")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    non_answers(args.data, args.split)
    small_models(args.data)
    same_outcome(args.data, args.split, args.replies)
    against_blind_decoding(args.data)
