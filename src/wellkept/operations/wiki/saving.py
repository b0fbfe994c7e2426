"""The one way that a caller's versions enter a wiki."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from wellkept.errors import Conflict, Error, Unavailable
from wellkept.operations.backend import Backend
from wellkept.operations.wiki.current import no_page
from wellkept.operations.wiki.fields import free_of_secrets
from wellkept.operations.wiki.files import reconcile
from wellkept.storage.database import Connection
from wellkept.storage.pages import Version, add_version, latest_versions, versions_at
from wellkept.storage.vaults import StoredVault
from wellkept.storage.writer import write_to
from wellkept.wiki.edits import diff
from wellkept.wiki.passages import searchable
from wellkept.wiki.paths import key_of


@dataclass(frozen=True, slots=True)
class Edit:
    path: str
    content: str | None
    """None deletes the page."""
    base_version: int
    note: str | None
    renamed: Version | None = None
    """The page at another path that this one continues."""

    def applies_to(self, latest: Version | None) -> bool:
        if latest is None:
            return self.base_version == 0 and self.content is not None
        if latest.deleted:
            return self.base_version in (0, latest.number) and self.content is not None
        return self.base_version == latest.number


class Saved(NamedTuple):
    vault: StoredVault
    versions: list[Version]


def save(backend: Backend, name: str, edits: Sequence[Edit], by: str | None, *, skip_stale: bool = False) -> Saved:
    """Commit all the edits or none, and then write their files. With `skip_stale`, commit those that still apply."""
    for edit in edits:
        if edit.content and not edit.renamed:  # a label and its value may have come apart, as a heading and a section
            free_of_secrets(edit.content)
    settings = backend.settings_of(name)
    drafts = [searchable(backend.embedder, _draft(edit, by or settings.owner)) for edit in edits]
    backend.claim_vectors()
    with write_to(backend.database, settings) as writer:
        saved = Saved(writer.vault, [])
        found = latest_versions(writer.connection, writer.vault, (draft.key for draft in drafts))
        for edit, draft in zip(edits, drafts, strict=True):
            latest = found.get(draft.key)
            if edit.applies_to(latest):
                version = _following(latest, draft)
                add_version(writer, version)
                saved.versions.append(version)
            elif not skip_stale:
                raise refusal(writer.connection, writer.vault, edit, latest)
    write_files(backend, saved.vault, saved.versions)
    return saved


def write_files(backend: Backend, vault: StoredVault, versions: Sequence[Version]) -> None:
    troubles = reconcile(backend, vault, [version.path for version in versions])
    for path, why in (troubles.unread | troubles.unwritten).items():
        raise Unavailable(
            f"The change is saved, so do not repeat it, but the file {path!r} could not be written. {why} "
            "That is tried again when the page is next read.",
            {"saved": {version.path: version.number for version in versions}},
        )


def refusal(connection: Connection, vault: StoredVault, edit: Edit, latest: Version | None) -> Error:
    """Why an edit does not apply, with what its author needs in order to make it again."""
    if latest is None or (latest.deleted and edit.content is None):
        return no_page(edit.path, latest)
    base = versions_at(connection, vault, latest.key, edit.base_version)
    changes = diff(
        base[0].content if base else "", latest.content, f"version {edit.base_version}", f"version {latest.number}"
    )
    if latest.deleted:
        message = f"is gone ({latest.note or 'deleted'}). To make it again, write it with base_version {latest.number}"
    elif edit.base_version == 0:
        message = f"already exists, at version {latest.number}. Edit that version, or choose another path"
    else:
        message = f"is at version {latest.number}, not {edit.base_version}. Make your change on that version"
    current = {"path": latest.path, "version": latest.number, "content": latest.content, "deleted": latest.deleted}
    return Conflict(f"The page {latest.path!r} {message}.", {**current, "author": latest.author, "diff": changes})


def _draft(edit: Edit, author: str) -> Version:
    number, source = (edit.renamed.number + 1, edit.renamed.key) if edit.renamed else (1, None)
    content, deleted = edit.content or "", edit.content is None
    return Version(key_of(edit.path), edit.path, content, number, author, datetime.now(UTC), edit.note, deleted, source)


def _following(latest: Version | None, draft: Version) -> Version:
    number = max(draft.number, latest.number + 1 if latest else 1)
    return replace(draft, number=number, at=datetime.now(UTC))
