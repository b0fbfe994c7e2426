"""From ranked passages to the facts and episodes that answer a question."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from wellkept.facts.versions import STANDING, Version, source
from wellkept.language.sentences import Span
from wellkept.recall.question import Question
from wellkept.recall.ranker import Hit
from wellkept.recall.view import View
from wellkept.records import Item, Status
from wellkept.storage.rows import Claim, Episode


class _HasIdentity(Protocol):
    @property
    def identity(self) -> object: ...


Distinguishable = TypeVar("Distinguishable", bound=_HasIdentity)


@dataclass(frozen=True, slots=True)
class Finding:
    """A span of an episode that matched, and the fact that it is evidence of, if that is what matched."""

    view: View
    episode: Episode
    span: Span
    score: float
    version: Version | None = None

    @classmethod
    def of_fact(cls, view: View, version: Version, score: float) -> "Finding":
        assert version.lead.episode, "every claim that asserts something has an episode"
        return cls(view, version.lead.episode, version.lead.span, score, version)

    @property
    def identity(self) -> object:
        return self.version or (self.view, self.episode.id)


def findings(view: View, question: Question, hit: Hit) -> Iterator[Finding]:
    """Yield what a hit amounts to: the facts that say all that matched, or else the passage itself."""
    if not view.searches(episode := view.mirror.episode_at(hit.number)):
        return
    passage, versions = Finding(view, episode, hit.span, hit.score), _matching_facts(view, question, episode, hit.span)
    if not versions and view.filters.passages:
        yield passage
    for version in versions:
        if not view.may_quote(view.wording(version)):  # only the words that ended it pass the filters
            yield passage
            continue
        for shown in _in_its_place(view, question, version):
            is_hit = shown is version
            yield (
                Finding(view, episode, hit.span, hit.score, shown)
                if is_hit
                else Finding.of_fact(view, shown, hit.score)
            )


def _in_its_place(view: View, question: Question, version: Version) -> list[Version]:
    """A fact, after what replaced it unless the question is about its own time, and with all sides of a dispute."""
    moment = view.moment
    latest = version.latest(moment)
    is_shown = version.status(moment) != "retracted" and (version.has_begun(moment) or not moment.as_of)
    own = [version] if is_shown else []
    if (latest is version and not version.rivals) or not latest.stands(moment):
        return own
    others = [other for other in (latest, *latest.disputers(moment)) if other is not version and view.shows_fact(other)]
    if latest is version or any(version.held_until(period.end) for period in question.periods):
        return own + others
    return others + own


def distinct(found: Iterable[Distinguishable]) -> Iterator[Distinguishable]:
    seen = set()
    for finding in found:
        if finding.identity not in seen:
            seen.add(finding.identity)
            yield finding


def item(finding: Finding) -> Item:
    view, episode, version = finding.view, finding.episode, finding.version
    vault = view.mirror.settings.name
    if version is None:
        status, said = _passage_status(view, finding), source(episode, finding.span)
        return Item(episode.id, "episode", episode.text, finding.score, status, said.at, vault, _own(episode), (said,))
    lead, status, cited = view.wording(version), view.status(version), view.sources(version, episode)
    return Item(version.id, "fact", lead.text, finding.score, status, version.told_at, vault, _own(lead), cited)


def _matching_facts(view: View, question: Question, episode: Episode, span: Span) -> list[Version]:
    """The facts that can speak for a passage: those that hold all of it that matches the question."""
    pairs = view.facts_in(episode, span)
    if not pairs:
        return []
    stems = view.mirror.stems
    is_everything = len(pairs) == 1 and is_whole(pairs[0][0])
    if not is_everything:
        matched = stems(episode.text[span[0] : span[1]]).intersection(question.stems)
        matching = [pair for pair in pairs if not matched.isdisjoint(stems(pair[0].text))]
        matching.sort(key=lambda pair: -len(matched & stems(pair[0].text)))
        if not view.filters.passages:
            pairs = matching or pairs
        elif matching and matched <= stems(matching[0][0].text):
            pairs = [pair for pair in matching if matched <= stems(pair[0].text)]
        else:
            return []
    return [version for _, version in pairs]


def is_whole(claim: Claim) -> bool:
    """Whether a claim quotes so much of its episode that the episode has nothing to add."""
    return claim.episode is not None and claim.span[1] - claim.span[0] >= 0.9 * len(claim.episode.text)


def _passage_status(view: View, finding: Finding) -> Status:
    pairs = view.claims_in(finding.episode, finding.span)
    statuses = [view.status(version) for claim, version in pairs if version.is_asserted_by(claim)]
    return next((s for s in statuses if s not in STANDING), "disputed" if "disputed" in statuses else "current")


def _own(record: Episode | Claim) -> dict[str, object]:
    """A copy of the metadata, so that a caller who changes it does not change the cache."""
    return copy.deepcopy(record.metadata) if record.metadata else {}
