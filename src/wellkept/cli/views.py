"""How records look to a person."""

from collections.abc import Iterable
from datetime import datetime

from rich.table import Table
from rich.text import Text

from wellkept.cli.output import plain, table
from wellkept.records import Fact, Item, Source, Status, VaultInfo

_SHORT_ID = 6  # as in a prompt; every command accepts that much
_STATUS_STYLES: dict[Status, str] = {"current": "green", "disputed": "yellow", "retracted": "red"}


def fact_table(facts: Iterable[Fact]) -> Table:
    rows = ((short(fact.id), status(fact.status), fact.kind, day(fact.valid_from), _noted(fact)) for fact in facts)
    return table(["Id", "Status", "Kind", "From", "Fact"], rows)


def item_table(items: Iterable[Item]) -> Table:
    rows = (
        (
            item.id if item.type == "page" else short(item.id),
            f"{item.score:.2f}",
            item.type,
            status(item.status),
            day(item.at),
            _spoken(item),
        )
        for item in items
    )
    return table(["Id", "Score", "Type", "Status", "Said", "Text"], rows)


def source_table(sources: Iterable[Source]) -> Table:
    rows = ((short(source.episode or ""), minute(source.at), source.speaker, _cited(source)) for source in sources)
    return table(["Episode", "Said", "By", "Words"], rows)


def vault_table(vaults: Iterable[VaultInfo]) -> Table:
    rows = (
        (
            _vault_name(vault),
            vault.owner,
            vault.timezone,
            f"{vault.episodes:,}",
            f"{vault.claims:,}",
            minute(vault.last_write),
        )
        for vault in vaults
    )
    return table(["Vault", "Owner", "Time zone", "Episodes", "Claims", "Last write"], rows)


def short(id: str) -> Text:
    return plain(id[:_SHORT_ID], "cyan")


def status(name: Status) -> Text:
    return plain(name, _STATUS_STYLES.get(name, "dim"))


def day(moment: datetime) -> str:
    return moment.date().isoformat()


def minute(moment: datetime) -> str:
    return moment.isoformat(" ", "minutes").replace("+00:00", "Z")


def _noted(fact: Fact) -> Text:
    notes = [
        f"until {day(fact.valid_to)}" if fact.valid_to else None,
        fact.replaced_by and f"replaced by {short(fact.replaced_by)}",
        *(f"disputed by {short(rival)}" for rival in fact.disputed_by),
        "pinned" if fact.pinned else None,
        fact.key and f"key {fact.key}",
    ]
    return _with_notes(fact.text, notes)


def _spoken(item: Item) -> Text:
    return _with_notes(item.text, [source.speaker for source in item.sources[:1]])


def _cited(source: Source) -> Text:
    places = {
        "session": source.session,
        "message": source.message_id,
        "origin": source.origin,
        "source": source.reference,
    }
    return _with_notes(f'"{source.quote}"', [f"{label} {place}" for label, place in places.items() if place])


def _vault_name(vault: VaultInfo) -> Text:
    # Quotes show the stray space that makes two names differ.
    name = vault.name if vault.name.isprintable() and " " not in vault.name else repr(vault.name)
    return _with_notes(name, ["shared" if vault.shared else None])


def _with_notes(text: str, notes: Iterable[str | None]) -> Text:
    joined = "; ".join(note for note in notes if note)
    return Text.assemble(plain(text), plain(f" ({joined})" if joined else "", "dim"))
