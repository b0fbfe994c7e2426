"""A vault as one read sees it: on its two clocks, and through the caller's filters."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wellkept.errors import InvalidInput, NotFound
from wellkept.facts.graph import Graph
from wellkept.facts.versions import Moment, Version
from wellkept.language.sentences import Span
from wellkept.recall.mirror import Mirror
from wellkept.records import Source
from wellkept.storage.rows import SHORT_ID, Claim, Episode


@dataclass(frozen=True, slots=True)
class Filters:
    """Which episodes a recall may return or quote."""

    since: datetime | None = None
    until: datetime | None = None
    session: str | None = None
    origin: str | None = None
    where: Mapping[str, Any] | None = None
    kinds: frozenset[str] | None = None

    @property
    def passages(self) -> bool:
        """Whether episodes are wanted, and not only facts."""
        return self.kinds is None or "episode" in self.kinds

    def admit(self, episode: Episode) -> bool:
        return (
            (self.since is None or episode.at >= self.since)
            and (self.until is None or episode.at <= self.until)
            and (self.session is None or episode.session == self.session)
            and (self.origin is None or episode.origin == self.origin)
            and (not self.where or all(_holds(episode.metadata, *entry) for entry in self.where.items()))
        )


def _holds(metadata: Mapping[str, Any], key: str, value: object) -> bool:
    return key in metadata and metadata[key] == value and isinstance(metadata[key], bool) == isinstance(value, bool)


_NO_FILTERS = Filters()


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
        self._known_at = known_at
        self._filtered = filters != _NO_FILTERS
        # What the model can see already is not worth the budget, unless the news is that it no longer holds.
        self._hidden = {
            episode.id
            for episode in mirror.latest_saying(visible)
            if all(version.status(self.moment) == "current" for _, version in self.claims_in(episode))
        }

    @functools.cached_property
    def graph(self) -> Graph:
        if self.timeline is self.mirror.timeline():
            return self.mirror.graph()
        graph = Graph(self.mirror.settings)
        graph.extend(filter(self._knows, self.mirror.claims), self.timeline)
        return graph

    def shows(self, episode: Episode) -> bool:
        heard = self.moment.has_heard(self.mirror.filed.get(episode.id, episode).at)
        return heard and self._knows(episode) and episode.id not in self._hidden and self._admits(episode)

    def shows_fact(self, version: Version) -> bool:
        if self.filters.kinds is not None and version.lead.kind not in self.filters.kinds:
            return False
        episodes = (claim.episode for claim in version.claims if claim.episode and self._admits(claim.episode))
        return self.moment.has_heard(version.told_at) and any(it.id not in self._hidden for it in episodes)

    def may_quote(self, claim: Claim) -> bool:
        return claim.episode is not None and self._admits(claim.episode)

    def wording(self, version: Version) -> Claim:
        """The claim in whose words a fact is shown: its lead, unless that was said outside the filters or too late."""
        if len(version.claims) == 1:
            return version.lead
        heard = (claim for claim in (version.lead, *version.claims) if self.moment.has_heard(claim.at))
        return next(filter(self.may_quote, heard), version.lead)

    def sources(self, version: Version, first: Episode) -> tuple[Source, ...]:
        cited, mirror = version.sources(self.moment, first), self.mirror
        if not self._filtered:
            return cited
        return tuple(it for it in cited if self._admits(mirror.episodes[mirror.numbers[it.episode]]))

    def allowed(self) -> NDArray[np.bool_] | None:
        """Which episodes may be searched, or None for all."""
        episodes = self.mirror.episodes
        if self._filtered or self._known_at or self.moment.as_of:
            return np.fromiter(map(self._is_searched, episodes), bool, len(episodes))
        if not self._hidden:
            return None
        allowed = np.ones(len(episodes), bool)
        allowed[[self.mirror.numbers[id] for id in self._hidden]] = False
        return allowed

    def claims_in(self, episode: Episode, span: Span | None = None) -> list[tuple[Claim, Version]]:
        """The claims that an episode makes, or a span of it, each with the fact that it asserts or ended."""
        if not (claims := self.mirror.claims_in.get(episode.id)):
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
        matches: set[str] = {given}
        if len(given) >= SHORT_ID and given not in self.mirror.numbers and not self.timeline.version_of(given):
            ids = (*self.mirror.numbers, *(claim.id for claim in self.mirror.claims if claim.episode))
            matches = {known for known in ids if known.startswith(given)} or matches
        if len(matches) > 1:
            raise InvalidInput(f"Several ids begin with {given!r}: {', '.join(sorted(matches))}. Give one of them.")
        (whole,) = matches
        if whole in self.mirror.numbers:
            return self.mirror.episodes[self.mirror.numbers[whole]]
        if version := self.timeline.version_of(whole):
            return version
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

    def _is_searched(self, episode: Episode) -> bool:
        return self.shows(episode) and (self.filters.passages or bool(self.facts_in(episode)))
