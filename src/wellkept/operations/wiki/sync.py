"""Syncing a folder on the caller's machine with any store, through operations that a server offers too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from wellkept import limits
from wellkept.errors import Conflict, Forbidden, InvalidInput
from wellkept.operations.base import Operation, Result
from wellkept.operations.wiki import places
from wellkept.operations.wiki.batches import (
    FileDigest,
    MatchVersions,
    PageEdit,
    ReadManifest,
    ReadPages,
    WritePages,
    digest,
)
from wellkept.records.wiki import Manifest, Page, PageDigest, PageProblem, Synced
from wellkept.wiki.folder import File, Folder, unreadable
from wellkept.wiki.ledger import Agreed, Ledger
from wellkept.wiki.paths import key_of, page_path
from wellkept.wiki.review import damage
from wellkept.wiki.sides import CONFLICT_NOTE, EDITED_NOTE, Move, keep_both, move_for

Item = TypeVar("Item")

_REQUEST_CHARACTERS = 2_000_000


class Runner(Protocol):
    def __call__(self, operation: Operation[Result]) -> Result: ...


@dataclass(slots=True)
class _Pair:
    """A page and its file, of which either may be absent."""

    path: str
    page: PageDigest | None
    version: int
    """The store's latest at this path, which may be a deletion, or 0."""
    file: File | None = None
    text: str | None = None


def sync_folder(run: Runner, vault: str, directory: str, by: str | None) -> Synced:
    folder = Folder(places.existing_folder(directory))
    manifest = run(ReadManifest(vault=vault))
    sync = _Sync(run, vault, by, folder, Ledger(folder.root, vault, manifest))
    pairs = sync.pair_up(manifest)
    moves = sync.sort_out(pairs)
    try:
        sync.send(moves[Move.TO_PAGE])
        joined = sync.join(moves[Move.KEEP_BOTH])
        sync.receive([*moves[Move.TO_FILE], *joined])
    finally:
        folder.flush()
        sync.ledger.save()
    sync.problems += [it for pair in pairs.values() if pair.text for it in damage(pair.path, pair.text)]
    problems = tuple(sorted(sync.problems, key=lambda problem: key_of(problem.path)))
    done = (tuple(sorted(paths)) for paths in (sync.sent, sync.received, sync.deleted_pages, sync.deleted_files))
    sent, received, deleted_pages, deleted_files = done
    return Synced(sent, received, deleted_pages, deleted_files, len(moves[Move.NONE]), problems)


@dataclass(slots=True)
class _Sync:
    run: Runner
    vault: str
    by: str | None
    folder: Folder
    ledger: Ledger
    sent: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)
    deleted_pages: list[str] = field(default_factory=list)
    deleted_files: list[str] = field(default_factory=list)
    problems: list[PageProblem] = field(default_factory=list)

    def pair_up(self, manifest: Manifest) -> dict[str, _Pair]:
        """Read every file. One that cannot be read is reported and left out, together with its page."""
        listing, pairs = self.folder.listing(), {}
        pages = {key_of(page.path): page for page in manifest.pages}
        deleted = {key_of(path): version for path, version in manifest.deletions.items()}
        expected = self.ledger.files()
        if len(expected) > 1 and expected.isdisjoint(listing.files) and not expected.isdisjoint(pages):
            raise InvalidInput(
                f"{self.folder.root} has lost all its pages. No page was deleted. "
                f"Put them back, or remove {self.ledger.path} to have them written again."
            )
        self.problems += listing.problems()
        for key in sorted(pages.keys() | listing.files.keys()):
            page, spellings = pages.get(key), sorted(file.path for file in listing.files.get(key, ()))
            path = page.path if page and (page.path in spellings or not spellings) else spellings[0]
            pair = _Pair(path, page, page.version if page else deleted.get(key, 0))
            try:
                pair.file = self.folder.find(page_path(pair.path))  # a store's word for a path is checked too
                pair.text = places.text_of(self.folder.read(pair.path)) if pair.file else None
                pairs[key] = pair
            except (InvalidInput, OSError) as error:
                self._report(pair.path, error)
        for key in (self.ledger.agreed.keys() | deleted.keys()) - pages.keys() - listing.files.keys():
            self.ledger.agreed[key] = Agreed(deleted.get(key, 0), None)
        return pairs

    def sort_out(self, pairs: dict[str, _Pair]) -> dict[Move, list[_Pair]]:
        chosen = {key: _move(pair, self.ledger.agreed.get(key)) for key, pair in pairs.items()}
        contested = [
            pair
            for key, pair in pairs.items()
            if chosen[key] in (Move.KEEP_BOTH, Move.TO_PAGE) and pair.version > self.ledger.version(key)
        ]
        chosen |= dict.fromkeys(self._old_copies(contested), Move.TO_FILE)
        moves: dict[Move, list[_Pair]] = {move: [] for move in Move}
        for key, pair in pairs.items():
            moves[chosen[key]].append(pair)
            if pair.page and chosen[key] is Move.NONE:
                self.ledger.agreed[key] = Agreed(pair.version, pair.page.sha256)
        return moves

    def send(self, pairs: list[_Pair]) -> None:
        for pair in self._save([(pair, pair.text) for pair in pairs], EDITED_NOTE):
            (self.deleted_pages if pair.text is None else self.sent).append(pair.path)

    def join(self, pairs: list[_Pair]) -> list[_Pair]:
        """Save both sides of each in one version, and return those whose files are now behind."""
        joined: list[tuple[_Pair, str | None]] = []
        for pair, page in self._fetch(pairs):
            try:
                joined.append((pair, keep_both(pair.text or "", page.content)))
            except InvalidInput as error:
                self._report(pair.path, error)
        return list(self._save(joined, CONFLICT_NOTE))

    def receive(self, pairs: list[_Pair]) -> None:
        for pair in pairs:
            if pair.file and not pair.page:
                try:
                    self.folder.remove(pair.file)
                except (Conflict, InvalidInput, OSError) as error:
                    self._report(pair.path, error)
                    continue
                pair.text = None
                self.ledger.agreed[key_of(pair.path)] = Agreed(pair.version, None)
                self.deleted_files.append(pair.path)
        for pair, page in self._fetch([pair for pair in pairs if pair.page]):
            try:
                self.folder.write(pair.path, page.content.encode(), over=pair.file)
            except (Conflict, InvalidInput, OSError) as error:
                self._report(pair.path, error)
                continue
            pair.text = page.content
            self.ledger.agreed[key_of(pair.path)] = Agreed(page.version, digest(page.content))
            self.received.append(pair.path)

    def _old_copies(self, pairs: list[_Pair]) -> Iterator[str]:
        """Yield the keys of the files that hold a version made since the last sync, as git brings them."""
        files = [FileDigest(path=pair.path, sha256=digest(pair.text)) for pair in pairs if pair.text is not None]
        for batch in _batches(files, lambda _: 0):
            found = self.run(MatchVersions(vault=self.vault, files=batch)).versions
            yield from (key_of(path) for path, version in found.items() if version > self.ledger.version(key_of(path)))

    def _save(self, changes: list[tuple[_Pair, str | None]], note: str) -> Iterator[_Pair]:
        """Save a text for each pair, and yield those that were saved. The store has then seen their files."""
        for batch in _batches(changes, lambda change: len(change[1] or "")):
            edits = [
                PageEdit(path=pair.path, content=text, base_version=pair.page.version if pair.page else 0, note=note)
                for pair, text in batch
            ]
            try:
                saved = self.run(WritePages(vault=self.vault, edits=edits, by=self.by))
            except Forbidden as error:  # a key that may only read still receives
                self.problems += [unreadable(pair.path, f"Its change was not sent. {error}") for pair, _ in batch]
                continue
            self.ledger.vault_id = saved.vault_id
            for pair, _ in batch:
                if pair.path in saved.refused:
                    self.problems.append(unreadable(pair.path, f"{saved.refused[pair.path]} Sync again."))
                    continue
                self.ledger.agreed[key_of(pair.path)] = Agreed(saved.versions[pair.path], _digest_of(pair))
                yield pair

    def _fetch(self, pairs: list[_Pair]) -> Iterator[tuple[_Pair, Page]]:
        for batch in _batches(pairs, lambda pair: pair.page.characters if pair.page else 0):
            found = self.run(ReadPages(vault=self.vault, paths=[pair.path for pair in batch]))
            pages = {key_of(page.path): page for page in found.pages}
            for pair in batch:
                if page := pages.get(key_of(pair.path)):
                    yield pair, page
                else:
                    self.problems.append(unreadable(pair.path, "The page has just been deleted. Sync again."))

    def _report(self, path: str, error: Exception) -> None:
        self.problems.append(unreadable(path, places.reason(error)))


def _move(pair: _Pair, agreed: Agreed | None) -> Move:
    # A store that is behind was restored from a backup: its older text is no edit, and what it lacks is not deleted.
    if agreed and (pair.version < agreed.version if pair.page else pair.version <= agreed.version):
        agreed = None
    return move_for(_digest_of(pair), pair.page.sha256 if pair.page else None, agreed.sha256 if agreed else None)


def _digest_of(pair: _Pair) -> str | None:
    return None if pair.text is None else digest(pair.text)


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        if batch and (len(batch) == limits.BATCH_PAGES or characters + size(item) > _REQUEST_CHARACTERS):
            yield batch
            batch, characters = [], 0
        batch.append(item)
        characters += size(item)
    if batch:
        yield batch
