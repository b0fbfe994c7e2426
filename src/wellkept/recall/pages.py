"""Pages in a recall. They are the record, so a fact that disagrees with one is marked and ranked below it."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeAlias

from wellkept.facts.page_statements import Outline, PagePart
from wellkept.facts.versions import Version
from wellkept.recall.findings import Finding
from wellkept.recall.view import Objection, View
from wellkept.records import Item, Source, Status
from wellkept.records.wiki import PageHit

SectionSearch: TypeAlias = Callable[[str, int], list[tuple[PageHit, Outline]]]
"""Given a query and a limit, the best sections of one vault's pages, each with its whole page."""

_SECTIONS = 5
_LOOKED_UP = 5
"""For this many of the best facts, the pages are searched by the fact's own words too."""
_PER_FACT = 2


@dataclass(frozen=True, slots=True)
class Section:
    view: View
    hit: PageHit
    page: Outline
    score: float

    @property
    def identity(self) -> object:
        return self.view, self.hit.path, self.hit.text

    def item(self) -> Item:
        it, vault = self.hit, self.view.mirror.settings.name
        about = {"path": it.path, "version": it.version, "heading": it.heading, "status": it.status}
        cited = page_sources(it.path, it.version, it.author, it.at, it.text, it.sources)
        status: Status = "disputed" if it.conflicted else "superseded" if it.is_retired else "current"
        return Item(it.path, "page", it.text, self.score, status, it.at, vault, about, cited)


def page_sources(
    path: str, version: int, author: str, at: datetime, quote: str, stated: Sequence[str]
) -> tuple[Source, ...]:
    """The sources that a page's front matter states, and then the page itself."""
    references = (*stated, f"{path}, version {version}")
    return tuple(Source(None, None, None, "wiki", author, at, quote, reference) for reference in references)


def with_pages(
    ranked: list[Finding], wikis: Mapping[View, SectionSearch], query: str, min_score: float
) -> list[Finding | Section]:
    """Merge the best sections into a ranking, each ahead of whatever disagrees with it."""
    sections = [it for it in _search(wikis, query, _SECTIONS) if it.score >= min_score and it.view.shows_page(it.hit)]
    both: list[Sequence[Finding | Section]] = [sections, ranked]
    merged = list(heapq.merge(*both, key=lambda it: -it.score))
    for place, (finding, version) in enumerate(_facts_in(ranked) if wikis else ()):
        nearest = _search(wikis, version.lead.text, _PER_FACT) if place < _LOOKED_UP else []
        if section := _objecting(finding.view, version, (*sections, *nearest)):
            _put_ahead(merged, section, finding)
    return merged


def hold_to_pages(view: View, version: Version, wikis: Mapping[View, SectionSearch]) -> None:
    """Mark a fact that is shown without having been asked for, if a page disagrees with it."""
    if wikis and version not in view.objections:
        _objecting(view, version, _search(wikis, version.lead.text, _PER_FACT))


def _objecting(view: View, version: Version, sections: Iterable[Section]) -> Section | None:
    """The first of these sections that disagrees with a fact. The view keeps what it says."""
    lead = version.lead
    for section in (it for it in sections if it.hit.is_settled and it.view.knows_page(it.hit)):
        hit = section.hit
        if says := view.mirror.contradiction(lead.text, lead.author, PagePart(hit.heading, hit.text), section.page):
            view.objections[version] = Objection(hit.path, says)
            return section
    return None


def _search(wikis: Mapping[View, SectionSearch], query: str, limit: int) -> list[Section]:
    found = (
        Section(view, hit, page, hit.score) for view, search in wikis.items() for hit, page in search(query, limit)
    )
    return sorted(found, key=lambda section: -section.score)[:limit]


def _facts_in(ranked: list[Finding]) -> Iterator[tuple[Finding, Version]]:
    seen = set()
    for finding in ranked:
        view = finding.view
        said = (it for claim, it in view.claims_in(finding.episode, finding.span) if it.is_asserted_by(claim))
        for version in (*filter(None, [finding.version]), *said):
            if version not in seen and version.stands(view.moment):
                seen.add(version)
                yield finding, version


def _put_ahead(merged: list[Finding | Section], section: Section, finding: Finding) -> None:
    place = next(place for place, it in enumerate(merged) if it is finding)
    if section.view.shows_page(section.hit) and all(it.identity != section.identity for it in merged[:place]):
        merged[place:] = [
            replace(section, score=finding.score),
            *(it for it in merged[place:] if it.identity != section.identity),
        ]
