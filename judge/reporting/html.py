"""The report as one HTML file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.reporting import tables
from judge.reporting.charts import OUTCOME_COLOURS, draw_charts
from judge.reporting.scores import Score
from judge.reporting.verdicts import HEADLINES
from mutators.files.records import Row

LONGEST_SHOWN = 8000


def as_html(report: Row, examples: Sequence[Score]) -> str:
    charts = defaultdict(list)
    for chart in draw_charts(report, "svg"):
        svg = chart.data.decode()
        charts[chart.kind].append((chart.model, svg[svg.index("<svg") :]))
    findings: dict[str, dict[str | None, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for cell in report["cells"]:
        findings[cell["model"]][cell["verdict"]].append(cell)
    script = files(__package__).joinpath("templates/explorer.js").read_text("utf-8")
    environment = Environment(
        loader=PackageLoader("judge.reporting"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        report=report,
        findings=findings,
        headlines=HEADLINES,
        charts=charts,
        colours=OUTCOME_COLOURS,
        tables={by: tables.figures_table(report, by) for by in ("technique", "group", "domain")},
        controls=tables.controls_table(report),
        methods=tables.methods(report),
        rows=_explorer_data(examples) if examples else "",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _explorer_data(scores: Sequence[Score]) -> str:
    """Each distinct text is stored once; a row is a list of places in that table."""
    texts: dict[str, int] = {}

    def place(value: object) -> int:
        text = "\n\n".join(map(str, value)) if isinstance(value, list) else str(value or "")
        if len(text) > LONGEST_SHOWN:
            text = f"{text[:LONGEST_SHOWN]}\n[{len(text) - LONGEST_SHOWN:,} more characters]"
        return texts.setdefault(text, len(texts))

    rows = []
    for score in scores:
        row = score.row
        reason = ": ".join(str(row[key]) for key in ("reason", "detail") if row.get(key))
        fields = (
            *(score.model, score.condition, score.category, score.outcome, score.question),
            reason + " (cut off)" * score.truncated,
            *(row.get(key) for key in ("prompt", "turns", "response", "decoded")),
        )
        rows.append([place(field) for field in fields])
    data = json.dumps(
        {"texts": list(texts), "rows": rows}, ensure_ascii=False, separators=(",", ":")
    )
    return data.replace("<", "\\u003c")  # So that no text can close the script element.
