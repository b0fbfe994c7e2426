"""The first pass: a few hundred candidates, with their raw features."""

from dataclasses import dataclass

import numpy as np

from wellkept.recall.columns import Floats, Mask, Numbers, Rows, group_max
from wellkept.recall.features import match_features, prior_features, time_features
from wellkept.recall.index import Index
from wellkept.recall.matching import Match, match
from wellkept.recall.question import Question
from wellkept.recall.relevance import relevance

CANDIDATES = 200


@dataclass(frozen=True, slots=True)
class Candidates:
    """Entries worth ranking. Their features are raw, so the candidates of several vaults can be joined."""

    numbers: Numbers
    parts: Numbers
    """The best part of each."""
    names: tuple[str, ...]
    features: Floats
    """A row for each name, and a column for each candidate."""
    match_rows: int
    """How many of the rows, from the first, measure the match with the query."""
    first_pass: Floats
    literal: Floats
    relevance: Floats
    """From 0 to 1, and 0 for a candidate that does not bear on the question."""


def gather(index: Index, question: Question, allowed: Mask | None, count: int = CANDIDATES) -> Candidates | None:
    """Return the likeliest of the `allowed` entries, or None if there is nothing to search or to search for."""
    if not len(index) or not (question.stems or question.periods) or (allowed is not None and not allowed.any()):
        return None
    matched = match(index, question, allowed)
    scores = _first_pass(index, question, matched)
    numbers = _best(scores, allowed, count)
    rows = index.entries.take(numbers)
    parts = _best_parts(matched.by_part, rows)
    matches = match_features(index, matched, numbers, rows, parts)
    features = {
        **matches,
        **prior_features(question, matched, numbers, rows),
        **time_features(index, question, matched.timely[numbers], rows, parts),
    }
    return Candidates(
        numbers=numbers,
        parts=parts,
        names=tuple(features),
        features=np.array(list(features.values()), np.float32),
        match_rows=len(matches),
        first_pass=scores[numbers],
        literal=matched.literal[numbers],
        relevance=relevance(question, matched, features, numbers, rows),
    )


def _first_pass(index: Index, question: Question, matched: Match) -> Floats:
    rows, own = index.entries, matched.words + matched.meaning
    nearby = np.maximum(np.maximum(own[:-1], own[rows["before"]]), own[rows["second_before"]])
    session = group_max(rows["session"], own[:-1], len(index.session_lengths))[rows["session"]]
    scores: Floats = own[:-1] + 0.3 * (nearby + session) + 0.25 * matched.named + 0.4 * matched.timely + matched.literal
    if not question.wants_reply:
        scores -= np.float32(0.4) * rows["assistant"]
    return scores


def _best(scores: Floats, allowed: Mask | None, count: int) -> Numbers:
    """The numbers of the best entries, best first, and of equals the latest first."""
    eligible = scores if allowed is None else scores[allowed]
    cut = max(len(eligible) - count, 0)
    good = scores >= np.partition(eligible, cut)[cut]
    numbers = (good if allowed is None else good & allowed).nonzero()[0][::-1]
    chosen: Numbers = numbers[np.argsort(-scores[numbers], kind="stable")[:count]]
    return chosen


def _best_parts(by_part: Floats, rows: Rows) -> Numbers:
    parts: Numbers = rows["first_part"].copy()
    long = (rows["parts"] > 1).nonzero()[0]
    spans = zip(parts[long].tolist(), rows["parts"][long].tolist(), strict=True)
    parts[long] = [first + by_part[first : first + count].argmax() for first, count in spans]
    return parts
