"""Pages as a person sees them."""

import sys
from collections.abc import Iterable, Iterator, Sequence

import typer
from rich.console import RenderableType

from wellkept.cli.escapes import visible
from wellkept.cli.output import plain, show, table, wants_json
from wellkept.cli.views import minute
from wellkept.records.wiki import Page, PageHit, PageInfo, PageProblem


def print_page(ctx: typer.Context, page: Page, raw: bool) -> None:
    if wants_json(ctx):
        show(ctx, page)
        return
    print(visible(f"{page.path}, version {page.version}{_flag(page.conflicted)}"), file=sys.stderr)
    if raw:
        sys.stdout.buffer.write(page.content.encode())
    else:
        print(visible(page.content.removeprefix("\ufeff")).removesuffix("\n"))


def hit_lines(hits: Sequence[PageHit]) -> Iterator[RenderableType]:
    for hit in hits:
        place = f"{hit.path}: {hit.heading}" if hit.heading else hit.path
        yield plain(f"{place} (version {hit.version}{_flag(hit.conflicted)})", "bold")
        yield hit.text if hit is hits[-1] else f"{hit.text}\n"


def page_table(pages: Iterable[PageInfo]) -> RenderableType:
    rows = (
        (it.path, f"{it.version}{_flag(it.conflicted)}", minute(it.at), it.status or "", it.owner or "") for it in pages
    )
    return table(["Path", "Version", "Changed", "Status", "Owner"], rows)


def problem_table(problems: Iterable[PageProblem]) -> RenderableType:
    return table(["Path", "Problem", "Detail"], ((it.path, it.kind, it.detail) for it in problems))


def _flag(conflicted: bool) -> str:
    return ", CONFLICTED" if conflicted else ""
