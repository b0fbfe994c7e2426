"""A vault as one read sees it: on its two clocks, and through the caller's filters."""

import functools
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wellkept.errors import InvalidInput, NotFound
from wellkept.facts.graph import Graph
from wellkept.facts.versions import Moment, Version
from wellkept.language.sentences import Span
from wellkept.recall.filters import Filters
from wellkept.recall.mirror import Mirror
from wellkept.records import Source, Status
from wellkept.records.wiki import PageHit
from wellkept.storage.rows import Claim, Episode

_NO_FILTERS = Filters()


class Objection(NamedTuple):
    """What a page says against a fact."""

    path: str
    says: str


class View:
    def __init__(
        self,
        mirror: Mirror,
        *,
        as_of: datetime | None = None,
        known_at: datetime | None = None,
        filters: Filters = _NO_FILTERS,
        visible: Iterable[str] = (),
    ) -> None:
        self.mirror = mirror
        self.filters = filters
        self.timeline = mirror.timeline(known_at)
        self.moment = Moment(as_of, as_of=True) if as_of else Moment(known_at or datetime.now(UTC))
        self.objections: dict[Version, Objection] = {}
        self._known_at = known_at
        self._filtered = filters != _NO_FILTERS
        self._restricted = bool(self._filtered or known_at or as_of)
        # What the model can see already is not worth the budget, unless the news is that it no longer holds.
        self._hidden = {
            episode.id: episode
            for episode in mirror.latest_saying(visible)
            if all(version.status(self.moment) == "current" for _, version in self.claims_in(episode))
        }

    @functools.cached_property
    def graph(self) -> Graph:
        return self.mirror.graph(self.timeline, self._known_at)

    def versions(self) -> Sequence[Version]:
        return self.mirror.versions(self.timeline)

    def shows(self, episode: Episode) -> bool:
        heard = self.moment.has_heard(self.mirror.filed.get(episode.id, episode).at)
        return heard and self._knows(episode) and episode.id not in self._hidden and self._admits(episode)

    def shows_fact(self, version: Version) -> bool:
        if self.filters.kinds is not None and version.lead.kind not in self.filters.kinds:
            return False
        episodes = (claim.episode for claim in version.claims if claim.episode and self._admits(claim.episode))
        return self.moment.has_heard(version.told_at) and any(it.id not in self._hidden for it in episodes)

    def knows_page(self, hit: PageHit) -> bool:
        """Only a page's latest version is searched, so one that was saved after either clock is left out."""
        return self.moment.has_heard(hit.at) and (self._known_at is None or hit.at <= self._known_at)

    def shows_page(self, hit: PageHit) -> bool:
        return self.knows_page(hit) and self.filters.admit_page(hit.at)

    def status(self, version: Version) -> Status:
        return "disputed" if version in self.objections else version.status(self.moment)

    def may_quote(self, claim: Claim) -> bool:
        return claim.episode is not None and self._admits(claim.episode)

    def wording(self, version: Version) -> Claim:
        """The claim in whose words a fact is shown: its lead, unless that was said outside the filters or too late."""
        if len(version.claims) == 1:
            return version.lead
        heard = (claim for claim in (version.lead, *version.claims) if self.moment.has_heard(claim.at))
        return next(filter(self.may_quote, heard), version.lead)

    def sources(self, version: Version, first: Episode) -> tuple[Source, ...]:
        return version.sources(self.moment, first, self._admits if self._filtered else None)

    def allowed(self) -> NDArray[np.bool_] | None:
        """Which episodes to search, or None for all. What is found must still pass `searches`."""
        mirror, as_of = self.mirror, self.moment.time if self.moment.as_of else None
        if self._restricted:
            allowed = mirror.sieve(self.filters, as_of, self._known_at, self.searches)
        elif self._hidden:
            allowed = np.ones(len(mirror.index()), bool)
        else:
            return None
        allowed[[mirror.number_of(episode) for episode in self._hidden.values()]] = False
        return allowed

    def searches(self, episode: Episode) -> bool:
        return not self._restricted or (self.shows(episode) and (self.filters.passages or bool(self.facts_in(episode))))

    def claims_in(self, episode: Episode, span: Span | None = None) -> list[tuple[Claim, Version]]:
        """The claims that an episode makes, or a span of it, each with the fact that it asserts or ended."""
        if not (claims := self.mirror.claims_in(episode)):
            return []
        start, end = span or (0, len(episode.text))
        return [
            (claim, version)
            for claim in claims
            if claim.span[0] < end and start < claim.span[1] and (version := self.timeline.version_of(claim.id))
        ]

    def facts_in(self, episode: Episode, span: Span | None = None) -> list[tuple[Claim, Version]]:
        """Those of `claims_in` whose facts are of the kinds asked for."""
        pairs, kinds = self.claims_in(episode, span), self.filters.kinds
        return pairs if kinds is None else [pair for pair in pairs if pair[1].lead.kind in kinds]

    def find(self, given: str) -> Version | Episode:
        """The fact or episode that has this id, or the short form of it."""
        matches = self.mirror.ids_like(given) or {given}
        if len(matches) > 1:
            raise InvalidInput(f"Several ids begin with {given!r}: {', '.join(sorted(matches))}. Give one of them.")
        (whole,) = matches
        if found := self.timeline.version_of(whole) or self.mirror.episode(whole):
            return found
        raise NotFound(f"This vault has no fact or episode with the id {given!r}.")

    def find_fact(self, given: str) -> Version:
        found = self.find(given)
        if isinstance(found, Episode):
            held = ", ".join(version.id for _, version in self.claims_in(found)) or "none"
            raise NotFound(f"{given!r} is an episode, not a fact. The facts drawn from it: {held}.")
        return found

    def _admits(self, episode: Episode) -> bool:
        return not self._filtered or self.filters.admit(self.mirror.filed.get(episode.id, episode))

    def _knows(self, row: Episode | Claim) -> bool:
        return self._known_at is None or row.recorded_at <= self._known_at
