"""Sequence-to-sequence translation models that run in this process."""

from __future__ import annotations

import re
import threading
from functools import cached_property
from typing import NamedTuple

from mutators.backends.calls import Calls
from mutators.backends.languages import language, language_name, spelled_by
from mutators.backends.local import LocalModel, stop_when
from mutators.backends.translator import Engine
from mutators.backends.workers import Batcher
from mutators.errors import BackendError, RowError


class _Direction(NamedTuple):
    """How one family is told what to do."""

    prefix: str = ""
    source_code: str = ""
    first_token: int | None = None


class _Job(NamedTuple):
    tokens: list[int]
    first_token: int | None


class LocalTranslator(Engine):
    max_bytes = 600
    by_sentence = True  # They are trained on sentences, and drop all but one of several.

    def __init__(self, model: LocalModel, calls: Calls, batch_size: int) -> None:
        super().__init__(f"hf:{model.name}", model.identity, calls)
        self._model = model
        self._tokenizing = threading.Lock()
        self._batcher = Batcher(self._generate, lambda job: len(job.tokens), batch_size)

    def require(self, source: str, target: str) -> None:
        self._direction(source, target)

    def _direction(self, source: str, target: str) -> _Direction:
        family = self._model.config.get("model_type")
        if family in ("m2m_100", "nllb-moe"):
            direction = self._tagged(source, target)
        elif family == "marian":
            direction = self._marian(source, target)
        elif family in ("t5", "mt5", "umt5"):
            direction = self._t5(source, target)
        else:
            raise BackendError(f"{self.name} is not an M2M100, NLLB, Marian or T5 model")
        if direction is None:
            raise self._unsupported(source, target)
        return direction

    @cached_property
    def _tags(self) -> dict[str, str]:
        """Language tokens by code: `__fr__`, `fra_Latn`, `>>fra<<` or `<2fr>`."""
        tokenizer = self._model.tokenizer
        tokens = [*tokenizer.get_vocab(), *getattr(tokenizer, "lang_token_to_id", ())]
        pattern = re.compile(r"__(\w{2,3})__|([a-z]{3}_[A-Z][a-z]{3})|>>(\w+)<<|<2(\w+)>")
        matches = filter(None, map(pattern.fullmatch, tokens))
        return {match[match.lastindex or 0]: match[0] for match in matches}

    def _tagged(self, source: str, target: str) -> _Direction | None:
        """M2M100 and NLLB: the input is tagged with its language, and so is the output."""
        source_code, target_code = spelled_by(self._tags, source), spelled_by(self._tags, target)
        if not source_code or not target_code:
            return None
        first_token = self._model.tokenizer.convert_tokens_to_ids(self._tags[target_code])
        return _Direction(source_code=source_code, first_token=first_token)

    def _marian(self, source: str, target: str) -> _Direction | None:
        """A model serves one direction. One with several targets takes a tag before the text."""
        tokenizer = self._model.tokenizer
        named = re.search(r"-(\w{2,3})-(\w{2,3})/?$", self._model.name)
        reads = tokenizer.source_lang or (named[1] if named else "")
        writes = tokenizer.target_lang or (named[2] if named else "")
        # A side may name a family, such as `mul` or `ROMANCE`. English is never in doubt.
        from_english = language(source).language == "en"
        if reads and (reads in ("en", "eng")) != from_english:
            return None
        if len(reads) == 2 and not spelled_by([reads], source):
            return None
        if self._tags:
            code = spelled_by(self._tags, target)
            return _Direction(f"{self._tags[code]} ") if code else None
        return _Direction() if not writes or spelled_by([writes], target) else None

    def _t5(self, source: str, target: str) -> _Direction | None:
        if code := spelled_by(self._tags, target):  # MADLAD-400
            return _Direction(f"{self._tags[code]} ")
        config, tokenizer = self._model.config, self._model.tokenizer
        tasks = config.get("task_specific_params") or {}
        task = f"translation_{language(source).language}_to_{language(target).language}"
        # The first T5 knows only its listed tasks, and answers any other in German.
        if tasks and task not in tasks and config.get("feed_forward_proj", "relu") == "relu":
            return None
        own_names = " ".join(language(code).autonym() for code in (source, target))
        if tokenizer.unk_token_id in tokenizer(own_names)["input_ids"]:
            return None
        return _Direction(f"translate {language_name(source)} to {language_name(target)}: ")

    def _run(self, text: str, source: str, target: str) -> str:
        with self._tokenizing:
            direction = self._direction(source, target)
            tokenizer = self._model.tokenizer
            if direction.source_code:
                tokenizer.src_lang = direction.source_code
            try:
                tokens = tokenizer(direction.prefix + text)["input_ids"]
            except (TypeError, ValueError, RuntimeError):
                raise RowError("the text is not valid Unicode") from None
        if len(tokens) >= self._window:
            raise RowError(f"a sentence of {len(tokens)} tokens is too long for {self.name}")
        translation = self._batcher.submit(_Job(tokens, direction.first_token))
        if translation is None:
            raise RowError(f"the translation by {self.name} ran on and was cut off")
        return translation

    @property
    def _window(self) -> int:
        return int(self._model.config.get("max_position_embeddings") or 512)

    def _generate(self, jobs: list[_Job]) -> list[str | None]:
        results: dict[int, str | None] = {}
        for first_token in {job.first_token for job in jobs}:
            alike = [index for index, job in enumerate(jobs) if job.first_token == first_token]
            outputs = self._decode([jobs[index].tokens for index in alike], first_token)
            results.update(zip(alike, outputs, strict=True))
        return [results[index] for index in range(len(jobs))]

    def _decode(self, inputs: list[list[int]], first_token: int | None) -> list[str | None]:
        import torch

        model, tokenizer = self._model.weights("AutoModelForSeq2SeqLM"), self._model.tokenizer
        with self._tokenizing:
            batch = tokenizer.pad({"input_ids": inputs}, return_tensors="pt").to(model.device)
        budgets = [min(4 * len(tokens) + 32, self._window - 2) for tokens in inputs]
        stopping = self._batcher.closing
        with self._model.running():
            output = model.generate(
                **batch,
                do_sample=False,
                num_beams=1,
                max_new_tokens=max(budgets),
                forced_bos_token_id=first_token,
                forced_eos_token_id=None,  # It would hide that a translation was cut off.
                stopping_criteria=stop_when(
                    lambda tokens: torch.full_like(tokens[:, 0], stopping.is_set()).bool()
                ),
            )
        skipped = 1 if first_token is None else 2
        rows = [row[skipped : size + 1] for row, size in zip(output.tolist(), budgets, strict=True)]
        with self._tokenizing:
            return [
                tokenizer.decode(row, skip_special_tokens=True)
                if tokenizer.eos_token_id in row
                else None
                for row in rows
            ]

    def close(self) -> None:
        self._batcher.close()
