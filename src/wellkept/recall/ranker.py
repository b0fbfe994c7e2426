"""The best entries for a question."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wellkept.language.sentences import Span
from wellkept.models.embedder import embed, unit
from wellkept.recall.index import Index
from wellkept.recall.question import Question


@dataclass(frozen=True, slots=True)
class Hit:
    """An entry, its best part, and a score from 0 to 1."""

    number: int
    span: Span
    score: float


def search(index: Index, question: Question, allowed: NDArray[np.bool_] | None = None) -> list[Hit]:
    """Return the entries that bear on `question`, best first."""
    if not index.parts or not question.stems:
        return []
    scores = np.vecdot(index.vectors.rows, unit(embed(index.embedder, [" ".join(question.words)]))[0]) / 2
    for stem in question.stems:
        scores[index.postings.get(stem, [])] += 0.5 / len(question.stems)
    hits: dict[int, Hit] = {}
    for part in np.argsort(-scores, kind="stable").tolist():
        number, span = index.parts[part]
        if scores[part] < 0.1 or len(hits) == 200:
            break
        if allowed is None or allowed[number]:
            hits.setdefault(number, Hit(number, span, min(float(scores[part]), 1.0)))
    return list(hits.values())
