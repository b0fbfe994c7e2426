"""What in a wiki needs a person."""

from collections.abc import Iterator, Sequence
from datetime import date

from wellkept.records.wiki import PageProblem
from wellkept.wiki.conventions import SCHEMA_PATH
from wellkept.wiki.edits import is_conflicted
from wellkept.wiki.front_matter import front_matter
from wellkept.wiki.links import Targets
from wellkept.wiki.shelf import Shelved


def review(pages: Sequence[Shelved], today: date) -> Iterator[PageProblem]:
    targets = Targets(page.version.path for page in pages)
    for page in pages:
        path, said = page.version.path, page.front_matter
        if page.conflicted or said.problem:
            yield from damage(path, page.version.content)
        if said.review and said.review < today:
            yield PageProblem(path, "overdue", f"It was to be reviewed by {said.review}.")
        if not (said.sources or said.problem or page.version.key == SCHEMA_PATH):
            yield PageProblem(path, "no_source", "Its front matter names no sources.")
        for link in page.links:
            if targets.is_broken(link, path):
                yield PageProblem(path, "broken_link", f"It links to {link!r}, and there is no such page.")


def damage(path: str, content: str) -> Iterator[PageProblem]:
    """What keeps a page from being read as it was meant."""
    if is_conflicted(content):
        yield PageProblem(path, "conflicted", "It holds an unfinished merge. Keep what is right, and drop the markers.")
    elif problem := front_matter(content).problem:
        yield PageProblem(path, "front_matter", problem)
