"""Where the wiki meets memory: in a recall, in `why`, and in a review."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from wellkept.errors import NotFound
from wellkept.facts.disagreement import contradiction
from wellkept.facts.versions import STANDING
from wellkept.operations.backend import Backend
from wellkept.operations.wiki.current import best_sections, has_pages, named_pages, no_page
from wellkept.recall.mirror import Mirror
from wellkept.recall.pages import SectionSearch, page_sources
from wellkept.recall.view import View
from wellkept.records import Source
from wellkept.records.wiki import PageProblem
from wellkept.storage.pages import Version
from wellkept.storage.rows import SHORT_ID
from wellkept.wiki.entries import promoted_in
from wellkept.wiki.front_matter import front_matter
from wellkept.wiki.paths import page_path

_SECTIONS_PER_FACT = 3


def section_search(backend: Backend, mirror: Mirror) -> SectionSearch | None:
    """How to search a vault's pages, if it has any."""
    its = backend, mirror.settings.name, mirror.stored
    return partial(best_sections, *its) if has_pages(*its) else None


def why_page(backend: Backend, view: View, path: str) -> list[Source]:
    """What was said for each fact promoted to a page, the sources that the page states, and its last change."""
    _, (page,) = named_pages(backend, view.mirror.settings.name, page_path(path))
    if page is None or page.deleted:
        raise no_page(path, page)
    said: list[Source] = []
    for fact_id in promoted_in(page.content):
        with suppress(NotFound):  # the page still quotes it
            said += view.find_fact(fact_id).sources(view.moment)
    stated = front_matter(page.content).sources
    return [*said, *page_sources(page.path, page.number, page.author, page.at, page.note or "", stated)]


def contradicted(backend: Backend, name: str, pages: Sequence[Version]) -> Iterator[PageProblem]:
    """Yield the pages that rest on a fact that has moved on, or against which stands one said after they were saved."""
    with backend.mirror(name) as mirror:
        if not pages or (search := section_search(backend, mirror)) is None:
            return
        view, oldest = View(mirror), min(page.at for page in pages)
        outdated = [problem for page in pages for problem in _outdated_entries(view, page)]
        newer = (it for it in view.versions() if it.claims[-1].at > oldest and it.stands(view.moment))
        standing = [(it.id, it.lead, it.claims[-1].at) for it in newer]
    yield from outdated
    for fact_id, claim, said_at in standing:
        for hit in search(claim.text, _SECTIONS_PER_FACT):
            if hit.is_settled and hit.at < said_at and (says := contradiction(claim.text, claim.author, hit.text)):
                since = f"{claim.author} said {claim.text!r} on {said_at.date()} (fact {fact_id[:SHORT_ID]})"
                yield PageProblem(hit.path, "contradicted", f"It says {says!r}, but {since}.")


def _outdated_entries(view: View, page: Version) -> Iterator[PageProblem]:
    for fact_id in promoted_in(page.content):
        with suppress(NotFound):  # it may be another store's, if the page came by a sync
            if (fact := view.find_fact(fact_id).fact(view.moment)).status not in STANDING:
                yield PageProblem(
                    page.path, "contradicted", f"Its entry {fact.text!r} is {fact.status} (fact {fact_id[:SHORT_ID]})."
                )
