"""A recall's filters, applied to a large vault without fetching its rows."""

from datetime import datetime

import numpy as np

from wellkept.recall.columns import Mask, Numbers
from wellkept.recall.filters import Filters
from wellkept.recall.large.catalogue import Catalogue
from wellkept.recall.large.labels import AMENDING, label, metadata_label


def sieve(catalogue: Catalogue, filters: Filters, as_of: datetime | None, known_at: datetime | None) -> Mask:
    """Flag the episodes that may pass. Every correction is flagged, since it is filed under what it corrects."""
    rows, said = catalogue.rows, catalogue.index.entries["at"]

    def among(revisions: Numbers | list[int]) -> Mask:
        return np.isin(rows.of_episodes["revision"], revisions)

    def claiming(labels: list[int]) -> Mask:
        return among(rows.episodes_of(catalogue.labels.of_any(labels)))

    allowed = np.ones(len(said), bool)
    if filters.since:
        allowed &= said >= filters.since.timestamp()
    for end in filter(None, (filters.until, as_of)):
        allowed &= said <= end.timestamp()
    if filters.session is not None:
        allowed &= catalogue.index.in_session(filters.session)
    if filters.origin is not None:
        allowed &= among(catalogue.labels.of_any([label("origin", filters.origin)]))
    allowed |= claiming([AMENDING])
    for entry in (filters.where or {}).items():
        allowed &= among(catalogue.labels.of_any([metadata_label(*entry)]))
    if filters.kinds and not filters.passages:
        allowed &= claiming([label("kind", kind) for kind in filters.kinds])
    if known_at:
        allowed &= rows.of_episodes["recorded_at"] <= known_at.timestamp()
    return allowed
