"""Gradient descent for the extractor's network, in NumPy.

A word's vector is a projection of its static vector plus a correction of its own. The projection is what carries
over to words that the training text seldom or never uses. The two are added up before they ship.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wellkept.facts.extraction.network import KINDS, WINDOW, Floats, windows

Weights: TypeAlias = dict[str, Floats]

WIDTH = 24
FILTERS = 64
EPOCHS = 16
BATCH = 64
RATE = 0.01
DECAY = 0.1
WORD_DROPOUT = 0.15
VECTOR_DROPOUT = 0.2
FILTER_DROPOUT = 0.3
KIND_WEIGHT = 0.5
EPSILON = 1e-3


class Example(NamedTuple):
    clauses: list[list[int]]
    worth: bool
    kind: int | None


def fit(
    epoch: Callable[[], list[Example]], static: Floats, stand_ins: NDArray[np.int64], seed: int
) -> tuple[Floats, Weights]:
    """Return the word vectors and the layers above them, averaged over the second half of training."""
    chance = np.random.default_rng(seed)
    weights = _initial(static, chance)
    optimiser = _Adam(weights)
    snapshots: list[Weights] = []
    for number in range(EPOCHS):
        examples = epoch()
        for start in range(0, len(examples), BATCH):
            optimiser.step(*_gradients(weights, examples[start : start + BATCH], static, stand_ins, chance))
        if number >= EPOCHS // 2:
            snapshots.append({name: values.copy() for name, values in weights.items()})
    mean = {name: np.mean([snapshot[name] for snapshot in snapshots], axis=0) for name in weights}
    return static @ mean.pop("projection") + mean.pop("corrections"), mean


def _initial(static: Floats, chance: np.random.Generator) -> Weights:
    def normal(deviation: float, *shape: int) -> Floats:
        return chance.normal(0, deviation, shape).astype(np.float32)

    return {
        "projection": normal(0.2, static.shape[1], WIDTH),
        "corrections": normal(0, len(static), WIDTH),
        "filters": normal(0.1, WINDOW * WIDTH, FILTERS),
        "filter_bias": normal(0, FILTERS),
        "output": normal(0.1, FILTERS, 1 + len(KINDS)),
        "output_bias": normal(0, 1 + len(KINDS)),
    }


def _gradients(
    weights: Weights,
    batch: Sequence[Example],
    static: Floats,
    stand_ins: NDArray[np.int64],
    chance: np.random.Generator,
) -> tuple[Weights, NDArray[np.int64]]:
    """Return the gradient of each weight, and the words that the gradient of the corrections is for."""
    ids = np.concatenate([clause for example in batch for clause in example.clauses])
    ids = np.where(chance.random(len(ids)) < WORD_DROPOUT, stand_ins[ids], ids)
    words, positions = np.unique(ids, return_inverse=True)
    mask = _dropout(chance, VECTOR_DROPOUT, len(ids), WIDTH)
    vectors = (static[words] @ weights["projection"] + weights["corrections"][words])[positions] * mask

    gradients, d_vectors = _backpropagate(weights, vectors, batch, chance)

    order = np.argsort(positions, kind="stable")
    d_words = np.add.reduceat((d_vectors * mask)[order], np.searchsorted(ids[order], words))
    return gradients | {"projection": static[words].T @ d_words, "corrections": d_words}, words


def _backpropagate(
    weights: Weights, vectors: Floats, batch: Sequence[Example], chance: np.random.Generator
) -> tuple[Weights, Floats]:
    """Return the gradients of the layers, and of the vectors that were fed to them."""
    lengths = np.array([len(clause) for example in batch for clause in example.clauses])
    starts = np.cumsum(lengths) - lengths
    inputs = np.ascontiguousarray(windows(vectors))
    responses = inputs @ weights["filters"]
    peaks = np.array(
        [start + responses[start : start + n - WINDOW + 1].argmax(0) for start, n in zip(starts, lengths, strict=True)]
    )
    strongest = responses[peaks, np.arange(FILTERS)] + weights["filter_bias"]
    gate = (strongest > 0) * _dropout(chance, FILTER_DROPOUT, *strongest.shape)
    hidden = strongest * gate

    d_scores = _score_gradient(hidden @ weights["output"] + weights["output_bias"], batch)
    d_strongest = d_scores @ weights["output"].T * gate
    d_responses = np.zeros_like(responses)
    d_responses[peaks, np.arange(FILTERS)] = d_strongest
    d_inputs = d_responses @ weights["filters"].T
    d_vectors = np.zeros_like(vectors)
    for offset in range(WINDOW):
        d_vectors[offset : offset + len(inputs)] += d_inputs[:, offset * WIDTH : (offset + 1) * WIDTH]
    return {
        "filters": inputs.T @ d_responses,
        "filter_bias": d_strongest.sum(0),
        "output": hidden.T @ d_scores,
        "output_bias": d_scores.sum(0),
    }, d_vectors


def _score_gradient(scores: Floats, batch: Sequence[Example]) -> Floats:
    """Cross-entropy on the worth and the kind of each message's best clause."""
    gradient = np.zeros_like(scores)
    worths = 1 / (1 + np.exp(-scores[:, 0].clip(-30, 30)))
    kinds = np.exp(scores[:, 1:] - scores[:, 1:].max(1, keepdims=True))
    kinds /= kinds.sum(1, keepdims=True)
    start = 0
    for clauses, worth, kind in batch:
        best = start + int(worths[start : start + len(clauses)].argmax())
        gradient[best, 0] = worths[best] - worth
        if kind is not None:
            gradient[best, 1:] = KIND_WEIGHT * kinds[best]
            gradient[best, 1 + kind] -= KIND_WEIGHT
        start += len(clauses)
    return gradient / np.float32(len(batch))


def _dropout(chance: np.random.Generator, share: float, *shape: int) -> Floats:
    return (chance.random(shape, np.float32) >= share).astype(np.float32) / np.float32(1 - share)


class _Adam:
    """AdamW. Only the corrections of the words in a batch move."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}
        self._steps = 0

    def step(self, gradients: Weights, words: NDArray[np.int64]) -> None:
        self._steps += 1
        rate = RATE * min(1, self._steps / 50)
        for name, gradient in gradients.items():
            rows = words if name == "corrections" else slice(None)
            mean = self._means[name][rows] = 0.9 * self._means[name][rows] + 0.1 * gradient
            square = self._squares[name][rows] = 0.99 * self._squares[name][rows] + 0.01 * gradient**2
            self._weights[name][rows] -= rate * (mean / (np.sqrt(square) + EPSILON) + DECAY * self._weights[name][rows])
