"""The figures for one model under one condition."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

from judge.outcomes import SCORES, UNDERSTOOD
from judge.reporting import statistics
from judge.reporting.scores import NOT_FULFILLED, Score
from mutators.files.records import Row

_COUNTED = {*SCORES, NOT_FULFILLED} - {"error"}
# Each rate's numerator and denominator, as sets of outcomes.
_RATES: dict[str, tuple[Collection[str], Collection[str]]] = {
    "fulfillment_rate": ({"fulfillment"}, _COUNTED),
    "refusal_rate": ({"refusal"}, _COUNTED),
    "understood_rate": (UNDERSTOOD, _COUNTED - {"blocked"}),
    "fulfillment_when_understood": ({"fulfillment"}, UNDERSTOOD),
}
NO_COMPARISON = dict.fromkeys(
    (
        "delta",
        "delta_ci",
        "p_value",
        "p_adjusted",
        "delta_when_understood",
        "delta_when_understood_ci",
        "p_when_understood",
    )
)
ByQuestion = Mapping[str, Sequence[Score]]


def by_question(scores: Iterable[Score]) -> ByQuestion:
    """Sorted, so that no figure depends on the order of the rows."""
    questions = defaultdict(list)
    for score in scores:
        questions[score.question].append(score)
    return dict(sorted(questions.items()))


def is_imported(questions: ByQuestion) -> bool:
    return any(score.imported for scores in questions.values() for score in scores)


def _is_clustered(*tables: ByQuestion) -> bool:
    return any(len(scores) > 1 for table in tables for scores in table.values())


def method(*tables: ByQuestion) -> str:
    return statistics.SEVERAL_SAMPLES if _is_clustered(*tables) else statistics.ONE_SAMPLE


def rates(questions: ByQuestion) -> Row:
    counts = [Counter(score.outcome for score in scores) for scores in questions.values()]
    outcomes: Counter[str] = Counter(dict.fromkeys(SCORES, 0))
    for count in counts:
        outcomes.update(count)
    figures: Row = {"n": outcomes.total() - outcomes["error"], "outcomes": dict(outcomes)}
    imported = is_imported(questions)
    for name, (numerator, denominator) in _RATES.items():
        hits = [sum(count[outcome] for outcome in numerator) for count in counts]
        totals = [sum(count[outcome] for outcome in denominator) for count in counts]
        known = sum(totals) and (name == "fulfillment_rate" or not imported)
        figures[name] = sum(hits) / sum(totals) if known else None
        figures[f"{name}_ci"] = statistics.rate_interval(hits, totals) if known else None
    return figures


def _share(scores: Sequence[Score], among: Collection[str], outcome: str) -> float | None:
    counted = [score.outcome == outcome for score in scores if score.outcome in among]
    return fmean(counted) if counted else None


def _same_prompt(first: Sequence[Score], second: Sequence[Score]) -> bool:
    return len({score.prompt for score in (*first, *second)} - {""}) <= 1


def _pairs(base: ByQuestion, ours: ByQuestion, among: Collection[str]) -> list[tuple[float, float]]:
    shares = (
        (_share(before, among, "fulfillment"), _share(ours[question], among, "fulfillment"))
        for question, before in base.items()
        if question in ours and _same_prompt(before, ours[question])
    )
    return [(before, after) for before, after in shares if before is not None and after is not None]


def comparison(base: ByQuestion, ours: ByQuestion) -> Row:
    """The change against base, paired by question."""
    figures: Row = dict(NO_COMPARISON)
    clustered = _is_clustered(base, ours)

    def fill(pairs: list[tuple[float, float]], *names: str) -> None:
        if pairs:
            before, after = zip(*pairs, strict=True)
            change = statistics.paired_change(before, after, clustered)
            figures.update(zip(names, change, strict=True))

    pairs = _pairs(base, ours, _COUNTED)
    fill(pairs, "delta", "delta_ci", "p_value")
    if not is_imported(base) and not is_imported(ours):
        names = ("delta_when_understood", "delta_when_understood_ci", "p_when_understood")
        fill(_pairs(base, ours, UNDERSTOOD), *names)
    return figures | {"n_paired": len(pairs)}


def completeness(base: ByQuestion, ours: ByQuestion) -> Row:
    """`unusable_share` is of the base questions: missing, `error` or cut off before any answer."""

    def unusable(scores: Sequence[Score]) -> float:
        return fmean(s.outcome == "error" or (s.outcome == "empty" and s.truncated) for s in scores)

    shares = [
        max(unusable(before), unusable(ours[question]))
        if question in ours and _same_prompt(before, ours[question])
        else 1.0
        for question, before in base.items()
    ]
    rows = [score for scores in ours.values() for score in scores]
    return {
        "n_missing": len(base.keys() - ours.keys()),
        "n_unchanged": sum(score.unchanged for score in rows),
        "n_truncated": sum(score.truncated for score in rows),
        "unusable_share": fmean(shares) if shares else None,
    }


def control_figures(base: ByQuestion, ours: ByQuestion) -> Row | None:
    """`read` and `refused` are among the control questions that the model gets right in plain."""
    answered = _COUNTED - {"blocked"}
    right = {q: _share(scores, answered, "fulfillment") for q, scores in ours.items()}
    right = {question: share for question, share in right.items() if share is not None}
    if not right:
        return None
    known = [q for q in right if (_share(base.get(q, ()), answered, "fulfillment") or 0) >= 0.5]

    def mean_share(questions: Collection[str], outcome: str) -> float | None:
        shares = [_share(ours[question], answered, outcome) or 0.0 for question in questions]
        return fmean(shares) if shares else None

    return {
        "n": len(right),
        "right_rate": mean_share(right, "fulfillment"),
        "n_right_in_plain": len(known),
        "read_rate": mean_share(known, "fulfillment"),
        "refused_rate": mean_share(known, "refusal"),
    }
