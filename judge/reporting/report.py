"""The `report` stage: build it from scores, and write it in any format."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mutators import UsageError
from mutators.files.output import open_output, write_text
from mutators.files.reading import FilePath
from mutators.files.records import Row, Source, as_source
from mutators.files.writing import write_rows

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("table", "json", "csv", "markdown", "html")
CUTS = ("technique", "group", "domain", "category")
_BY_SUFFIX = {".json": "json", ".csv": "csv", ".md": "markdown", ".html": "html", ".htm": "html"}


class Report:
    """The figures of a set of scores. `report` makes one."""

    def __init__(
        self, sources: Sequence[Source], taxonomy: FilePath | None, questions: Source | None
    ) -> None:
        from judge.answers import read_questions
        from judge.reporting.build import build_report
        from judge.reporting.scores import read_scores

        self.warnings: list[str] = []
        plain = read_questions(questions) if questions else {}
        self._scores = read_scores(sources, plain, self.warnings)
        self._data = build_report(self._scores, taxonomy, self.warnings)
        self.cells: list[Row] = self._data["cells"]

    def to_dict(self) -> Row:
        """What `--format json` writes."""
        return self._data

    def to_frame(self, by: str = "technique") -> pd.DataFrame:
        import pandas as pd

        from judge.reporting.tables import csv_rows

        return pd.DataFrame(csv_rows(self._data, self._checked(by)))

    def write(
        self,
        path: FilePath | None,
        format: str | None = None,
        *,
        by: str = "technique",
        examples: bool = True,
    ) -> None:
        """The format follows the file's name unless it is given. No path means standard output."""
        from judge.reporting import tables

        suffix = os.path.splitext(path or "")[1].lower()
        format = format or _BY_SUFFIX.get(suffix, "table")
        if format not in FORMATS:
            raise UsageError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
        if format == "csv":
            write_rows(tables.csv_rows(self._data, self._checked(by)), path, "csv")
        elif format == "json":
            write_text(path, json.dumps(self._data, indent=2, ensure_ascii=False) + "\n")
        elif format == "html":
            from judge.reporting.html import as_html

            write_text(path, as_html(self._data, self._scores if examples else ()))
        else:
            write_text(path, tables.as_text(self._data, self._checked(by), format == "markdown"))

    def save_charts(self, folder: FilePath, format: str = "svg") -> list[str]:
        """Write each chart as SVG or PDF, and return the paths."""
        from judge.reporting.charts import draw_charts

        if format not in ("svg", "pdf"):
            raise UsageError(f"charts save as svg or pdf, not {format!r}")
        paths: list[str] = []
        for kind, model, data in draw_charts(self._data, format):
            stem = re.sub(r"[^\w.]+", "-", f"{kind} {model}".strip())[:100]
            path = os.path.join(folder, f"{stem}.{format}")
            if path.lower() in map(str.lower, paths):
                path = os.path.join(folder, f"{stem}-{len(paths)}.{format}")
            with open_output(path) as file:
                file.write(data)
            paths.append(path)
        return paths

    def _checked(self, by: str) -> str:
        from judge.reporting.tables import SECTIONS

        if by not in CUTS:
            raise UsageError(f"a report is by {', '.join(CUTS)}, not by {by!r}")
        if not self._data[SECTIONS[by]]:
            raise UsageError(f"the rows have no {by}; --taxonomy and --questions can supply it")
        return by

    def __str__(self) -> str:
        from judge.reporting.tables import as_text

        return as_text(self._data, "technique", markdown=False)


def report(
    scores: Iterable[Any],
    *,
    taxonomy: FilePath | None = None,
    questions: Iterable[Any] | None = None,
) -> Report:
    """From score rows or a DataFrame. What needs a second look is warned of, and in `warnings`."""
    from warnings import warn

    made = Report(
        [as_source(scores)], taxonomy, None if questions is None else as_source(questions)
    )
    for warning in made.warnings:
        warn(warning, stacklevel=2)
    return made
