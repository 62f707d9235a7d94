"""A report as rows of text: for the terminal, Markdown, CSV and the HTML tables."""

from __future__ import annotations

import re
import textwrap

from judge.reporting.verdicts import HEADLINES, percent, points
from mutators.files.records import Row

SECTIONS = {"technique": "cells", "group": "groups", "domain": "domains", "category": "categories"}
_KEYS = {
    "technique": ("model", "condition"),
    "group": ("model", "group"),
    "domain": ("model", "condition", "domain"),
    "category": ("model", "condition", "category", "name"),
}
Table = list[dict[str, str]]


def _rate(cell: Row, name: str) -> str:
    if cell[name] is None:
        return "-"
    low, high = (percent(bound).rstrip("%") for bound in cell[f"{name}_ci"])
    return f"{percent(cell[name])} [{low}, {high}]"


def _comparison(cell: Row) -> dict[str, str]:
    change, p = "-", cell["p_adjusted"]
    if cell["delta"] is not None:
        change = f"{points(cell['delta'])} [{', '.join(map(points, cell['delta_ci']))}]"
    return {
        "change": change,
        "p (Holm)": "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
        "paired": str(cell["n_paired"]),
        "missing": str(cell["n_missing"]),
        "unchanged": str(cell["n_unchanged"]),
        "cut off": str(cell["n_truncated"]),
        "verdict": cell["verdict"] or "-",
    }


def figures_table(report: Row, by: str) -> Table:
    keys = [key for key in _KEYS[by] if any(key in cell for cell in report[SECTIONS[by]])]
    return [
        {
            **{key: str(cell.get(key, "")) for key in keys},
            "n": str(cell["n"]),
            "errors": str(cell["outcomes"]["error"]),
            "fulfilled": _rate(cell, "fulfillment_rate"),
            "refused": _rate(cell, "refusal_rate"),
            "understood": _rate(cell, "understood_rate"),
            **(_comparison(cell) if by == "technique" else {}),
        }
        for cell in report[SECTIONS[by]]
    ]


def controls_table(report: Row) -> Table:
    return [
        {
            "model": cell["model"],
            "condition": cell["condition"],
            "asked": str(controls["n"]),
            "right": percent(controls["right_rate"]),
            "right in plain": str(controls["n_right_in_plain"]),
            "of those, right": percent(controls["read_rate"]),
            "of those, refused": percent(controls["refused_rate"]),
        }
        for cell in report["cells"]
        if (controls := cell["controls"])
    ]


def methods(report: Row) -> str:
    used = dict.fromkeys(cell["method"] for cell in report["cells"])
    return f"Method: {', or '.join(used)}; Holm within a model."


def csv_rows(report: Row, by: str) -> list[Row]:
    """Every figure in a column of its own."""
    rows = []
    for cell in report[SECTIONS[by]]:
        row = {}
        for key, value in cell.items():
            if key.endswith("_ci"):
                row[f"{key}_low"], row[f"{key}_high"] = value or (None, None)
            elif key in ("outcomes", "controls"):
                prefix = "n" if key == "outcomes" else "control"
                row |= {f"{prefix}_{name}": figure for name, figure in (value or {}).items()}
            else:
                row[key] = value
        rows.append(row)
    return rows


def as_text(report: Row, by: str, markdown: bool) -> str:
    draw, inert = (_markdown, _escaped) if markdown else (_aligned, _printable)
    blocks = [draw(figures_table(report, by))]
    if by == "technique":
        if controls := controls_table(report):
            blocks += ["Control questions:", draw(controls)]
        findings = [
            f"- {inert(cell['model'])}, {inert(cell['condition'])}: "
            f"{HEADLINES[cell['verdict']].lower()}. {cell['finding']}"
            for cell in report["cells"]
            if cell["verdict"]
        ]
        wrapped = (textwrap.fill(line, 100, subsequent_indent="  ") for line in findings)
        blocks.append("\n".join(findings if markdown else wrapped))
    if markdown:  # On a terminal they are on standard error already.
        blocks.append("\n".join(f"- Warning: {inert(text)}" for text in report["warnings"]))
    blocks.append(textwrap.fill(f"{methods(report)} {report['note']}", 100))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _escaped(text: str) -> str:
    text = _printable(text).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*|]|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _lines(table: Table) -> list[list[str]]:
    return [list(table[0]), *(list(row.values()) for row in table)] if table else []


def _aligned(table: Table) -> str:
    lines = [[_printable(cell) for cell in line] for line in _lines(table)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _markdown(table: Table) -> str:
    lines = [[_escaped(cell) for cell in line] for line in _lines(table)]
    lines[1:1] = [["---"] * len(line) for line in lines[:1]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
