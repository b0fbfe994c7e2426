"""The learned classifier: five linear readers of wording, and a small network that weighs them with the measures."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from wellkept.facts.comparison.evidence import Evidence
from wellkept.facts.comparison.reading import Reading
from wellkept.models.embedder import Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True, slots=True)
class Odds:
    """The probability of each outcome for one pair."""

    unrelated: float
    restates: float
    replaces: float
    conflicts: float
    ends: float


@dataclass(frozen=True, slots=True)
class Reader:
    """A linear model over hashed words and one vector."""

    table: Vectors
    projection: Vectors

    def score(self, hashes: list[int], vector: Vectors) -> Vectors:
        rows = self.table.take(np.array(hashes) % len(self.table), axis=0)
        scores: Vectors = np.add.reduce(rows) + vector @ self.projection
        return scores


@dataclass(frozen=True, slots=True)
class Model:
    earlier: Reader
    """Does this sound like something that gets replaced, or ended?"""
    later: Reader
    """Does this sound like a change, an ending or an addition?"""
    wording: Reader
    """Is what the two share an attribute with one value, or with many?"""
    outline: Reader
    """Is the later one built like a correction of the earlier, or like a remark on it?"""
    topic: Reader
    """Are the two about the same thing, even in different words?"""
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors

    @classmethod
    def of(cls, readers: Mapping[str, Reader], layers: Mapping[str, Vectors]) -> Self:
        parts: dict[str, Any] = {**readers, **{name: layers[name] for name in _LAYERS}}
        return cls(**parts)

    def tone(self, later: Reading) -> Vectors:
        """Return how much a statement sounds like each outcome, whatever it is compared with."""
        return self.later.score(later.phrases, later.vector)

    def judge(self, earlier: Reading, later: Reading, tone: Vectors, evidence: Evidence) -> Odds:
        inputs = np.concatenate(
            (
                evidence.measures,
                self.earlier.score(earlier.phrases, earlier.vector),
                tone,
                self.wording.score(evidence.wording, evidence.shared_meaning),
                self.outline.score(evidence.outline, evidence.new_meaning),
                self.topic.score(evidence.crossings, earlier.vector * later.vector),
            )
        )
        logits = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        weights = np.exp(logits - logits.max())
        return Odds(*(weights / weights.sum()).tolist())

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _LAYERS}
        for name in _READERS:
            reader = getattr(self, name)
            arrays |= {f"{name}_table": reader.table, f"{name}_projection": reader.projection}
        np.savez_compressed(path, **{name: array.astype(np.float16) for name, array in arrays.items()})


_READERS = ("earlier", "later", "wording", "outline", "topic")
_LAYERS = ("hidden", "hidden_bias", "output", "output_bias")


@functools.cache
def shipped_model() -> Model:
    with np.load(WEIGHTS) as file:
        arrays = {name: file[name].astype(np.float32) for name in file.files}
    return Model.of({name: Reader(arrays[f"{name}_table"], arrays[f"{name}_projection"]) for name in _READERS}, arrays)
