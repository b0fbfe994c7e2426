"""One recall, from query to prompt."""

from datetime import datetime
from itertools import islice, takewhile

from wellkept.recall.findings import Finding, distinct, findings, item
from wellkept.recall.pack import pack
from wellkept.recall.profile import about_owner
from wellkept.recall.question import understand
from wellkept.recall.ranker import search
from wellkept.recall.relations import with_related
from wellkept.recall.view import View
from wellkept.records import Recall
from wellkept.storage.rows import new_id

_PROFILE_FACTS = 30


def answer(
    view: View, query: str, *, now: datetime, budget: int | None, limit: int, min_score: float, profile: bool = False
) -> Recall:
    """Return what the vault knows about `query`, best first, within `budget` tokens."""
    if not view.mirror.episodes:
        return Recall(new_id(), "", ())
    question = understand(query, now)
    asked = frozenset(question.stems)
    hits = search(view.mirror.index(), question, view.allowed(), wanted=2 * limit)  # several hits can be one fact
    hits = takewhile(lambda hit: hit.score >= min_score, hits)
    ranked = list(islice(distinct(with_related(view, query, asked, findings(view, question, hits))), limit))

    pinned = [Finding.of_fact(v, 0.0) for v in view.timeline.pinned if v.stands(view.moment) and view.shows_fact(v)]
    about = filter(view.shows_fact, about_owner(view) if profile else ())
    background = [Finding.of_fact(version, 0.0) for version in islice(about, _PROFILE_FACTS)]
    listed = islice(distinct(ranked if min_score else [*ranked, *pinned, *background]), limit)
    text = pack(view, asked, pinned, ranked, budget, background)
    return Recall(new_id(), text, tuple(item(view, found) for found in listed))
