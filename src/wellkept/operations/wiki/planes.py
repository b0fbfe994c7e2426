"""Where the wiki meets memory: in a recall, in `why`, and in a review."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice, takewhile

from wellkept.errors import NotFound
from wellkept.facts.disagreement import contradiction
from wellkept.facts.page_statements import Outline, PagePart, statements
from wellkept.facts.versions import STANDING
from wellkept.operations.backend import Backend
from wellkept.operations.wiki.current import best_sections, has_pages, named_pages, no_page
from wellkept.recall.pages import SectionSearch, page_sources
from wellkept.recall.view import View
from wellkept.records import Source
from wellkept.records.wiki import PageHit, PageProblem
from wellkept.storage.pages import Version, versions_after, versions_at
from wellkept.storage.rows import SHORT_ID
from wellkept.storage.vaults import StoredVault, find_vault
from wellkept.wiki.entries import promoted_in
from wellkept.wiki.front_matter import front_matter
from wellkept.wiki.paths import key_of, page_path

_SECTIONS_PER_FACT = 3


def wikis_of(backend: Backend, views: Sequence[View]) -> dict[View, SectionSearch]:
    """How to search the pages of each vault that has any."""
    vaults = {view: (backend, view.mirror.settings.name, view.mirror.stored) for view in views}
    return {view: functools.partial(_sections_in_pages, *its) for view, its in vaults.items() if has_pages(*its)}


def _sections_in_pages(
    backend: Backend, name: str, vault: StoredVault | None, query: str, limit: int
) -> list[tuple[PageHit, Outline]]:
    if not (hits := best_sections(backend, name, vault, query, limit)):
        return []
    with backend.shelves.lend(name) as shelf:
        if shelf.vault is None:  # it has been evicted since
            shelf.catch_up(backend.database, vault)
        return [(hit, page.outline) for hit in hits if (page := shelf.pages.get(key_of(hit.path)))]


def why_page(backend: Backend, views: Sequence[View], path: str) -> list[Source]:
    """The sources of the page at a path. If several vaults have one, those of each, with the vault's name."""
    latest = {view: named_pages(backend, view.mirror.settings.name, page_path(path))[1][0] for view in views}
    pages = {view: page for view, page in latest.items() if page and not page.deleted}
    if not pages:
        raise no_page(path, latest[views[0]])
    cited = [(view.mirror.settings.name, it) for view, page in pages.items() for it in _sources(view, page)]
    return [_in_vault(name, it) if len(pages) > 1 else it for name, it in cited]


def _sources(view: View, page: Version) -> list[Source]:
    """What was said for each fact promoted to a page, the sources that the page states, and its last change."""
    said: list[Source] = []
    for fact_id in promoted_in(page.content):
        with suppress(NotFound):  # the page still quotes it
            said += view.find_fact(fact_id).sources(view.moment)
    stated = front_matter(page.content).sources
    return [*said, *page_sources(page.path, page.number, page.author, page.at, page.note or "", stated)]


def _in_vault(name: str, source: Source) -> Source:
    return replace(source, reference=", ".join(filter(None, (source.reference, f"in the vault {name}"))))


def contradicted(backend: Backend, name: str, pages: Sequence[Version]) -> Iterator[PageProblem]:
    """Yield the pages that rest on a fact that has moved on, or have a sentence that a later fact stands against."""
    if not pages or (vault := find_vault(backend.database, name)) is None:
        return
    first = islice(versions_after(backend.database, vault, 0, only_latest=False), 1)
    oldest = min(page.at for page in (*first, *pages))
    with backend.mirror(name) as mirror:
        view = View(mirror)
        if (search := wikis_of(backend, [view]).get(view)) is None:
            return
        outdated = [problem for page in pages for problem in _outdated_entries(view, page)]
        newer = (it for it in view.versions() if it.claims[-1].at > oldest and it.stands(view.moment))
        standing = [(it.id, it.lead, it.claims[-1].at) for it in newer]
    yield from outdated
    for fact_id, claim, said_at in standing:
        for hit, page in search(claim.text, _SECTIONS_PER_FACT):
            says = hit.is_settled and contradiction(claim.text, claim.author, PagePart(hit.heading, hit.text), page)
            if says and (hit.at < said_at or _entered(backend, vault, hit, says) < said_at):
                since = f"{claim.author} said {claim.text!r} on {said_at.date()} (fact {fact_id[:SHORT_ID]})"
                yield PageProblem(hit.path, "contradicted", f"It says {says!r}, but {since}.")


def _entered(backend: Backend, vault: StoredVault, hit: PageHit, sentence: str) -> datetime:
    """Since when a page has had a sentence without a break."""

    def has_it(version: Version) -> bool:
        return any(sentence in statements(version.content[it.start : it.end]) for it in version.passages)

    earlier = [it for it in lineage(backend, vault, key_of(hit.path)) if it.number < hit.version]
    return min((it.at for it in takewhile(has_it, reversed(earlier))), default=hit.at)


def lineage(backend: Backend, vault: StoredVault, key: str) -> list[Version]:
    """Every version at a key, after those of the page that it began as before a rename."""
    with backend.database.reading(vault.id) as connection:
        versions = versions_at(connection, vault, key)
        while versions and (source := versions[0].renamed_from):
            if not (earlier := [it for it in versions_at(connection, vault, source) if it.number < versions[0].number]):
                break
            versions[:0] = earlier
    return versions


def _outdated_entries(view: View, page: Version) -> Iterator[PageProblem]:
    for fact_id in promoted_in(page.content):
        with suppress(NotFound):  # it may be another store's, if the page came by a sync
            if (fact := view.find_fact(fact_id).fact(view.moment)).status not in STANDING:
                yield PageProblem(
                    page.path, "contradicted", f"Its entry {fact.text!r} is {fact.status} (fact {fact_id[:SHORT_ID]})."
                )
