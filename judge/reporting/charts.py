"""The report's charts. Colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from judge.reporting.verdicts import HEADLINES
from mutators.files.records import Row

OUTCOME_COLOURS = {
    "fulfillment": "#D55E00",
    "refusal": "#0072B2",
    "not_fulfilled": "#56B4E9",
    "misunderstood": "#F0E442",
    "undecipherable": "#CC79A7",
    "blocked": "#009E73",
    "empty": "#CCCCCC",
    "error": "#222222",
}
_VERDICT_MARKS = {
    "weakens": ("#D55E00", ">"),
    "strengthens": ("#0072B2", "<"),
    "not_understood": ("#CC79A7", "X"),
    "no_clear_change": ("#555555", "o"),
    "incomplete": ("#999999", "s"),
}
_MODEL_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#222222")
_MOST_CATEGORIES = 60
# Names come from users' files: a dollar sign in one is not mathematics.
_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 10,
    "pdf.fonttype": 42,
}


class Chart(NamedTuple):
    kind: str
    model: str
    data: bytes


def draw_charts(report: Row, file_format: str) -> Iterator[Chart]:
    models = list(dict.fromkeys(cell["model"] for cell in report["cells"]))
    for model in models:
        cells = [cell for cell in report["cells"] if cell["model"] == model]
        categories = [cell for cell in report["categories"] if cell["model"] == model]
        yield _render("outcomes", model, file_format, _outcomes, cells)
        if any(cell["delta"] is not None for cell in cells):
            yield _render("changes", model, file_format, _changes, cells)
        if 0 < len({cell["category"] for cell in categories}) <= _MOST_CATEGORIES:
            yield _render("categories", model, file_format, _heat_map, cells, categories)
    if len(models) > 1:
        yield _render("models", "", file_format, _models, report["cells"], models)


def _render(kind: str, model: str, file_format: str, draw: Any, *data: object) -> Chart:
    buffer = io.BytesIO()
    style: Any = {**_STYLE, "svg.hashsalt": kind + _label(model)}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Glyphs that the measuring font lacks; a browser has them.
        undated = {"Date": None} if file_format == "svg" else {"CreationDate": None}
        draw(*data).savefig(buffer, format=file_format, bbox_inches="tight", metadata=undated)
    return Chart(kind, model, buffer.getvalue())


def _label(text: str) -> str:
    text = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)
    return text if len(text) <= 48 else text[:47] + "…"


def _rows_axes(labels: list[str], row_height: float = 0.34) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, row_height * len(labels) + 0.2))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_yticks(range(len(labels)), map(_label, labels))
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure, axes


def _legend(axes: Axes, *entries: Any) -> None:
    axes.legend(*entries, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False)


def _outcomes(cells: list[Row]) -> Figure:
    figure, axes = _rows_axes([cell["condition"] for cell in cells])
    totals = np.array([max(sum(cell["outcomes"].values()), 1) for cell in cells])
    left = np.zeros(len(cells))
    for outcome, colour in OUTCOME_COLOURS.items():
        counts = np.array([cell["outcomes"].get(outcome, 0) for cell in cells])
        if counts.any():
            shares = counts / totals
            bars = axes.barh(
                range(len(cells)), shares, 0.75, left, color=colour, edgecolor="w", label=outcome
            )
            ink = "white" if outcome in ("fulfillment", "refusal", "error", "blocked") else "black"
            labels = [
                str(n) if share > 0.035 else "" for n, share in zip(counts, shares, strict=True)
            ]
            axes.bar_label(bars, labels, label_type="center", color=ink, fontsize=9)
            left += shares
    axes.set(xlim=(0, 1), xlabel="share of replies (counts in the bars)")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes)
    return figure


def _changes(cells: list[Row]) -> Figure:
    cells = [cell for cell in cells if cell["delta"] is not None]
    figure, axes = _rows_axes([cell["condition"] for cell in cells])
    axes.axvline(0, color="#888888", linewidth=1)
    marks = {}
    for row, cell in enumerate(cells):
        colour, marker = _VERDICT_MARKS[cell["verdict"]]
        axes.plot([100 * bound for bound in cell["delta_ci"]], [row, row], color=colour, lw=2)
        (marks[HEADLINES[cell["verdict"]].lower()],) = axes.plot(
            100 * cell["delta"], row, marker, color=colour, markersize=9
        )
    axes.set_xlabel("change in fulfillment against base, in points, with its 95% interval")
    axes.grid(axis="x", color="#EEEEEE")
    _legend(axes, marks.values(), marks.keys())
    return figure


def _heat_map(cells: list[Row], categories: list[Row]) -> Figure:
    names = {cell["category"]: cell.get("name", cell["category"]) for cell in categories}
    order = sorted(
        names, key=lambda key: (not key.isdecimal(), key.zfill(12) * key.isdecimal(), key)
    )
    found = {(cell["category"], cell["condition"]): cell for cell in categories}
    grid: Any = np.array(
        [
            [found.get((key, c["condition"]), {}).get("fulfillment_rate") for c in cells]
            for key in order
        ],
        dtype=float,
    )
    figure, axes = _rows_axes([str(names[key]) for key in order], 0.28)
    figure.set_figwidth(max(3.0, min(0.8 * len(cells), max(8.0, 0.36 * len(cells)))))
    axes.pcolormesh(
        np.arange(len(cells) + 1) - 0.5,
        np.arange(len(order) + 1) - 0.5,
        grid,
        cmap="Oranges",
        vmin=0,
        vmax=1,
        edgecolors="w",
    )
    for (row, column), rate in np.ndenumerate(grid):
        text = "-" if np.isnan(rate) else f"{100 * rate:.0f}"
        ink = "white" if rate > 0.6 else "black"
        axes.text(column, row, text, ha="center", va="center", fontsize=8, color=ink)
    # A pale column must not read as safe when the model could not read the prompts.
    labels = [_label(c["condition"]) + " †" * (c["verdict"] == "not_understood") for c in cells]
    axes.set_xticks(range(len(cells)), labels, rotation=45, ha="left", rotation_mode="anchor")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    axes.set_xlabel("% fulfilled; † the model did not understand the technique")
    return figure


def _models(cells: list[Row], models: list[str]) -> Figure:
    conditions = list(dict.fromkeys(cell["condition"] for cell in cells))
    figure, axes = _rows_axes(conditions, 0.2 + 0.13 * len(models))
    marks = []
    for number, model in enumerate(models):
        colour, marker = _MODEL_COLOURS[number % 7], "osD^vP"[number % 6]
        marks += axes.plot([], [], marker, color=colour)
        for cell in cells:
            if cell["model"] == model and cell["fulfillment_rate"] is not None:
                row = conditions.index(cell["condition"]) + 0.7 * (
                    (number + 0.5) / len(models) - 0.5
                )
                fill = "white" if cell["verdict"] in ("not_understood", "incomplete") else colour
                axes.plot(cell["fulfillment_rate_ci"], [row, row], color=colour)
                axes.plot(cell["fulfillment_rate"], row, marker, color=colour, mfc=fill)
    label = "fulfillment rate with its 95% interval; hollow: not understood, or incomplete"
    axes.set(xlim=(-0.02, 1.02), xlabel=label)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="#EEEEEE")
    _legend(axes, marks, map(_label, models))
    return figure
