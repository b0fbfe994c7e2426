"""The learned classifier: five linear readers of wording, a small network that weighs them, and a second opinion."""

import functools
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Self, get_type_hints

import numpy as np

from wellkept.facts.comparison.convolution import Convolution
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

    @classmethod
    def of(cls, logits: Vectors) -> Self:
        weights = np.exp(logits - logits.max())
        return cls(*(weights / weights.sum()).tolist())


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
class Network:
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors

    def logits(self, inputs: Vectors) -> Vectors:
        logits: Vectors = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return logits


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
    network: Network
    """The first opinion, from the readers' scores and the measures."""
    convolution: Convolution
    """The second opinion, from the words themselves."""

    def tone(self, later: Reading) -> Vectors:
        """Return how much a statement sounds like each outcome, whatever it is compared with."""
        return self.later.score(later.phrases, later.vector)

    def first_opinion(self, earlier: Reading, later: Reading, tone: Vectors, evidence: Evidence) -> Vectors:
        """Return a logit for each outcome."""
        inputs = (
            evidence.context,
            evidence.measures,
            self.earlier.score(earlier.phrases, earlier.vector),
            tone,
            self.wording.score(evidence.wording, evidence.shared_meaning),
            self.outline.score(evidence.outline, evidence.new_meaning),
            self.topic.score(evidence.crossings, earlier.vector * later.vector),
        )
        return self.network.logits(np.concatenate(inputs))

    def save(self, path: Path) -> None:
        arrays = {f"{part}.{name}": array for part, named in asdict(self).items() for name, array in named.items()}
        np.savez_compressed(path, **{name: array.astype(np.float16) for name, array in arrays.items()})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            parts = {
                part: kind(*(file[f"{part}.{field.name}"].astype(np.float32) for field in fields(kind)))
                for part, kind in get_type_hints(cls).items()
            }
        return cls(**parts)


@functools.cache
def shipped_model() -> Model:
    return Model.load(WEIGHTS)
