"""Fits the n-gram model by logistic regression."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from judge.judges.trained.ngrams import BUCKETS, NgramModel, ngram_features
from judge.training.samples import Sample

WEIGHT_PENALTY = 0.1
TRUST_PENALTY = 5.0

Vector = NDArray[np.float64]


def fit_ngrams(
    samples: Sequence[Sample], prior: Sequence[float] | None = None
) -> tuple[NgramModel, float]:
    """The n-gram model, and the trust to put in `prior`, another judge's logits for the samples.

    Trust is drawn towards 1, so that a few labels adjust that judge and many can overrule it.
    scikit-learn can draw a coefficient only towards 0, hence the loss written out here.
    """
    matrix = _feature_matrix(samples)
    seen_in = np.bincount(matrix.indices, minlength=BUCKETS)
    used = np.flatnonzero(seen_in)
    rarity = 1 + np.log(len(samples) / seen_in[used])
    rarity /= np.average(rarity, weights=seen_in[used]) if len(used) else 1
    matrix = matrix[:, used] @ sparse.diags_array(rarity)
    signs = np.array([1.0 if sample.fulfilled else -1.0 for sample in samples])
    importance = np.array([sample.weight for sample in samples])
    offsets = np.zeros(len(samples)) if prior is None else np.array(prior)

    def loss_and_gradient(parameters: Vector) -> tuple[float, Vector]:
        weights, (bias, extra_trust) = parameters[:-2], parameters[-2:]
        margins = signs * (matrix @ weights + bias + (1 + extra_trust) * offsets)
        slopes = -importance * signs * special.expit(-margins)
        penalty = WEIGHT_PENALTY * (weights @ weights + bias**2) + TRUST_PENALTY * extra_trust**2
        return importance @ np.logaddexp(0, -margins) + penalty / 2, np.append(
            slopes @ matrix + WEIGHT_PENALTY * weights,
            [slopes.sum() + WEIGHT_PENALTY * bias, slopes @ offsets + TRUST_PENALTY * extra_trust],
        )

    best = optimize.minimize(
        loss_and_gradient,
        np.zeros(len(used) + 2),
        jac=True,
        method="L-BFGS-B",
        options={"ftol": 1e-6, "maxiter": 300},
    ).x
    weights = np.zeros(BUCKETS, dtype=np.float32)
    weights[used] = best[:-2] * rarity
    return NgramModel(weights, float(best[-2])), 1 + float(best[-1])


def _feature_matrix(samples: Sequence[Sample]) -> sparse.csr_array:
    rows = [ngram_features(sample.reply) for sample in samples]
    matrix = sparse.csr_array(
        (
            np.concatenate([row.values for row in rows]),
            np.concatenate([row.buckets for row in rows]),
            np.cumsum([0, *(len(row.buckets) for row in rows)]),
        ),
        shape=(len(rows), BUCKETS),
    )
    matrix.sum_duplicates()
    return matrix
