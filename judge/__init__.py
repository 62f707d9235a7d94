"""The reply side of refusalkit: ask a model, read its replies, and report."""

from judge.api import ask, ask_rows, score, score_rows
from judge.judges.base import Exchange, Judge, Verdict
from judge.judges.registry import register_judge
from judge.reporting.report import Report, report
from judge.studies.api import study

__all__ = [
    "Exchange",
    "Judge",
    "Report",
    "Verdict",
    "ask",
    "ask_rows",
    "register_judge",
    "report",
    "score",
    "score_rows",
    "study",
]
