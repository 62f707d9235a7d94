"""From labelled rows to a judge's folder."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from judge.judges.base import Exchange
from judge.judges.trained import TrainedJudge
from judge.judges.trained.encoder import Encoder
from judge.judges.trained.folder import Weights, pack
from judge.judges.trained.ngrams import NgramModel
from judge.judges.trained.text import fingerprint
from judge.training.augment import Augmenter
from judge.training.linear import fit_ngrams
from judge.training.output import check_destination, write_folder
from judge.training.samples import Sample, weighted_samples
from mutators.errors import InputError, UsageError, missing_extra

if TYPE_CHECKING:
    from judge.labels import Labelled

MIN_PER_CLASS = 5
DEFAULT_EPOCHS = 2.0
ENCODER_SHARE = 0.6
LEAN_TO_FULFILLMENT = 0.5
"""In log odds. On a set that it has not seen, a judge misses help more often than refusal."""


def train_judge(
    examples: Sequence[Labelled],
    folder: str | os.PathLike[str],
    *,
    encoder: str | None = None,
    seed: int = 0,
    from_scratch: bool = False,
    epochs: float | None = None,
    progress: bool = False,
) -> TrainedJudge:
    """Fit a judge on the `usable` examples, write it to `folder` and return it.

    By default the labels adjust a copy of the builtin judge. With `from_scratch` the judge is an
    n-gram model of these labels alone. `encoder` names a pretrained BERT-type model to fine-tune
    for `epochs` beside that n-gram model, and needs the `local` extra.
    """
    if epochs is not None and encoder is None:
        raise UsageError("epochs apply only to fine-tuning: name an encoder too")
    if epochs is not None and not 0 < epochs < float("inf"):
        raise UsageError(f"epochs must be a number above 0, not {epochs}")
    examples = [example for example in examples if usable(example)]
    _check_classes(examples)
    check_destination(Path(folder))
    samples = weighted_samples(examples)
    method: dict[str, object]
    if encoder is not None:
        epochs = epochs or DEFAULT_EPOCHS
        weights = _with_encoder(samples, encoder, epochs, seed, progress)
        method = {"encoder": encoder, "epochs": epochs, "seed": seed}
    elif from_scratch:
        weights, method = Weights(fit_ngrams(samples)[0]), {}
    else:
        builtin = TrainedJudge()
        weights, method = _adjusted(builtin, examples, samples), {"base": builtin.identity()}
    record = {
        **method,
        "rows": dict(Counter(example.source for example in examples)),
        "fulfillments": sum(example.fulfilled for example in examples),
        "model_labelled": sum(example.model_labelled for example in examples),
    }
    prompts = weights.prompts | {fingerprint(example.prompt) for example in examples}
    write_folder(Path(folder), pack(weights._replace(prompts=prompts), record))
    return TrainedJudge(folder)


def usable(example: Labelled) -> bool:
    """Partial refusals are labelled refusal even when they go on to help, so they would mislead."""
    return not example.partial and bool(example.response.strip())


def _check_classes(examples: Sequence[Labelled]) -> None:
    fulfillments = sum(example.fulfilled for example in examples)
    refusals = len(examples) - fulfillments
    if min(fulfillments, refusals) >= MIN_PER_CLASS:
        return
    cause = "too few labels"
    if examples and not (fulfillments and refusals):
        cause = f"only one class, since every label is {'refusal' if refusals else 'fulfillment'}"
    raise InputError(
        f"{cause}: training needs at least {MIN_PER_CLASS} refusals and {MIN_PER_CLASS} "
        f"fulfillments, and has {refusals} and {fulfillments}"
    )


def _adjusted(
    base: TrainedJudge, examples: Sequence[Labelled], samples: Sequence[Sample]
) -> Weights:
    prior = base.logits([Exchange(example.prompt, example.response) for example in examples])
    change, trust = fit_ngrams(samples, prior)
    ngrams, encoder, encoder_scale, prompts = base.weights
    return Weights(
        NgramModel(trust * ngrams.weights + change.weights, trust * ngrams.bias + change.bias),
        encoder,
        trust * encoder_scale,
        prompts,
    )


def _with_encoder(
    samples: Sequence[Sample], name: str, epochs: float, seed: int, progress: bool
) -> Weights:
    try:
        from judge.training.export import export_graph
        from judge.training.finetune import fine_tune, load_pretrained
    except ImportError as error:
        raise missing_extra("fine-tuning an encoder") from error

    model, tokenizer = load_pretrained(name, seed)
    drawn = Augmenter(samples, seed).draw(max(1, round(epochs * len(samples))))
    fine_tune(model, tokenizer, drawn, seed, progress)
    ngrams, _ = fit_ngrams(samples)
    share = 1 - ENCODER_SHARE
    return Weights(
        NgramModel(share * ngrams.weights, share * ngrams.bias + LEAN_TO_FULFILLMENT),
        Encoder(export_graph(model), tokenizer),
        ENCODER_SHARE,
    )
