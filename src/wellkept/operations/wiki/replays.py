"""Answering a change of pages that a server has run already. The catalogue of operations loads this module."""

from itertools import islice

from wellkept.errors import Conflict
from wellkept.operations.backend import Backend
from wellkept.operations.replays import replay
from wellkept.operations.wiki.batches import WritePages
from wellkept.operations.wiki.saving import write_files
from wellkept.operations.wiki.writes import PageChange
from wellkept.records.wiki import Page, SavedBatch
from wellkept.storage.pages import Version, versions_after
from wellkept.storage.riders import Trace
from wellkept.storage.vaults import StoredVault, find_vault
from wellkept.wiki.shelf import as_page


@replay.register
def _one_page(operation: PageChange, backend: Backend, trace: Trace) -> Page:
    _, versions = _finished(backend, operation.vault, trace)
    return as_page(versions[0])


@replay.register
def _many_pages(operation: WritePages, backend: Backend, trace: Trace) -> SavedBatch:
    return operation.outcome(*_finished(backend, operation.vault, trace), {})


def _finished(backend: Backend, name: str, trace: Trace) -> tuple[StoredVault, list[Version]]:
    """The versions that the first run added. It may have died before their files were written."""
    vault = find_vault(backend.database, name)
    if vault is None or vault.id != trace["vault"]:
        raise Conflict("This request was applied earlier, and its vault has been erased since.", {"applied": True})
    added = versions_after(backend.database, vault, trace["after"], only_latest=False)
    versions = list(islice(added, trace["through"] - trace["after"]))
    write_files(backend, vault, versions)
    return vault, versions
