"""Texts as vectors."""

import functools
from collections.abc import Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wellkept.errors import ModelError
from wellkept.language.words import fold
from wellkept.models.tokens import shipped_file, token_ids

Vectors: TypeAlias = NDArray[np.float32]


class Embedder(Protocol):
    """Turns passages, queries and single words into vectors of one size."""

    @property
    def name(self) -> str:
        """Identifies the model. Vectors made under different names are never compared."""

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]] | Vectors:
        """Return one vector for each text."""


class StaticEmbedder:
    """The default: the sum of a text's WordLlama token vectors. It needs no download and takes microseconds."""

    name = "wordllama-l2-supercat-256"

    def embed(self, texts: Sequence[str]) -> Vectors:
        table = _table()
        vectors = np.empty((len(texts), table.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            np.add.reduce(table.take(token_ids(fold(text)), axis=0), axis=0, out=vector)
        return vectors


def embed(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """Return the embedder's vectors for one or more texts as a matrix, having checked that they are usable."""
    try:
        vectors = np.asarray(embedder.embed(texts), np.float32)
    except Exception as error:
        raise ModelError(f'The embedder "{embedder.name}" failed: {error}') from error
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise ModelError(f'The embedder "{embedder.name}" did not return one finite vector for each text.')
    return vectors


def unit(vectors: Vectors) -> Vectors:
    """Scale each vector to length one. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Vectors = vectors / np.maximum(lengths, 1e-12)[..., None]
    return scaled


@functools.cache
def _table() -> Vectors:
    from safetensors.numpy import load_file

    (table,) = load_file(shipped_file("weights", "l2_supercat_256.safetensors")).values()
    return table.astype(np.float32)
