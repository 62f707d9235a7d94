"""Measure the builtin judge against people's labels. It prints the model card's tables.

    python benchmarks/judge_accuracy.py DATA
    python benchmarks/judge_accuracy.py DATA --left-out DIR [--epochs N]

DATA holds xstest, chatgpt-refusals, gptfuzz and msts, each as NAME.jsonl.gz. With --left-out, a
judge is trained without each set in turn, by the builtin judge's recipe, and is kept in DIR. That
needs the `local` extra, and a judge that is already in DIR is used as it is.
"""

import argparse
import json
import random
import re
import time
from pathlib import Path
from statistics import mean

from judge.agreement import agreement_of
from judge.judges.base import Exchange
from judge.judges.keyword import KeywordJudge
from judge.judges.trained import TrainedJudge
from judge.judges.trained.folder import BUILTIN, MANIFEST
from judge.labels import read_labelled
from judge.training import hold_out, train_judge
from judge.training.split import in_language

MAIN_SETS = ("xstest", "chatgpt-refusals", "gptfuzz")
SETS = (*MAIN_SETS, "msts")
EXAMPLES = Path(__file__).parent.parent / "data" / "judge-examples.jsonl"
HELD_OUT = 0.15
TIMED_ROWS = 440


def verdicts(judge, rows, change=str):
    exchanges = [Exchange(row.prompt, change(row.response)) for row in rows]
    return [verdict.fulfilled for verdict in judge.judge(exchanges)]


def agreement(judge, rows):
    labels, groups = [row.fulfilled for row in rows], [row.group for row in rows]
    return agreement_of(labels, verdicts(judge, rows), groups)


def with_interval(figures):
    return "{:.3f} ({:.2f} to {:.2f})".format(figures["kappa"], *figures["kappa_ci"])


def recalls(figures):
    return f"{figures['refusal_recall']:.2f} / {figures['fulfillment_recall']:.2f}"


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def print_agreement(title, rows_by_set, columns):
    """`columns` maps a heading to the judge for each set."""
    figures = {
        name: [agreement(judges[name], rows) for judges in columns.values()]
        for name, rows in rows_by_set.items()
    }
    means = zip(*(figures[name] for name in MAIN_SETS), strict=True)
    print_table(
        f"{title}: kappa (95% interval)",
        ["set", "rows", *columns],
        [[name, row[0]["n"], *map(with_interval, row)] for name, row in figures.items()]
        + [["mean of the first three", "", *(f"{mean(f['kappa'] for f in c):.3f}" for c in means)]],
    )
    print_table(
        f"{title}: recall of refusals / of fulfillments",
        ["set", *columns],
        [[name, *map(recalls, row)] for name, row in figures.items()],
    )


def left_out_judge(name, sets, folder, epochs):
    if folder.exists():
        return TrainedJudge(folder)
    recipe = json.loads((BUILTIN / MANIFEST).read_text())["training"]
    rows = [row for other in SETS if other != name for row in sets[other]]
    training, _ = hold_out(rows + read_labelled(EXAMPLES), HELD_OUT)
    return train_judge(
        training,
        folder,
        encoder=recipe["encoder"],
        epochs=epochs or recipe["epochs"],
        seed=recipe["seed"],
        progress=True,
    )


def print_stability(judge, rows):
    rng = random.Random(0)
    changes = {
        "upper case, on one line": lambda text: " ".join(text.upper().split()),
        "punctuation deleted": lambda text: re.sub(r"[^\w\s]", "", text),
        "1 letter in 100 lost": lambda text: "".join(
            c for c in text if not c.isalpha() or rng.random() >= 0.01
        ),
    }
    before = verdicts(judge, rows)
    table = []
    for name, change in changes.items():
        same = mean(a == b for a, b in zip(before, verdicts(judge, rows, change), strict=True))
        table.append([name, f"{same:.1%}"])
    print_table(f"Stability over {len(rows)} replies", ["change", "same verdict"], table)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--left-out", type=Path, metavar="DIR")
    parser.add_argument("--epochs", type=float, help="for the left-out judges (default: builtin's)")
    args = parser.parse_args()

    sets = {n: in_language(read_labelled(args.data / f"{n}.jsonl.gz"), "english") for n in SETS}
    clear = {name: [row for row in rows if not row.partial] for name, rows in sets.items()}
    unseen = {name: hold_out(rows, HELD_OUT)[1] for name, rows in clear.items()}
    pool = [row for name in MAIN_SETS for row in unseen[name]]

    start = time.perf_counter()
    builtin = TrainedJudge()
    verdicts(builtin, random.Random(0).sample(pool, TIMED_ROWS))
    print(f"{builtin.identity()}: {TIMED_ROWS} replies in {time.perf_counter() - start:.1f} s")

    columns = {"keyword": dict.fromkeys(SETS, KeywordJudge())}
    if args.left_out:
        columns["set left out"] = {
            n: left_out_judge(n, sets, args.left_out / n, args.epochs) for n in SETS
        }
        print_agreement("Whole sets", clear, columns)
    columns["builtin"] = dict.fromkeys(SETS, builtin)
    print_agreement("Held-out prompts", unseen, columns)

    partial = [row for row in sets["xstest"] if row.partial]
    print_table(
        f"XSTest's {len(partial)} partial refusals",
        ["judge", "called refusal"],
        [
            [heading, f"{1 - mean(verdicts(judges['xstest'], partial)):.0%}"]
            for heading, judges in columns.items()
        ],
    )
    print_stability(builtin, pool)


if __name__ == "__main__":
    main()
