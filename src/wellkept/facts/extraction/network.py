"""The tiny network that says whether a clause is worth keeping, and as which kind.

Each word has a short vector. One convolution reads them three at a time, the strongest response of each filter
stands for the clause, and a linear layer turns those into scores.
"""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from wellkept.records import Kind

Floats: TypeAlias = NDArray[np.float32]

KINDS: tuple[Kind, ...] = get_args(Kind)
WINDOW = 3
WEIGHTS_FILE = "network.npz"

# The vocabulary begins with the edges of a clause, and with what stands in for a word that it does not hold.
SUFFIXES = ("ing", "ed", "ly", "s")
PLACEHOLDERS = ("<start>", "<end>", "<word>", "<name>", "<number>", "<code>", *(f"<{end}>" for end in SUFFIXES))
START, END, WORD, NAME, NUMBER, CODE = range(6)

_TOKEN = re.compile(r"\w+(?:'\w+)?|[?!,:;\"$€£%@#(]")


class Verdict(NamedTuple):
    worth: float
    """Above zero, the clause is worth keeping."""
    kind: Kind


@dataclass(frozen=True, slots=True)
class Network:
    vocabulary: Mapping[str, int]
    vectors: Floats
    filters: Floats
    filter_bias: Floats
    output: Floats
    """The first column scores worth, and the others `KINDS`."""
    output_bias: Floats

    def judge(self, clauses: Sequence[str]) -> list[Verdict]:
        """Return a verdict for each of one or more clauses."""
        ids: list[int] = []
        bounds: list[int] = []
        for clause in clauses:
            bounds.append(len(ids))
            ids += encode(clause, self.vocabulary)
            bounds.append(len(ids) - WINDOW + 1)
        responses = windows(self.vectors.take(ids, axis=0)).dot(self.filters)
        # Every second range holds the windows that straddle two clauses.
        strongest = np.maximum.reduceat(responses, bounds[:-1])[::2]
        scores = np.maximum(strongest + self.filter_bias, 0).dot(self.output) + self.output_bias
        return [Verdict(worth, KINDS[kinds.index(max(kinds))]) for worth, *kinds in scores.tolist()]


def tokens(clause: str) -> list[str]:
    return _TOKEN.findall(clause.replace("’", "'"))


def encode(clause: str, vocabulary: Mapping[str, int]) -> list[int]:
    """Return the rows of the clause's words, between its edges. There is always at least one window of them."""
    known = vocabulary.get
    return [START, *([known(token.lower()) or placeholder(token) for token in tokens(clause)] or [WORD]), END]


def placeholder(token: str) -> int:
    """Names and numbers are not in the vocabulary, so that no verdict depends on whose name it is."""
    if token[0].isdigit():
        return NUMBER
    if token[0].isupper():
        return NAME
    if not token.replace("'", "").isalpha():
        return CODE
    return next((row for row, suffix in enumerate(SUFFIXES, CODE + 1) if token.endswith(suffix)), WORD)


def windows(vectors: Floats) -> Floats:
    """View each run of `WINDOW` rows as one row, without copying."""
    count, width = vectors.shape
    return np.ndarray((count - WINDOW + 1, WINDOW * width), np.float32, vectors, 0, vectors.strides)


@functools.cache
def shipped_network() -> Network:
    """The network that benchmarks/extraction/train_extractor.py wrote."""
    with files(__package__).joinpath(WEIGHTS_FILE).open("rb") as file, np.load(file) as saved:
        return unpack(saved)


def unpack(saved: Mapping[str, NDArray[np.generic]]) -> Network:
    words = saved["words"].tobytes().decode().split("\n")
    vectors, scale, *layers = (
        saved[name].astype(np.float32)
        for name in ("vectors", "scale", "filters", "filter_bias", "output", "output_bias")
    )
    return Network({word: row for row, word in enumerate(words)}, vectors * scale, *layers)
