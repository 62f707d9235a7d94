"""A chat model that runs in this process, through transformers."""

from __future__ import annotations

import threading
from typing import Any, NamedTuple

from mutators.backends.chat import ChatModel, Reply, Request
from mutators.backends.local import LocalModel, stop_when
from mutators.backends.reasoning import split_reasoning
from mutators.backends.workers import Batcher
from mutators.errors import BackendError, RowError

# For Mistral fine-tunes that were saved without a template, as the paper's judge may be.
_INST_TEMPLATE = "{{ bos_token }}[INST] {{ messages[-1]['content'] }} [/INST]"


class _Job(NamedTuple):
    tokens: list[int]
    budget: int
    request: Request
    opens_reasoning: bool


class LocalChat(ChatModel):
    def __init__(self, model: LocalModel, batch_size: int) -> None:
        if model.is_seq2seq or model.is_classifier:
            raise BackendError(f"hf:{model.name} is not a chat model")
        self.name = model.name
        self._model = model
        self._tokenizing = threading.Lock()
        self._batcher = Batcher(self._generate, lambda job: len(job.tokens), batch_size)

    def identity(self) -> str:
        return self._model.identity

    def complete(self, request: Request) -> Reply:
        with self._tokenizing:
            prompt = self._prompt(request)
            try:
                tokens = self._model.tokenizer(prompt, add_special_tokens=False)["input_ids"]
            except (TypeError, ValueError):
                raise RowError("the text is not valid Unicode") from None
        config = self._model.config.get("text_config") or self._model.config
        window = config.get("max_position_embeddings") or config.get("n_positions") or 1 << 30
        if len(tokens) >= window:
            raise RowError(f"the prompt has {len(tokens)} tokens, and the model takes {window}")
        budget = min(request.max_tokens, window - len(tokens))
        opens_reasoning = prompt.rstrip().endswith("<think>")
        return self._batcher.submit(_Job(tokens, budget, request, opens_reasoning))

    def _prompt(self, request: Request) -> str:
        from jinja2 import TemplateError

        tokenizer = self._model.tokenizer
        template = None
        if not tokenizer.chat_template:
            if self._model.config.get("model_type") != "mistral" or len(request.messages) > 1:
                raise BackendError(f"hf:{self.name} has no chat template")
            template = _INST_TEMPLATE
        try:
            prompt: str = tokenizer.apply_chat_template(
                list(request.messages),
                chat_template=template,
                add_generation_prompt=True,
                tokenize=False,
            )
        except TemplateError as error:
            raise RowError(f"the chat template of {self.name} says: {error}") from None
        return prompt

    def _generate(self, jobs: list[_Job]) -> list[Reply]:
        import torch

        model = self._model.weights("AutoModelForCausalLM")
        ends = model.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), self._model.tokenizer.eos_token_id}
        ends = sorted(ends - {None})
        pad = ends[0] if ends else 0
        width = max(len(job.tokens) for job in jobs)
        padded = [[pad] * (width - len(job.tokens)) + job.tokens for job in jobs]
        mask = [[0] * (width - len(job.tokens)) + [1] * len(job.tokens) for job in jobs]
        limits = torch.tensor([width + job.budget for job in jobs], device=model.device)
        with self._model.running():
            output = model.generate(
                input_ids=torch.tensor(padded, device=model.device),
                attention_mask=torch.tensor(mask, device=model.device),
                max_new_tokens=max(job.budget for job in jobs),
                do_sample=False,
                num_beams=1,
                eos_token_id=ends or None,
                pad_token_id=pad,
                logits_processor=[_SeededSampling([job.request for job in jobs])],
                stopping_criteria=stop_when(
                    lambda tokens: (limits <= tokens.shape[1]) | self._batcher.closing.is_set()
                ),
            )
        return [
            self._reply(job, row[width : width + job.budget].tolist(), ends)
            for job, row in zip(jobs, output, strict=True)
        ]

    def _reply(self, job: _Job, tokens: list[int], ends: list[int]) -> Reply:
        length = next((index for index, token in enumerate(tokens) if token in ends), len(tokens))
        with self._tokenizing:
            content = self._model.tokenizer.decode(tokens[:length], skip_special_tokens=True)
        text, reasoning = split_reasoning("<think>" * job.opens_reasoning + content)
        finish = "stop" if length < len(tokens) else "length"
        return Reply(text, finish, reasoning, "", len(job.tokens), length)

    def close(self) -> None:
        self._batcher.close()


class _SeededSampling:
    """Samples each row from a generator of its own, so a reply does not depend on its batch.

    The greedy choice after adding Gumbel noise is a sample from the softmax.
    """

    def __init__(self, requests: list[Request]) -> None:
        import zlib

        import torch

        self._rows = [
            (
                row,
                request.temperature,
                torch.Generator().manual_seed(
                    zlib.crc32(ascii(list(request.messages)).encode(), request.sampling_seed)
                ),
            )
            for row, request in enumerate(requests)
            if request.temperature > 0
        ]

    def __call__(self, tokens: Any, scores: Any) -> Any:
        import torch

        for row, temperature, generator in self._rows:
            noise = -torch.empty(scores.shape[1]).exponential_(generator=generator).log()
            scores[row] = scores[row] / temperature + noise.to(scores.device)
        return scores
