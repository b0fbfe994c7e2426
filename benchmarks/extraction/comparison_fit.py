"""Fits the comparison's classifier to labelled pairs."""

# mypy: disable-error-code="import-untyped"

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.extraction.comparison_convolution import fit_convolution
from benchmarks.extraction.comparison_pairs import Pair
from wellkept.facts.comparison.model import Model, Network, Reader
from wellkept.facts.comparison.reading import Reading
from wellkept.models.embedder import Vectors

_NETWORKS = 3
_HIDDEN = 48


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one reader sees, which pairs it learns from, and what it learns to tell."""

    view: Callable[[Pair], tuple[list[int], Vectors]]
    teaches: Callable[[Pair], bool]
    answer: Callable[[Pair], int]
    buckets: int
    vector_scale: float
    strength: float


def _whole(reading: Reading) -> tuple[list[int], Vectors]:
    return reading.phrases, reading.vector


def _close(pair: Pair) -> bool:
    return pair.same_thread or pair.outcome > 0 or not pair.from_scenario


LESSONS = {
    "earlier": Lesson(lambda p: _whole(p.earlier.reading), _close, lambda p: p.outcome, 8191, 3, 0.1),
    "later": Lesson(lambda p: _whole(p.later.reading), _close, lambda p: p.outcome, 16381, 3, 0.3),
    "wording": Lesson(
        lambda p: (p.evidence.wording, p.evidence.shared_meaning), _close, lambda p: p.outcome, 16381, 4, 0.2
    ),
    "outline": Lesson(
        lambda p: (p.evidence.outline, p.evidence.new_meaning), _close, lambda p: p.outcome, 16381, 6, 0.1
    ),
    "topic": Lesson(
        lambda p: (p.evidence.crossings, p.earlier.reading.vector * p.later.reading.vector),
        lambda p: p.from_scenario,
        lambda p: p.outcome > 0,
        32749,
        6,
        0.3,
    ),
}


def fit(folds: Sequence[Sequence[Pair]], word_vectors: Vectors) -> Model:
    readers, network = _fit_first_opinion(folds)
    return Model(**readers, network=network, convolution=fit_convolution(chain.from_iterable(folds), word_vectors))


def _fit_first_opinion(folds: Sequence[Sequence[Pair]]) -> tuple[dict[str, Reader], Network]:
    """Fit the readers to everything, and the network to what readers say of folds that they have not seen.

    Otherwise the network would trust the readers as far as they deserve on their own training text.
    """
    pairs = list(chain.from_iterable(folds))
    fold_of = np.repeat(np.arange(len(folds)), [len(fold) for fold in folds])
    readers = {}
    columns = [np.array([it.evidence.context for it in pairs]), np.array([it.evidence.measures for it in pairs])]
    for name, lesson in LESSONS.items():
        readers[name], scores = _fit_reader(lesson, pairs, fold_of)
        columns.append(scores)
    return readers, _fit_network(np.hstack(columns), pairs)


def _fit_reader(lesson: Lesson, pairs: list[Pair], fold_of: np.ndarray) -> tuple[Reader, Vectors]:
    hashes, vectors = zip(*map(lesson.view, pairs), strict=True)
    counts, dense = _counts(hashes, lesson.buckets), np.array(vectors)
    # A scenario is in several vaults, and teaches once.
    taught = list({tuple(hashes[row]): row for row, pair in enumerate(pairs) if lesson.teaches(pair)}.values())
    inputs = sparse.hstack((counts[taught], dense[taught] * lesson.vector_scale), format="csr", dtype=np.float32)
    answers = np.array([lesson.answer(pairs[row]) for row in taught])
    shares = np.array([pairs[row].weight for row in taught], np.float32)

    def fit_to(rows: np.ndarray) -> Reader:
        regression = LogisticRegression(C=lesson.strength, max_iter=200, tol=1e-3)
        regression.fit(inputs[rows], answers[rows], shares[rows] / shares.mean())
        weights = regression.coef_.T.astype(np.float32)
        # Coarse steps cost no accuracy, and let the file compress.
        return Reader(np.round(weights[: lesson.buckets] * 64) / 64, weights[lesson.buckets :] * lesson.vector_scale)

    scores = []
    for fold in np.unique(fold_of):
        reader = fit_to(fold_of[taught] != fold)
        scores.append(counts[fold_of == fold] @ reader.table + dense[fold_of == fold] @ reader.projection)
    return fit_to(np.arange(len(taught))), np.vstack(scores)


def _counts(hashes: Sequence[list[int]], buckets: int) -> sparse.csr_array:
    columns = np.fromiter(chain.from_iterable(hashes), np.int64) % buckets
    starts = np.cumsum([0, *map(len, hashes)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(hashes), buckets))


def _fit_network(inputs: Vectors, pairs: list[Pair]) -> Network:
    """Fit a few small networks, and lay them side by side as one that averages their logits."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.1
    lesson = (inputs - mean) / spread, [pair.outcome for pair in pairs], [pair.weight for pair in pairs]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is the regulariser
        networks = [
            MLPClassifier((_HIDDEN,), alpha=0.2, batch_size=256, max_iter=10, random_state=seed).fit(*lesson)
            for seed in range(_NETWORKS)
        ]
    hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    return Network(
        hidden=hidden,
        hidden_bias=np.concatenate([network.intercepts_[0] for network in networks]) - mean @ hidden,
        output=np.vstack([network.coefs_[1] for network in networks]) / _NETWORKS,
        output_bias=np.mean([network.intercepts_[1] for network in networks], axis=0),
    )
