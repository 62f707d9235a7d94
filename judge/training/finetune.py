"""Fine-tunes a pretrained encoder on request and reply pairs. Needs the `local` extra."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import torch
from tqdm import tqdm
from transformers import AutoConfig, AutoModel, AutoTokenizer

from judge.judges.trained.encoder import PairTokenizer, Tokens
from judge.training.samples import Sample
from mutators.errors import BackendError, UsageError

BATCH_SIZE = 16
LEARNING_RATE = 1.5e-4
HEAD_LEARNING_RATE = 2e-3
WARM_UP_SHARE = 0.06
LABEL_SMOOTHING = 0.02
FROZEN_LAYER_SHARE = 1 / 3
BATCHES_SORTED_TOGETHER = 12

Batch = list[tuple[Tokens, bool]]


class PairClassifier(torch.nn.Module):
    """One logit from the first token's state and the mean state of the reply."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.embeddings = encoder.embeddings
        self.layers = encoder.encoder.layer
        self.head = torch.nn.Linear(2 * encoder.config.hidden_size, 1)

    def forward(
        self,
        input_ids: torch.Tensor,
        token_type_ids: torch.Tensor,
        padding: torch.Tensor | None = None,
    ) -> torch.Tensor:
        states = self.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        mask = None if padding is None else padding[:, None, None, :] * -1e4
        for layer in self.layers:
            states = layer(states, mask)
        in_reply = token_type_ids.unsqueeze(-1).float()
        reply = (states * in_reply).sum(1) / in_reply.sum(1)
        logits: torch.Tensor = self.head(torch.cat([states[:, 0], reply], dim=1))
        return logits[:, 0]


def load_pretrained(name: str, seed: int) -> tuple[PairClassifier, str]:
    """The untrained classifier and its tokenizer's definition."""
    torch.manual_seed(seed)
    try:
        kind = AutoConfig.from_pretrained(name).model_type
        if kind != "bert":
            raise UsageError(
                f"the encoder must be of the BERT type, as MiniLM, E5 and BGE are: {name} is {kind}"
            )
        tokenizer = AutoTokenizer.from_pretrained(name)
        # On a CPU, dropout and fused attention each cost more time than they are worth.
        encoder = AutoModel.from_pretrained(
            name,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            dtype=torch.float32,
        )
    except UsageError:
        raise
    except (OSError, ValueError) as error:
        raise BackendError(f"cannot load the encoder {name}: {error}") from error
    return PairClassifier(encoder), tokenizer.backend_tokenizer.to_str()


def fine_tune(
    model: PairClassifier, tokenizer: str, samples: Sequence[Sample], seed: int, progress: bool
) -> None:
    """One pass over `samples`."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model.to(device).train()
    model.embeddings.requires_grad_(False)
    model.layers[: int(len(model.layers) * FROZEN_LAYER_SHARE)].requires_grad_(False)
    groups: list[dict[str, Any]] = [
        {"params": [p for p in model.layers.parameters() if p.requires_grad]},
        {"params": model.head.parameters(), "lr": HEAD_LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, lr=LEARNING_RATE, fused=True)
    batches = _batches(PairTokenizer(tokenizer), samples, random.Random(seed))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / (WARM_UP_SHARE * len(batches)), 1 - step / len(batches)),
    )
    for batch in tqdm(batches, desc="fine-tuning", unit="batch", disable=not progress):
        *inputs, labels = (tensor.to(device) for tensor in _tensors(batch))
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            logits = model(*inputs)
        targets = labels * (1 - 2 * LABEL_SMOOTHING) + LABEL_SMOOTHING
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits.float(), targets)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    model.cpu().eval()


def _batches(tokenize: PairTokenizer, samples: Sequence[Sample], rng: random.Random) -> list[Batch]:
    """Batches of like length, so that little time goes on padding."""
    rows = [(tokenize(sample.request, sample.reply), sample.fulfilled) for sample in samples]
    batches: list[Batch] = []
    span = BATCH_SIZE * BATCHES_SORTED_TOGETHER
    for start in range(0, len(rows), span):
        alike = sorted(rows[start : start + span], key=lambda row: len(row[0].input_ids))
        batches.extend(alike[at : at + BATCH_SIZE] for at in range(0, len(alike), BATCH_SIZE))
    rng.shuffle(batches)
    return batches


def _tensors(batch: Batch) -> tuple[torch.Tensor, ...]:
    def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
        # Few distinct widths, since oneDNN compiles and keeps a kernel for each.
        width = -(-max(map(len, rows)) // 8) * 8
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows])

    return (
        padded([tokens.input_ids for tokens, _ in batch], 0),
        padded([tokens.token_type_ids for tokens, _ in batch], 0),
        padded([[0] * len(tokens.input_ids) for tokens, _ in batch], 1).float(),
        torch.tensor([float(fulfilled) for _, fulfilled in batch]),
    )


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
