"""Reading a wiki."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StrictInt

from wellkept import limits
from wellkept.errors import NotFound
from wellkept.operations.backend import Backend
from wellkept.operations.base import VaultOperation
from wellkept.operations.fields import Name, Query, Time, instant
from wellkept.operations.wiki.current import all_pages, named_pages, no_page, search_sections
from wellkept.operations.wiki.fields import PagePath, VersionNumber
from wellkept.operations.wiki.planes import contradicted, lineage
from wellkept.records.wiki import Page, PageHit, PageInfo, PageProblem
from wellkept.storage.pages import Version, versions_at
from wellkept.storage.vaults import StoredVault
from wellkept.wiki.conventions import DEFAULT_SCHEMA, SCHEMA_PATH
from wellkept.wiki.edits import diff
from wellkept.wiki.links import Targets
from wellkept.wiki.paths import key_of
from wellkept.wiki.review import review
from wellkept.wiki.shelf import as_page


class ReadPage(VaultOperation[Page]):
    route = "GET /wiki/page"
    role = "read"

    path: PagePath
    version: VersionNumber | None = None

    def run(self, backend: Backend) -> Page:
        vault, (latest,) = named_pages(backend, self.vault, self.path)
        if self.version:
            return as_page(version_of(backend, vault, latest, self.path, self.version))
        if latest is None or latest.deleted:
            raise no_page(self.path, latest)
        return as_page(latest)


class ReadSchema(VaultOperation[Page]):
    route = "GET /wiki/schema"
    role = "read"

    def run(self, backend: Backend) -> Page:
        _, (latest,) = named_pages(backend, self.vault, SCHEMA_PATH)
        if latest and not latest.deleted:
            return as_page(latest)
        return Page(SCHEMA_PATH, DEFAULT_SCHEMA, 0, "wellkept", datetime.fromtimestamp(0, UTC), "The default")


class PageHistory(VaultOperation[list[Page]]):
    route = "GET /wiki/history"
    role = "read"

    path: PagePath

    def run(self, backend: Backend) -> list[Page]:
        vault, (latest,) = named_pages(backend, self.vault, self.path)
        if vault is None or latest is None:
            raise no_page(self.path)
        return [as_page(version) for version in lineage(backend, vault, latest.key)]


class DiffPage(VaultOperation[str]):
    route = "GET /wiki/diff"
    role = "read"

    path: PagePath
    old: VersionNumber | None = None
    new: VersionNumber | None = None

    def run(self, backend: Backend) -> str:
        vault, (latest,) = named_pages(backend, self.vault, self.path)
        new = version_of(backend, vault, latest, self.path, self.new)
        if self.old:
            old = version_of(backend, vault, latest, self.path, self.old)
        else:
            earlier = [it for it in lineage(backend, vault, new.key) if it.number < new.number] if vault else []
            if not earlier:
                return diff("", new.content, "/dev/null", _label(new))
            old = earlier[-1]
        return diff(old.content, new.content, _label(old), _label(new))


class ListPages(VaultOperation[list[PageInfo]]):
    route = "GET /wiki/pages"
    role = "read"
    ordered_by = "path"

    prefix: Name | None = None

    def run(self, backend: Backend) -> list[PageInfo]:
        start = key_of(self.prefix or "")
        with all_pages(backend, self.vault) as (shelf, _):
            return [page.info() for page in shelf.in_order() if page.version.key.startswith(start)]


class SearchPages(VaultOperation[list[PageHit]]):
    route = "POST /wiki/search"
    role = "read"

    query: Query
    limit: Annotated[StrictInt, Field(ge=1, le=limits.RECALL_ITEMS)] = 10

    def run(self, backend: Backend) -> list[PageHit]:
        return search_sections(backend, self.vault, self.query, self.limit)


class Backlinks(VaultOperation[list[PageInfo]]):
    route = "GET /wiki/backlinks"
    role = "read"

    path: PagePath

    def run(self, backend: Backend) -> list[PageInfo]:
        with all_pages(backend, self.vault) as (shelf, _):
            pages = shelf.in_order()
            targets = Targets([*(page.version.path for page in pages), self.path])
            return [
                page.info()
                for page in pages
                if any(targets.of(link, page.version.path) == self.path for link in page.links)
            ]


class ReviewPages(VaultOperation[list[PageProblem]]):
    route = "GET /wiki/review"
    role = "read"

    now: Time | None = None

    def run(self, backend: Backend) -> list[PageProblem]:
        today = instant(self.now or datetime.now(UTC), backend.settings_of(self.vault).zone).date()
        with all_pages(backend, self.vault) as (shelf, troubles):
            pages = shelf.in_order()
            problems = [*troubles, *review(pages, today)]
        problems += contradicted(backend, self.vault, [page.version for page in pages])
        return sorted(problems, key=lambda problem: key_of(problem.path))


def version_of(
    backend: Backend, vault: StoredVault | None, latest: Version | None, path: str, number: int | None
) -> Version:
    """One version of the page whose latest is given, or without a number the latest."""
    if vault is None or latest is None:
        raise no_page(path)
    if number in (None, latest.number):
        return latest
    with backend.database.reading(vault.id) as connection:
        found = versions_at(connection, vault, latest.key, number)
    for version in found or lineage(backend, vault, latest.key):
        if version.number == number:
            return version
    raise NotFound(f"The page {latest.path!r} has no version {number}. Its latest is {latest.number}.")


def _label(version: Version) -> str:
    return f"{version.path}\tversion {version.number}"
