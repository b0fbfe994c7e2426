"""Syncing a folder on the caller's machine with any store, through operations that a server offers too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from wellkept import limits
from wellkept.errors import Conflict, InvalidInput
from wellkept.operations.base import Operation, Result
from wellkept.operations.wiki import places
from wellkept.operations.wiki.batches import PageEdit, ReadManifest, ReadPages, WritePages, digest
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
        if not listing.files and len(self.ledger.agreed) > 1 and len(manifest.pages) > 1:
            raise InvalidInput(
                f"{self.folder.root} has lost all its pages. No page was deleted. "
                f"Put them back, or remove {self.ledger.path} to have them written again."
            )
        self.problems += listing.problems()
        pages = {key_of(page.path): page for page in manifest.pages}
        for key in sorted(pages.keys() | listing.files.keys()):
            page, spellings = pages.get(key), sorted(file.path for file in listing.files.get(key, ()))
            pair = _Pair(page.path if page and (page.path in spellings or not spellings) else spellings[0], page)
            try:
                pair.file = self.folder.find(page_path(pair.path))  # a store's word for a path is checked too
                pair.text = places.text_of(self.folder.read(pair.path)) if pair.file else None
                pairs[key] = pair
            except (InvalidInput, OSError) as error:
                self._report(pair.path, error)
        for key in self.ledger.agreed.keys() - pages.keys() - listing.files.keys():
            del self.ledger.agreed[key]
        return pairs

    def sort_out(self, pairs: dict[str, _Pair]) -> dict[Move, list[_Pair]]:
        moves: dict[Move, list[_Pair]] = {move: [] for move in Move}
        for key, pair in pairs.items():
            page, agreed = pair.page, self.ledger.agreed.get(key)
            if page and agreed and page.version < agreed.version:
                agreed = None  # the store was restored from a backup, and its older text must not pass for an edit
            file = None if pair.text is None else digest(pair.text)
            move = move_for(file, page.sha256 if page else None, agreed.sha256 if agreed else None)
            moves[move].append(pair)
            if page and move is Move.NONE:
                self.ledger.agreed[key] = Agreed(page.version, page.sha256)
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
                del self.ledger.agreed[key_of(pair.path)]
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

    def _save(self, changes: list[tuple[_Pair, str | None]], note: str) -> Iterator[_Pair]:
        """Save a text for each pair, and yield those that were saved. The store has then seen their files."""
        for batch in _batches(changes, lambda change: len(change[1] or "")):
            edits = [
                PageEdit(path=pair.path, content=text, base_version=pair.page.version if pair.page else 0, note=note)
                for pair, text in batch
            ]
            saved = self.run(WritePages(vault=self.vault, edits=edits, by=self.by))
            self.ledger.vault_id = saved.vault_id
            for pair, _ in batch:
                if pair.path in saved.refused:
                    self.problems.append(unreadable(pair.path, f"{saved.refused[pair.path]} Sync again."))
                    continue
                if pair.text is None:
                    del self.ledger.agreed[key_of(pair.path)]
                else:
                    self.ledger.agreed[key_of(pair.path)] = Agreed(saved.versions[pair.path], digest(pair.text))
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
