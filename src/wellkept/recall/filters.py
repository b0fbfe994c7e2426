"""What a caller asks a recall to leave out."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wellkept.storage.rows import Episode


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

    def admit_page(self, saved_at: datetime) -> bool:
        """A page has no session, origin or metadata."""
        return (
            (self.kinds is None or "page" in self.kinds)
            and (self.since or saved_at) <= saved_at <= (self.until or saved_at)
            and not (self.session or self.origin or self.where)
        )


def _holds(metadata: Mapping[str, Any], key: str, value: object) -> bool:
    return key in metadata and metadata[key] == value and isinstance(metadata[key], bool) == isinstance(value, bool)
