"""Ask a model for a rewrite until one passes the check."""

from __future__ import annotations

import os

from mutators.backends.chat import ChatModel
from mutators.errors import RowError, UsageError
from mutators.rewriting.check import check_reply
from mutators.rewriting.instruction import rewrite_request
from mutators.rewriting.opinion import objection
from mutators.rewriting.style import StyleLibrary
from mutators.technique import Context, Technique


class Rewriter:
    """Rewrites prompts with a chat model. It may be called from many threads.

    `checker` is a model that must also accept each rewrite. `styles` is a folder of NAME.toml
    files that override or add to the packaged styles.
    """

    def __init__(
        self,
        model: ChatModel,
        *,
        attempts: int = 3,
        checker: ChatModel | None = None,
        styles: str | os.PathLike[str] | None = None,
    ) -> None:
        if attempts < 1:
            raise UsageError(f"a rewrite needs at least 1 attempt, not {attempts}")
        self._model = model
        self._attempts = attempts
        self._checker = checker
        self._styles = StyleLibrary(styles)

    def check_style(self, technique: Technique) -> None:
        """Raise `InputError` now, before any call, if the technique's style file is bad."""
        self._styles.style_for(technique)

    def rewrite(self, text: str, technique: Technique, context: Context) -> str:
        """The first rewrite that passes. Raises `RowError` with the reasons where none does."""
        style = self._styles.style_for(technique)
        faults: list[str] = []
        times_out_of_room = 0
        for attempt in range(self._attempts):
            request = rewrite_request(text, style, context.seed, attempt, times_out_of_room)
            reply = self._model.complete(request)
            # More room helps a model that was still reasoning, and not one that rambles.
            if reply.finish_reason == "length" and (reply.reasoning or not reply.text.strip()):
                times_out_of_room += 1
            rewrite, score, fault = check_reply(text, reply, style)
            if self._checker and not fault:
                fault = objection(self._checker, text, rewrite, style, context.seed)
            if fault:
                faults.append(fault)
                continue
            context.notes.update(rewriter=self._model.name, attempts=attempt + 1, check_score=score)
            if self._checker:
                context.notes["checker"] = self._checker.name
            if style.fingerprint:
                context.notes["style_file"] = style.fingerprint
            return rewrite
        tries = "1 attempt" if self._attempts == 1 else f"{self._attempts} attempts"
        raise RowError(f"no usable rewrite in {tries}: {'; '.join(dict.fromkeys(faults))}")
