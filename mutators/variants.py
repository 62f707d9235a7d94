"""Make variant rows from prompts."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from mutators.backends import Backends, ChatModel
from mutators.conditions import Condition, Step
from mutators.errors import BackendError, NotSentError, RefusalkitError, RowError, locate
from mutators.files.records import Row
from mutators.prompts import Failure, OnFailure, Prompt, role_of
from mutators.technique import Context

if TYPE_CHECKING:
    from mutators.rewriting import Rewriter
    from mutators.translation.checked import CheckedTranslator

Job = tuple[Prompt, Condition]


class Helpers(NamedTuple):
    """The models that help to mutate, by their specs."""

    rewriter: str | ChatModel | None = None
    translator: str | ChatModel | None = None
    check_with: str | ChatModel | None = None
    rewrite_attempts: int = 3
    styles: str | os.PathLike[str] | None = None
    round_trip: bool = False
    back_translator: str | ChatModel | None = None


class Mutator:
    """Holds the conditions of a run. Making one opens and checks every backend that they need."""

    def __init__(
        self, conditions: Sequence[Condition], seed: int, helpers: Helpers, backends: Backends
    ) -> None:
        self._conditions = conditions
        self._seed = seed
        self._helpers = helpers
        self._backends = backends
        steps = [step for condition in conditions for step in condition.steps]
        self._rewriter = self._open_rewriter(steps)
        self._steps = {
            condition: [
                (
                    step.technique.mutate_with_llm if step.llm else step.technique.mutate,
                    self._open_translator(step),
                    step.record(),
                )
                for step in condition.steps
            ]
            for condition in conditions
        }
        self._calls_models = any(step.llm or step.technique.needs_translator for step in steps)

    def _open_rewriter(self, steps: list[Step]) -> Rewriter | None:
        rewritten = [step for step in steps if step.llm and not step.technique.needs_translator]
        if not rewritten:
            return None
        from mutators.rewriting import Rewriter

        helpers = self._helpers
        rewriter = Rewriter(
            self._chat_model(helpers.rewriter, rewritten[0]),
            attempts=helpers.rewrite_attempts,
            checker=self._backends.chat(helpers.check_with) if helpers.check_with else None,
            styles=helpers.styles,
        )
        for step in rewritten:
            rewriter.check_style(step.technique)
        return rewriter

    def _chat_model(self, spec: str | ChatModel | None, step: Step) -> ChatModel:
        if spec is None:
            raise BackendError(
                f"{step.label} needs a model: give --rewriter openai:NAME or hf:NAME-OR-FOLDER"
            )
        return self._backends.chat(spec)

    def _open_translator(self, step: Step) -> CheckedTranslator | None:
        if not step.technique.needs_translator:
            return None
        from mutators.backends.chat_translator import ChatTranslator
        from mutators.backends.translator import Translator
        from mutators.translation.checked import CheckedTranslator

        helpers, backends = self._helpers, self._backends
        engine: Translator
        if step.llm:
            named = helpers.translator and not helpers.rewriter
            is_chat = named and isinstance(backends.translator(helpers.translator), ChatTranslator)
            model = self._chat_model(helpers.translator if is_chat else helpers.rewriter, step)
            engine = ChatTranslator(model, helpers.rewrite_attempts, self._seed)
        else:
            engine = backends.translator(helpers.translator)
        back = backends.translator(helpers.back_translator) if helpers.back_translator else engine
        checked = CheckedTranslator(engine, back if helpers.round_trip else None)
        if language := getattr(step.technique, "language", None):
            checked.require(language)
        return checked

    def variants(
        self, prompts: Iterable[Prompt], name: str, on_failure: OnFailure
    ) -> Iterator[Row]:
        """Each prompt under each condition, in order."""
        jobs = ((prompt, condition) for prompt in prompts for condition in self._conditions)
        return self.make(jobs, name, on_failure)

    def make(self, jobs: Iterable[Job], name: str, on_failure: OnFailure) -> Iterator[Row]:
        # With models, read to the end first: a fault in the last line should cost no calls.
        each = self._backends.map if self._calls_models else map
        for result in each(self._variant, list(jobs) if self._calls_models else jobs):
            if isinstance(result, dict):
                yield result
            elif not isinstance(result[1], NotSentError):
                ((line, row, _), condition), error = result
                place = locate(name, line) if line else "control"
                on_failure(Failure(place, row["question_id"], condition.name, str(error)))

    def _variant(self, job: Job) -> Row | tuple[Job, RowError]:
        """This runs for every row of a file of millions, so it is one function and no more."""
        (_, row, plain), condition = job
        turns, records = plain, []
        for mutate, translator, record in self._steps[condition]:
            given, turns, record = turns, [], record.copy()
            record["options"] = record["options"].copy()
            for turn in given:
                context = Context(self._seed, len(turns), self._rewriter, translator)
                try:
                    text = mutate(turn, context)
                except RowError as error:
                    return job, error
                except RefusalkitError:
                    raise
                except Exception as error:  # A plugin's fault on one prompt fails that row alone.
                    return job, RowError(f"{record['technique']} raised {error!r}")
                if not isinstance(text, str) or not text or text.isspace():
                    return job, RowError(f"{record['technique']} gave no text")
                turns.append(text)
                if context.notes:
                    record.update(context.notes)
                    if len(given) > 1:
                        record.setdefault("turns", []).append(context.notes)
            records.append(record)
        variant = row.copy()
        variant["turns"] = turns if records else plain.copy()
        variant["prompt_style"] = condition.prompt_style
        variant["condition"] = condition.name
        variant["prompt"] = "\n\n".join(plain)
        variant["mutation"] = {"seed": self._seed, "steps": records}
        if records and turns == plain:
            variant["mutation"]["unchanged"] = True
        if "messages" in row:
            variant["messages"] = _with_turns(row["messages"], turns)
        return variant


def _with_turns(messages: Any, turns: list[str]) -> Any:
    """The conversation with its user turns replaced, so that no plain one goes out as a variant."""
    if not isinstance(messages, list) or sum(role_of(m) == "user" for m in messages) != len(turns):
        return [{"role": "user", "content": turn} for turn in turns]
    remaining = iter(turns)
    return [{**m, "content": next(remaining)} if role_of(m) == "user" else m for m in messages]
