"""Taking episodes back, with everything that was derived from them, as if they had never arrived."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json
from sqlalchemy import ColumnElement, Row, Table

from wellkept.storage.database import Database
from wellkept.storage.reader import with_words
from wellkept.storage.removal import in_batches, remove_rows
from wellkept.storage.schema import claims, episodes, jobs, summaries
from wellkept.storage.schema.sharing import copies, proposals
from wellkept.storage.writer import Writer

_PAGE = 2_000


def episodes_from(writer: Writer, origin: str) -> set[str]:
    """An origin is its caller's own words, so it is in each episode's body and in no column."""
    return {row.id for row, words in _read(writer, episodes) if words.get("origin") == origin}


def held_ids(writer: Writer, ids: Collection[str]) -> set[str]:
    """Those of these ids that the vault's episodes and claims have."""
    return {row.id for table in (episodes, claims) for row in _having(writer, table, "id", ids)}


def remove_episodes(database: Database, writer: Writer, ids: Collection[str]) -> dict[str, int]:
    """Remove episodes with their claims, summaries, proposals and jobs, and return how many there were of each."""
    made = {row.id: row.revision for row in _having(writer, claims, "episode", ids)}
    # A proposal whose copy may be in a shared vault stays, or the copy could no longer be unshared.
    unshared = (
        it for it in _having(writer, proposals, "claim", made) if it.state in ("proposed", "declined", "withdrawn")
    )
    doomed = {
        episodes: [row.revision for row in _having(writer, episodes, "id", ids)],
        claims: [*made.values(), *_amendments_of(writer, made)],
        summaries: [row.revision for row, words in _read(writer, summaries) if _shows_any(words["places"], ids)],
        proposals: [row.revision for row in unshared],
        copies: [row.revision for row in _having(writer, copies, "episode", ids)],
    }
    return remove_rows(database, writer, doomed) | {"jobs": _take_out_of_jobs(writer, ids)}


def _amendments_of(writer: Writer, removed: Collection[str]) -> list[int]:
    """The retractions and the like that would act on nothing. A correction has words of its own, and stays."""
    return [
        row.revision
        for row, words in _read(writer, claims, claims.c.episode.is_(None) & claims.c.target.is_not(None))
        if all(id in removed for id in (row.target, *words.get("repeats", ())))
    ]


def _take_out_of_jobs(writer: Writer, ids: Collection[str]) -> int:
    """Return how many jobs that ends. The others lose their lease, so that no reply on its way is committed."""
    ended, execute = 0, writer.connection.execute
    for job in execute(sa.select(jobs.c.id, jobs.c.task, jobs.c.places).where(jobs.c.vault == writer.vault.id)).all():
        if not _shows_any(places := json.loads(job.places), ids):
            continue
        if job.task == "extract" and (rest := [place for place in places if place[0] not in ids]):
            execute(jobs.update().where(jobs.c.id == job.id).values(places=json.dumps(rest), lease=None))
        else:
            ended += execute(jobs.delete().where(jobs.c.id == job.id)).rowcount
    return ended


def _shows_any(places: Iterable[list[Any]], ids: Collection[str]) -> bool:
    return any(episode in ids for episode, _, _ in places)


def _having(writer: Writer, table: Table, column: str, values: Iterable[str]) -> Iterator[Row[Any]]:
    for some in in_batches(values):
        query = sa.select(table).where(table.c.vault_id == writer.vault.id, table.c[column].in_(some))
        yield from writer.connection.execute(query).all()


def _read(writer: Writer, table: Table, *which: ColumnElement[bool]) -> Iterator[tuple[Row[Any], dict[str, Any]]]:
    """Each row with its words, a page at a time."""
    later = table.c.revision > sa.bindparam("after")
    page, after = with_words(table).where(later, *which).order_by(table.c.revision).limit(_PAGE), 0
    while rows := writer.connection.execute(page, {"vault_id": writer.vault.id, "after": after}).all():
        yield from ((row, from_json(row.body, cache_strings="keys")) for row in rows)
        after = rows[-1].revision
