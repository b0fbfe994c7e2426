"""Importing a file of messages: all of it is checked before any of it is written."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, TYPE_CHECKING

import typer

import wellkept
from wellkept import limits
from wellkept.cli.opening import open_store
from wellkept.cli.output import counted, progress
from wellkept.errors import Conflict, Error, InvalidInput
from wellkept.records import SecretKind
from wellkept.sources.json_objects import JsonObject, blamed_on
from wellkept.sources.message_ids import MessageIds, MessageKey, is_derived
from wellkept.sources.messages import NO_TIME_FIELD, Conventions, FileMessage, messages_in

if TYPE_CHECKING:
    from wellkept.operations.messages import Message

# Well under the limits of one call, so that other writers get their turn and the progress bar moves.
_BATCH_MESSAGES = 500
_BATCH_CHARACTERS = limits.MESSAGE_CHARACTERS
_SPOOLED_IN_MEMORY = 32 << 20
_FIELDS_NAMED = 20


@dataclass(frozen=True, slots=True)
class Destination:
    vault: str
    session: str | None
    origin: str | None


@dataclass(frozen=True, slots=True)
class SkippedLine:
    line: int
    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class WithheldLine:
    line: int
    place: str
    kind: SecretKind


@dataclass(slots=True)
class ImportReport:
    stored: int = 0
    repeated: int = 0
    claims: int = 0
    skipped: list[SkippedLine] = field(default_factory=list)
    withheld: list[WithheldLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed or left out."""


def import_messages(
    ctx: typer.Context, objects: Iterable[JsonObject], conventions: Conventions, destination: Destination
) -> ImportReport:
    # Standard input can be read only once, and a file can change, so what is written is the copy that was checked.
    with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as spool, progress(ctx) as bars:
        checked, task = _CheckedFile(spool, conventions, destination), bars.add_task("Checking", total=None)
        with _before_any_write():
            checked.read(objects)
        with open_store(ctx, create=True) as store:
            vault = store.vault(destination.vault)
            held = _held(vault)
            with _before_any_write():
                _check_against(vault, (it for it in checked.messages(held) if it.key in held and not is_derived(it.id)))
            bars.update(task, description="Importing", total=checked.count)
            report = ImportReport(notes=list(checked.notes()))
            for batch in _batches(checked.messages(held)):
                new = [message for message in batch if message.key not in held]
                report.repeated += len(batch) - len(new)
                if new:
                    _write(vault, new, report)
                bars.advance(task, len(batch))
    return report


class _CheckedFile:
    """The messages of a file, each known to be acceptable, kept aside until they are written."""

    def __init__(self, spool: IO[bytes], conventions: Conventions, destination: Destination) -> None:
        self.count = 0
        self._spool, self._conventions, self._destination = spool, conventions, destination
        self._ids = MessageIds()
        self._first_uses: dict[MessageKey, tuple[str, int]] = {}
        self._unread: Counter[str] = Counter()
        self._undated = self._western = 0

    def read(self, objects: Iterable[JsonObject]) -> None:
        for found in objects:
            self._western += found.western
            for message in messages_in(found, self._conventions):
                session, origin = (
                    message.session or self._destination.session,
                    message.origin or self._destination.origin,
                )
                self._add(replace(message, session=session, origin=origin))
        if not self.count:
            raise InvalidInput("The file holds no messages.")
        if self._undated == self.count and self._conventions.time_field not in (None, NO_TIME_FIELD):
            raise InvalidInput(f"No message has the --time-field {self._conventions.time_field!r}.")

    def messages(self, held: set[MessageKey]) -> Iterator[FileMessage]:
        self._spool.seek(0)
        return (replace(pickle.load(self._spool), id=id) for id in self._ids.assign(held))

    def notes(self) -> Iterator[str]:
        if self._undated:
            yield f"No time was given for {counted(self._undated, 'message')}, so the time of import is used."
        if self._western:
            yield f"Read {counted(self._western, 'line')} as Windows-1252. For another encoding, give --encoding."
        if self._unread:
            named = [f"{name[:40]} ({count:,})" for name, count in self._unread.most_common(_FIELDS_NAMED)]
            more = " and others" if len(self._unread) > _FIELDS_NAMED else ""
            yield f'Fields not kept: {", ".join(named)}{more}. To keep a field, move it into "metadata".'

    def _add(self, message: FileMessage) -> None:
        with blamed_on(message.place):
            read = _as_a_vault_reads(message, self._destination.vault)
            # Less its secrets from here on, so that neither the spool nor a derived id holds a trace of one.
            message = replace(message, content=read.content, metadata=read.metadata)
            if message.id is not None:
                said = hash((read.role, read.name, read.text))
                place, first = self._first_uses.setdefault(message.key, (message.place, said))
                if first != said:
                    raise InvalidInput(f"{place} has the same id, {message.id!r}, and session, but other content.")
        pickle.dump(message, self._spool)
        self._ids.add(message)
        self._unread.update(message.unread)
        self._undated += message.at is None
        self.count += 1


def _as_a_vault_reads(message: FileMessage, vault: str) -> "Message":
    """Building the request runs all its checks and writes nothing."""
    from wellkept.operations.writes import Observe

    try:
        request = Observe(vault=vault, messages=[message.chat_form()], session=message.session, origin=message.origin)
    except InvalidInput as error:
        raise type(error)(str(error).removeprefix("messages[0].")) from None
    return request.messages[0]


@contextmanager
def _before_any_write() -> Iterator[None]:
    try:
        yield
    except (InvalidInput, Conflict) as error:
        raise type(error)(f"{error} Nothing was imported.") from None


def _held(vault: "wellkept.Vault") -> set[MessageKey]:
    return {(record["session"], record["message_id"]) for record in vault.export() if record.get("message_id")}


def _check_against(vault: "wellkept.Vault", repeats: Iterable[FileMessage]) -> None:
    """Offer the messages whose ids the vault holds. That stores nothing, and raises if one has other content."""
    for batch in _batches(repeats):
        try:
            _observe(vault, batch)
        except Conflict:
            for message in batch:
                try:
                    _observe(vault, [message])
                except Conflict as error:
                    raise Conflict(f"{message.place}: {error} Or import this file with another --session.") from None


def _write(vault: "wellkept.Vault", batch: list[FileMessage], report: ImportReport) -> None:
    try:
        observed = _observe(vault, batch)
    except Error as error:
        stopped = f"It stopped at {batch[0].place.lower()}, after {counted(report.stored, 'new message')}."
        raise type(error)(f"{error} {stopped} To finish, run it again.") from error
    report.stored += observed.stored
    report.repeated += observed.repeated
    report.claims += observed.claims
    for skipped in observed.skipped:
        message = batch[skipped.position]
        report.skipped.append(SkippedLine(message.line, message.place, skipped.reason))
    for secret in observed.withheld:
        message = batch[secret.position]
        report.withheld.append(WithheldLine(message.line, message.place, secret.kind))


def _observe(vault: "wellkept.Vault", batch: list[FileMessage]) -> wellkept.Observed:
    return vault.observe([message.chat_form() for message in batch], session=batch[0].session, origin=batch[0].origin)


def _batches(messages: Iterable[FileMessage]) -> Iterator[list[FileMessage]]:
    """Yield runs of one session and origin. They stay in the file's order, which decides between equal times."""
    batch: list[FileMessage] = []
    characters = 0
    for message in messages:
        full = len(batch) == _BATCH_MESSAGES or characters >= _BATCH_CHARACTERS
        if batch and (full or (message.session, message.origin) != (batch[0].session, batch[0].origin)):
            yield batch
            batch, characters = [], 0
        batch.append(message)
        characters += len(str(message.content))
    if batch:
        yield batch
