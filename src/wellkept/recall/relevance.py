"""Whether a candidate bears on the question at all. Ranking cannot say: some candidate always comes first."""

import math

import numpy as np

from wellkept.recall.columns import Floats, Numbers, Rows
from wellkept.recall.features import Features
from wellkept.recall.matching import Match
from wellkept.recall.question import Question

_ENOUGH_WORDS = 3
_RELATED = 0.2
_PER_TENFOLD = 0.04
_IN_CONVERSATION = 0.1
_OF_THEM_OR_THEN = 0.05
_ASKED_FOR = 0.6


def relevance(question: Question, match: Match, features: Features, numbers: Numbers, rows: Rows) -> Floats:
    """Return how strongly each candidate bears on the question, from 0 to 1, and 0 where it does not."""
    # No entry holds most of a long query, so holding as much as its few weightiest words counts as holding it all.
    enough = np.sort(match.weights)[-_ENOUGH_WORDS:].sum() or 1
    words = np.minimum(np.maximum(features["words"], features["words_nearby"]) / enough, 1)
    strength: Floats = np.maximum((words + features["meaning"]) / 2, _ASKED_FOR * match.literal[numbers])
    then = features["said_then"] | features["tells_of_then"]
    if question.only_time:
        return np.where(then, np.maximum(strength, _ASKED_FOR), strength * (features["words"] > 0.9))
    if match.only_names:
        strength = np.maximum(strength, _ASKED_FOR * (features["named"] > 0))
    # The more entries there are, the better the best of them matches by chance.
    on_topic = strength.max() >= _RELATED + _PER_TENFOLD * max(math.log10(len(match.words) / 30), 0)
    # Once something is on topic, the turns of a conversation need less, since they lean on each other.
    needed = np.where(rows["alone"], _RELATED, _IN_CONVERSATION) if on_topic else np.inf
    pointed_at = then | (features["named"] > 0)
    relevant = (strength >= needed) | (pointed_at & (strength >= _OF_THEM_OR_THEN))
    return np.where(relevant, np.minimum(strength, 1), 0)
