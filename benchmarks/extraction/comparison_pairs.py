"""The pairs that the classifier would be asked about in a labelled vault, each with its right answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.extraction.comparison_plain import COMPOSED
from benchmarks.extraction.comparison_vaults import Message, Vault
from wellkept.facts.comparison import guards
from wellkept.facts.comparison.evidence import Evidence, gather_evidence
from wellkept.facts.comparison.reading import Lexicon, Reading
from wellkept.facts.comparison.shelf import Entry, Shelf
from wellkept.facts.comparison.slots import differ_only_in_value
from wellkept.facts.comparison.voices import in_the_voice_of

OUTCOMES = (None, "restates", "replaces", "disputes", "ends")
"""In the order of the fields of `Odds`."""

# Two scenarios that share a vault may each say where "I" live. Pairs this alike are not safe to call unrelated.
_ALIKE_BY_CHANCE = 0.6
# Composed scenarios and Memora repeat their wordings, so each of their pairs has less to teach.
_WRITTEN, _FORMULAIC = 1.5, 0.5


@dataclass(frozen=True, slots=True)
class Pair:
    earlier: Entry
    later: Entry
    evidence: Evidence
    outcome: int
    same_thread: bool
    from_scenario: bool
    weight: float


def labelled_pairs(vault: Vault, lexicon: Lexicon) -> Iterator[Pair]:
    """Fold the vault as `Standing` does, but retire what the labels say."""
    shelf = Shelf()
    weight = _WRITTEN if vault.fully_labelled and vault.group != COMPOSED else _FORMULAIC
    said: list[Message] = []
    standing: dict[Message, list[Entry]] = {}
    for message in vault.messages:
        entries = []
        for statement in message.statements:
            if reading := lexicon.read(statement.text):
                entries.append(Entry(len(said), len(said), statement, message.author, reading))
                said.append(message)
        linked = _linked(message, entries, standing, vault)
        for entry in entries:
            shelf.add(entry)
            for candidate in shelf.near(entry):
                earlier, source = candidate.entry, said[candidate.entry.key]
                is_linked = (earlier.key, entry.key) in linked
                if guards.about_different_things(earlier.reading, entry.reading):
                    continue
                if is_linked or _surely_unrelated(source, message, earlier, entry, vault):
                    voiced = in_the_voice_of(entry, candidate, lexicon)
                    evidence = gather_evidence(voiced, entry, lexicon)
                    outcome = OUTCOMES.index(message.link) if is_linked else 0
                    same_thread = source.thread == message.thread
                    yield Pair(voiced.entry, entry, evidence, outcome, same_thread, vault.fully_labelled, weight)
        standing[message] = entries
        for gone in _retired(message, vault):
            for entry in standing.pop(gone, ()):
                shelf.remove(entry)


def _linked(
    message: Message, entries: list[Entry], standing: dict[Message, list[Entry]], vault: Vault
) -> set[tuple[int, int]]:
    """A link joins two messages. Of their statements, it is taken to join the two that are most alike."""
    linked = set()
    for target in message.targets:
        pairs = [(old, new) for old in standing.get(target, ()) for new in entries]
        if not vault.fully_labelled:
            pairs = [pair for pair in pairs if all(_names_item(entry.reading, message) for entry in pair)]
        if pairs:
            old, new = max(pairs, key=lambda pair: float(pair[0].reading.vector @ pair[1].reading.vector))
            linked.add((old.key, new.key))
    return linked


def _names_item(reading: Reading, message: Message) -> bool:
    return 2 * len(message.focus & reading.terms.keys()) >= len(message.focus)


def _surely_unrelated(source: Message, message: Message, old: Entry, new: Entry, vault: Vault) -> bool:
    earlier, later = old.reading, new.reading
    if source is message:
        return True
    if source in message.targets or any(source in target.targets for target in message.targets):
        return False
    if source.thread == message.thread:
        return vault.fully_labelled and not set(source.targets) & set(message.targets)
    if vault.fully_labelled:
        return float(earlier.vector @ later.vector) < _ALIKE_BY_CHANCE and not _fill_one_slot(old, new)
    if message.focus and _names_item(earlier, message) and _names_item(later, message):
        return False
    return not (earlier.terms.keys() <= later.terms.keys() or later.terms.keys() <= earlier.terms.keys())


def _fill_one_slot(old: Entry, new: Entry) -> bool:
    """As "I work at Acme" and "I work at Globex" do, although the names set their vectors far apart."""
    if differ_only_in_value(old.reading, new.reading):
        return True
    first, second = old.statement, new.statement
    if first.attribute in (None, "is", "has") or first.subject is None:
        return False
    return (first.subject, first.attribute) == (second.subject, second.attribute)


def _retired(message: Message, vault: Vault) -> tuple[Message, ...]:
    match message.link:
        case "replaces":
            return message.targets
        case "ends":
            return (*message.targets, message)
        case "restates" if not vault.fully_labelled:
            return (message,)
    return ()
