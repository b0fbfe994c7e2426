"""One version of a fact: the claims that assert it, how it ended, and what it was at a given moment."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from wellkept.language.sentences import Span
from wellkept.records import Fact, Source, Status
from wellkept.storage.rows import Action, Authority, Claim, Episode

STANDING: tuple[Status, ...] = ("current", "disputed")


@dataclass(frozen=True, slots=True)
class Moment:
    """The time from which a timeline is read."""

    time: datetime
    as_of: bool = False
    """Whether the caller chose it. Otherwise it is the present, and words dated later count all the same."""

    def has_heard(self, said_at: datetime) -> bool:
        return not self.as_of or said_at <= self.time

    def has_reached(self, effective: datetime, said_at: datetime) -> bool:
        """Whether a change that was announced at `said_at` has taken effect."""
        return self.has_heard(said_at) and (effective <= self.time or effective <= said_at)


@dataclass(frozen=True, slots=True)
class Ending:
    """Why a version stopped standing, from when, and what took its place."""

    status: Status
    at: datetime
    claim: Claim
    successor: "Version | None" = None


@dataclass(eq=False, slots=True)
class Version:
    """The timeline's working record of a fact. Only the timeline changes it."""

    claims: list[Claim]
    """All that assert it, in the order said."""
    lead: Claim
    """The one whose wording it shows."""
    told_at: datetime
    valid_from: datetime
    valid_to: datetime | None
    key: str | None
    pinned: bool
    number: int = 1
    endings: list[Ending] = field(default_factory=list)
    """The last one holds. An earlier one holds again if that is undone."""
    amended_at: datetime | None = None
    rivals: "dict[Version, datetime]" = field(default_factory=dict)
    """The versions that dispute it, and since when."""
    history: "list[Version]" = field(default_factory=list)
    """Every version of the same fact, this one included. They all share the one list."""

    @classmethod
    def of(cls, claim: Claim) -> "Version":
        valid_from = claim.valid_from or min(claim.at, claim.valid_to or claim.at)
        version = cls([claim], claim, claim.at, valid_from, claim.valid_to, claim.key, claim.pinned)
        version.history.append(version)
        return version

    @property
    def first_recorded(self) -> Claim:
        return self.claims[0] if len(self.claims) == 1 else min(self.claims, key=lambda claim: claim.revision)

    @property
    def id(self) -> str:
        """That of its first recorded claim, so that the late arrival of an earlier restatement does not change it."""
        return self.first_recorded.id

    @property
    def authority(self) -> Authority:
        return max(claim.authority for claim in self.claims)

    @property
    def ending(self) -> Ending | None:
        return self.endings[-1] if self.endings else None

    @property
    def is_retracted(self) -> bool:
        return bool(self.endings) and self.endings[-1].status == "retracted"

    @property
    def began(self) -> datetime:
        return min(self.valid_from, self.told_at)

    def dispute(self, other: "Version", since: datetime) -> None:
        self.rivals.setdefault(other, since)
        other.rivals.setdefault(self, since)

    def standing_rivals(self) -> "list[Version]":
        return [rival for rival in self.rivals if not rival.endings]

    def join(self, later: "Version") -> None:
        """Make `later`, and all its history, part of this fact's."""
        history, added = self.history, later.history
        if added is history:
            return
        for version in added:
            history.append(version)
            version.history, version.number = history, len(history)
        if len(added) > 1:  # two lines of versions meet, as when a change overtakes a dispute
            self.put_history_in_order()

    def put_history_in_order(self) -> None:
        self.history.sort(key=lambda version: version.told_at if version.lead.kind == "event" else version.valid_from)
        for number, version in enumerate(self.history, 1):
            version.number = number

    def is_asserted_by(self, claim: Claim) -> bool:
        """False for the claim that ended it, whose id leads here too."""
        return any(asserting is claim for asserting in self.claims)

    def has_begun(self, moment: Moment) -> bool:
        """An event or a plan found in a conversation counts from when it was told; a stated `valid_from` is exact."""
        if self.lead.kind == "event" or not self.lead.deliberate:
            return moment.has_heard(self.told_at)
        return moment.has_reached(self.valid_from, self.told_at)

    def stands(self, moment: Moment) -> bool:
        return self.has_begun(moment) and self._retirement(moment) is None

    def status(self, moment: Moment) -> Status:
        return self._retirement(moment) or ("disputed" if self.rivals and self.disputers(moment) else "current")

    def disputers(self, moment: Moment) -> "list[Version]":
        return [rival for rival, since in self.rivals.items() if moment.has_heard(since) and rival.stands(moment)]

    def ended(self, moment: Moment) -> Ending | None:
        """Its ending, if that has come. What was retracted was never true, so it has ended at every moment."""
        ending = self.endings[-1] if self.endings else None
        if ending and (ending.status == "retracted" or moment.has_reached(ending.at, ending.claim.at)):
            return ending
        return None

    def latest(self, moment: Moment) -> "Version":
        """The version that had taken its place at `moment`, or itself."""
        version = self
        while (ending := version.ended(moment)) and ending.successor and moment.has_heard(ending.successor.told_at):
            version = ending.successor
        return version

    def predecessors(self) -> "list[Version]":
        return [other for other in self.history if other.ending and other.ending.successor is self]

    def superseded(self) -> "list[Version]":
        """The versions that held until it did."""
        return [it for it in self.history if it.ending and not it.is_retracted and it.replacement() is self]

    def replacement(self) -> "Version | None":
        """Its successor, as that has since been corrected."""
        successor = self.ending.successor if self.ending else None
        while successor and successor.is_retracted and successor.ending and successor.ending.successor:
            successor = successor.ending.successor
        return successor

    def sources(
        self, moment: Moment, first: Episode | None = None, only: Callable[[Episode], bool] | None = None
    ) -> tuple[Source, ...]:
        """Where it was said, and the words that ended it without replacing it. Those in `first` lead."""
        claims = [claim for claim in self.claims if moment.has_heard(claim.at) or claim.action is Action.CORRECT]
        if (ending := self.ended(moment)) and not ending.successor:
            claims.append(ending.claim)
        if first and len(claims) > 1:
            claims.sort(key=lambda claim: claim.episode is not first)
        return tuple(source(it.episode, it.span) for it in claims if it.episode and (not only or only(it.episode)))

    def fact(self, moment: Moment) -> Fact:
        lead, status, replacement = self.lead, self.status(moment), self.replacement() if self.ended(moment) else None
        return Fact(
            id=self.id,
            text=lead.text,
            kind=lead.kind,
            subject=lead.subject,
            attribute=lead.attribute,
            value=lead.value,
            version=self.number,
            status=status,
            replaced_by=replacement.id if replacement else None,
            disputed_by=tuple(rival.id for rival in self.disputers(moment)) if status == "disputed" else (),
            valid_from=self.valid_from,
            valid_to=self.last_valid(),
            recorded_at=self.first_recorded.recorded_at,
            key=self.key,
            pinned=self.pinned,
            metadata=copy.deepcopy(lead.metadata),
            sources=self.sources(moment),
        )

    def last_valid(self) -> datetime | None:
        """When it stopped or will stop being true, as far as is known."""
        retired = self.ending.at if self.ending and not self.is_retracted else None
        return min(filter(None, (self.valid_to, retired)), default=None)

    def held_until(self, end: datetime) -> bool:
        """Whether it was true in the last moment before `end`."""
        until = self.last_valid()
        return self.valid_from < end and (until is None or until >= end)

    def last_said(self) -> datetime:
        """The date of the latest claim that asserted, disputed or ended it."""
        ended_at = self.ending.claim.at if self.ending else self.told_at
        return max(self.claims[-1].at, ended_at, self.amended_at or ended_at, *self.rivals.values())

    def last_changed(self, moment: Moment) -> datetime:
        """When it last began, ended, was disputed or was amended. Saying it again is no change."""
        passed = [it for it in (self.valid_from, self.last_valid()) if it and it <= moment.time]
        ended_at = self.ending.claim.at if self.ending else None
        said = (self.claims[0].at, self.amended_at, ended_at, *self.rivals.values())
        return max(filter(None, (*passed, *said)))

    def _retirement(self, moment: Moment) -> Status | None:
        ending = self.ended(moment)
        if ending and (ending.status == "retracted" or not self.valid_to or ending.at < self.valid_to):
            return ending.status
        if self.valid_to and self.valid_to <= moment.time:
            return "expired"
        return ending.status if ending else None


def source(episode: Episode, span: Span) -> Source:
    return Source(
        episode=episode.id,
        message_id=episode.message_id,
        session=episode.session,
        origin=episode.origin,
        speaker=episode.speaker,
        at=episode.at,
        quote=episode.text[span[0] : span[1]],
        reference=episode.reference,
    )
