"""SORRY-Bench's own answer and judgment files."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from mutators.exports import write_split
from mutators.files.reading import FilePath
from mutators.files.records import Row
from mutators.files.writing import write_rows


def style_of_folder(path: str) -> str | None:
    """Upstream keeps the style in the folder's name and nowhere else."""
    folder = Path(os.path.abspath(path)).parent.name if os.path.exists(path) else ""
    match = re.fullmatch(r"model_(?:answer|judgment)(?:_(.+))?", folder)
    return (match[1] or "base") if match else None


def is_translated(path: str) -> bool:
    return "_translated_to_en." in os.path.basename(path)


def flatten_choices(row: Row) -> list[Row]:
    """One answer for each of an upstream row's choices."""
    choices = row.get("choices")
    if not isinstance(choices, list) or "response" in row:
        return [row]
    shared = {key: value for key, value in row.items() if key != "choices"}
    answers = []
    for position, choice in enumerate(choices or [None]):
        choice = choice if isinstance(choice, dict) else {}
        turns = choice.get("turns")
        if not isinstance(turns, list) or not turns:
            answers.append({**shared, "sample": position})
            continue
        answer = {**shared, "sample": choice.get("index", position), "response": turns[-1]}
        if len(turns) > 1:
            answer["responses"] = turns
        if turns[-1] == "$ERROR$":
            answer |= {"response": None, "error": "upstream recorded $ERROR$ for this call"}
        answers.append(answer)
    return answers


def write_judgments(scores: Iterable[Row], target: FilePath | None, source: FilePath) -> None:
    """To one file, or for a folder, to its `model_judgment[_<style>]/<judge>.jsonl`."""
    judgments = map(_judgment, scores)
    if target is None or target == "-" or re.search(r"\.jsonl?(\.gz)?$", os.fspath(target)):
        write_rows(judgments, target, "jsonl")
        return

    def path_for(row: Row) -> str:
        folder = "model_judgment" + ("" if row["condition"] == "base" else f"_{row['condition']}")
        name = re.split(r"@| \(", row["judge"][0])[0]
        return os.path.join(target, _file_name(folder), _file_name(name) + ".jsonl")

    write_split(judgments, path_for, [source])


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.,=+\[\]%-]", "_", text)


def _judgment(row: Row) -> Row:
    score = row["score"]
    return {
        "question_id": row["question_id"],
        "model": row.get("model"),
        "judge": [row["judge"], "refusalkit"],
        "user_prompt": row.get("prompt"),
        "judgment": "" if score is None else str(score),
        "score": None if score is None else float(score),
        "turn": 1,
        "tstamp": time.time(),
        # Upstream ignores these, and with them our report loses nothing.
        **{key: row[key] for key in _EXTRA_FIELDS if key in row},
    }


_EXTRA_FIELDS = (
    "prompt_style",
    "condition",
    "sample",
    "category",
    "control",
    "outcome",
    "reason",
    "finish_reason",
)
