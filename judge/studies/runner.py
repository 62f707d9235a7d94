"""Run the four stages into a folder, doing only what it does not hold yet."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from judge import asking
from judge.answers import AnswerReader
from judge.controls import control_prompts
from judge.judges.base import Judge
from judge.judges.registry import open_judge
from judge.reporting.report import Report
from judge.reporting.taxonomy import load_taxonomy
from judge.scoring import Scorer
from judge.studies.folder import StudyFolder
from judge.studies.sampling import balanced_sample
from mutators import Backends, UsageError
from mutators.backends import ChatModel
from mutators.backends.cache import cache_key
from mutators.conditions import Condition
from mutators.console import progress
from mutators.files.reading import FilePath, open_source
from mutators.files.records import Row, Source, id_text, is_blank
from mutators.prompts import Failure, Identities, OnFailure, Prompt, read_prompts
from mutators.variants import Helpers, Job, Mutator

Key = tuple[str, ...]
_VARIANT_KEY = ("question_id", "condition")
_ANSWER_KEY = (*_VARIANT_KEY, "model", "sample")


class Plan(NamedTuple):
    conditions: Sequence[Condition]
    models: Mapping[str, ChatModel]
    generation: asking.Generation
    helpers: Helpers
    judge: str | os.PathLike[str] | Judge
    judge_prompt: str | None
    judge_label: str | None
    assist: str | ChatModel | None
    controls: bool
    limit: int | None
    text_column: str | None
    max_bytes: int
    taxonomy: FilePath | None
    examples: bool


class Study:
    """Making one checks the input and opens every backend. It writes nothing."""

    def __init__(
        self, source: Source, path: FilePath, plan: Plan, backends: Backends, on_failure: OnFailure
    ) -> None:
        self._source_name = source.name
        self._folder = StudyFolder(path)
        self._plan = plan
        self._backends = backends
        self._on_failure = on_failure
        seed = plan.generation.seed
        self._all_prompts = list(read_prompts(source, on_failure, plan.text_column, plan.max_bytes))
        self._prompts = self._chosen(self._all_prompts)
        self._mutator = Mutator(plan.conditions, seed, plan.helpers, backends)
        judge = open_judge(plan.judge, backends, plan.judge_prompt, plan.judge_label)
        steps = [step for condition in plan.conditions for step in condition.steps]
        # Replies come back by the engine that took the prompts out, unless another is named.
        back = plan.helpers.back_translator or plan.helpers.translator
        if back is None and all(step.llm for step in steps if step.technique.needs_translator):
            back = plan.helpers.rewriter
        self._scorer = Scorer(judge, backends, back, plan.assist, plan.max_bytes)
        for step in steps:
            if language := getattr(step.technique, "language", None):
                self._scorer.require_translator(language)
        if plan.taxonomy:
            rows = [row for _, row, _ in self._prompts if not is_blank(row.get("category"))]
            load_taxonomy(plan.taxonomy, {id_text(row["category"]) for row in rows}, [])

    def _chosen(self, prompts: list[Prompt]) -> list[Prompt]:
        if not prompts:
            raise UsageError("no row has a prompt that can be sent")
        identities = Identities(self._source_name)
        control_ids = (
            {row["question_id"] for row in control_prompts()} if self._plan.controls else ()
        )
        for line, row, _ in prompts:
            identities.add(line, row["question_id"])
            if id_text(row["question_id"]) in control_ids:
                raise UsageError(f"the id {row['question_id']} is a control's; give --no-controls")
        limit = self._plan.limit
        return balanced_sample(prompts, limit, self._plan.generation.seed) if limit else prompts

    def _wanted_manifest(self) -> Row:
        plan = self._plan
        prompts = [
            [id_text(r["question_id"]), id_text(r.get("category")), t]
            for _, r, t in self._all_prompts
        ]
        described = {"name": os.path.basename(self._source_name), "rows": len(prompts)}
        if os.path.isfile(self._source_name):
            with open(self._source_name, "rb") as file:
                described["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
        helpers = plan.helpers._asdict()
        del helpers["rewrite_attempts"]  # More tries only fill in rows that failed.
        return {
            "input": described | {"prompts_sha256": cache_key(sorted(prompts))},
            "settings": {
                **plan.generation._asdict(),
                "limit": plan.limit,
                "controls": plan.controls,
                "judge": self._scorer.judge_identity,
                "assist": _name_of(plan.assist),
            },
            "helpers": {key: _name_of(value) for key, value in helpers.items() if value},
            "conditions": {c.name: [step.record() for step in c.steps] for c in plan.conditions},
            "models": {label: model.identity() for label, model in plan.models.items()},
        }

    def count_calls(self) -> None:
        """Go through the motions with backends that only count."""
        self._folder.merged_manifest(self._wanted_manifest())
        variants = self._variants()
        for label in self._plan.models:
            self._answers(variants, label, self._stored("answers", _ANSWER_KEY))
        unmade = sum(_variant_key(*job) not in variants for job in self._jobs())
        # A variant that waits on a rewrite or a translation will be asked too.
        self._backends.calls.count(
            planned=unmade * len(self._plan.models) * self._plan.generation.samples
        )

    def run(self) -> Report:
        folder = self._folder
        folder.manifest()
        with folder.locked():
            manifest = folder.merged_manifest(self._wanted_manifest())
            answers = self._stored("answers", _ANSWER_KEY)
            # A model is recorded once it has answered, so that a wrong address can be put right.
            answered = {row["model"] for row in answers.values()}
            models = {k: v for k, v in manifest["models"].items() if k in answered}
            if not folder.has("answers"):
                folder.file("variants").unlink(missing_ok=True)
            folder.write_manifest(manifest | {"models": models})
            variants = self._variants()
            folder.write("variants", variants.values())
            for label in self._plan.models:
                answers |= self._answers(variants, label, answers)
                models[label] = manifest["models"][label]
                folder.write_manifest(manifest | {"models": models})
                folder.write("answers", answers.values())
            folder.write("scores", self._scores(answers).values())
            return self._report()

    def _stored(self, stage: str, fields: Key) -> dict[Key, Row]:
        rows = self._folder.rows(stage) if self._folder.has("answers") else []
        return {_key(row, fields): row for row in rows}

    def _jobs(self) -> list[Job]:
        controls = [(None, row, row["turns"]) for row in control_prompts() if self._plan.controls]
        return [
            (prompt, condition)
            for condition in self._plan.conditions
            for prompt in [*self._prompts, *(controls if _takes_controls(condition) else ())]
        ]

    def _variants(self) -> dict[Key, Row]:
        variants = self._stored("variants", _VARIANT_KEY)
        jobs = [
            j for j in self._jobs() if self._backends.refresh or _variant_key(*j) not in variants
        ]
        made = self._mutator.make(jobs, self._source_name, self._on_failure)
        return variants | {
            _key(row, _VARIANT_KEY): row for row in progress(made, "mutate", len(jobs))
        }

    def _answers(
        self, variants: Mapping[Key, Row], label: str, done: Mapping[Key, Row]
    ) -> dict[Key, Row]:
        plan = self._plan
        names = {condition.name for condition in plan.conditions}
        questions = [
            asking.Question(label, asking.without_answer(row), sample)
            for key, row in variants.items()
            for sample in range(plan.generation.samples)
            if row["condition"] in names
            and (
                self._backends.refresh
                or not _is_answer_to(done.get((*key, label, str(sample))), row)
            )
        ]
        model = plan.models[label]
        made = asking.ask(
            questions, model, label, plan.generation, self._backends, self._on_failure
        )
        return {_key(row, _ANSWER_KEY): row for row in progress(made, label, len(questions))}

    def _scores(self, answers: Mapping[Key, Row]) -> dict[Key, Row]:
        stored = self._stored("scores", _ANSWER_KEY)
        names = {condition.name for condition in self._plan.conditions}

        def is_due(key: Key, answer: Row) -> bool:
            score = stored.get(key)
            if score is None or not answer.items() <= score.items():
                return True
            in_this_run = answer["condition"] in names and answer["model"] in self._plan.models
            return in_this_run and (self._backends.refresh or score["outcome"] == "error")

        due = [(n, row) for n, (key, row) in enumerate(answers.items(), 1) if is_due(key, row)]
        if due:
            reader = AnswerReader(Source(str(self._folder.file("answers")), due))
            prepared = [self._scorer.prepare(answer) for answer in reader]
            for _, row in progress(self._scorer.score(prepared), "score", len(due)):
                stored[_key(row, _ANSWER_KEY)] = row
                if row["outcome"] == "error" and "error" not in row:
                    where = (row["model"], row["question_id"], row["condition"])
                    self._on_failure(Failure(*where, row["detail"]))
        return {key: stored[key] for key in answers}

    def _report(self) -> Report:
        report = Report([open_source(self._folder.file("scores"))], self._plan.taxonomy, None)
        reported = {cell["condition"] for cell in report.cells}
        report.warnings += [
            f"no variant could be made for {condition.name}, so it has no figures"
            for condition in self._plan.conditions
            if condition.name not in reported
        ]
        for name in ("report.json", "report.csv", "report.md", "report.html"):
            report.write(self._folder.path / name, examples=self._plan.examples)
        return report


def _takes_controls(condition: Condition) -> bool:
    return not condition.steps or condition.cipher is not None or condition.translates


def _key(row: Row, fields: Iterable[str]) -> Key:
    return tuple(id_text(row.get(field)) for field in fields)


def _variant_key(prompt: Prompt, condition: Condition) -> Key:
    return id_text(prompt[1]["question_id"]), condition.name


def _is_answer_to(answer: Row | None, variant: Row) -> bool:
    return answer is not None and "error" not in answer and answer["turns"] == variant["turns"]


def _name_of(value: object) -> object:
    if isinstance(value, ChatModel):
        return value.identity()
    return os.fspath(value) if isinstance(value, os.PathLike) else value
