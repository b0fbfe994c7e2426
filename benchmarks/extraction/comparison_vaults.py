"""Labelled vaults, made from the scenarios and from Memora, on which the comparison is trained and measured."""

import json
import lzma
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.extraction.scenarios import Link, Scenario
from wellkept.facts.extraction import describe, extract
from wellkept.facts.statements import Statement, Utterance
from wellkept.language.sentences import sentences
from wellkept.language.words import stems, words

_START = datetime(2026, 1, 5, 12, tzinfo=UTC)
_MEMORA_SESSIONS = 1100  # of the longest histories, which only repeat themselves after that


@dataclass(frozen=True, slots=True, eq=False)
class Message:
    author: str
    statements: tuple[Statement, ...]
    thread: object
    """What it is part of: a scenario, or one of Memora's items."""
    link: Link | None = None
    targets: tuple["Message", ...] = ()
    worth_keeping: bool = True
    focus: frozenset[str] = field(default_factory=frozenset)
    """Stems that name the item that it starts or ends, where the data says."""
    starts: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Vault:
    group: str
    """The file or persona that it comes from. Groups are held out whole."""
    messages: tuple[Message, ...]
    fully_labelled: bool = True
    """Whether two messages of one thread are unrelated unless linked."""


def scenario_vault(scenario: Scenario, *, as_written: bool = False) -> Vault:
    """Pass a scenario through the extractor, or `as_written`, keep its lines whole, and some of its junk too."""
    authors = list(dict.fromkeys(line.speaker for line in scenario.lines))
    thread = object()
    everything = " ".join(line.text for line in scenario.lines)
    messages: list[Message] = []
    for week, line in enumerate(scenario.lines):
        # Speakers whom nobody names are numbered, so that scenarios which share a vault share their speakers too.
        named = len(line.speaker) > 1 and line.speaker in everything
        author = line.speaker if named else f"speaker{authors.index(line.speaker)}"
        utterance = Utterance(line.text, "user", author, _START + timedelta(weeks=week))
        kept = line.kind is not None or (week % 2 == 1 and not line.text.endswith("?"))
        statements = ([describe(utterance)] if kept else []) if as_written else extract(utterance)
        if as_written and len(everything) % 5 == 0:  # another extractor, or an import, may give no slots
            statements = [Statement(it.text, it.span, "fact") for it in statements]
        targets = tuple(messages[target] for target in line.targets)
        messages.append(Message(author, tuple(statements), thread, line.link, targets, line.kind is not None))
    return Vault(scenario.file, tuple(messages))


def crowded(vaults: Sequence[Vault], size: int, rng: random.Random) -> Iterator[Vault]:
    """Shuffle the vaults together, `size` at a time, keeping each one's messages in order."""
    shuffled = rng.sample(vaults, len(vaults))
    for start in range(0, len(shuffled), size):
        members = shuffled[start : start + size]
        queues = [iter(vault.messages) for vault in members]
        draws = [queue for queue, vault in zip(queues, members, strict=True) for _ in vault.messages]
        rng.shuffle(draws)
        yield Vault(members[0].group, tuple(map(next, draws)))


def memora_vaults(path: Path, periods: Sequence[str]) -> Iterator[Vault]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["period"] in periods:
                messages = tuple(_memora_messages(row["sessions"][:_MEMORA_SESSIONS]))
                yield Vault(row["persona"], messages, fully_labelled=False)
            if row["period"] == "monthly":
                talk = tuple(islice(_small_talk(row["sessions"]), 1500))
                for start in range(0, len(talk), 250):
                    yield Vault(row["persona"], talk[start : start + 250], fully_labelled=False)


def _small_talk(sessions: list[dict[str, Any]]) -> Iterator[Message]:
    """Keep every sentence of idle chat, as a careless extractor would. They share words and change nothing."""
    turns = (turn for session in sessions if session["operation"] is None for turn in session["conversation"])
    for number, turn in enumerate(turns):
        author = "friend" if number % 3 == 0 else "user"
        for start, end in sentences(turn["message"]):
            if not (text := turn["message"][start:end]).endswith("?"):
                statement = describe(Utterance(text, "user", author, _START))
                yield Message(author, (statement,), object(), worth_keeping=False)


def _memora_messages(sessions: list[dict[str, Any]]) -> Iterator[Message]:
    standing: dict[tuple[str, str], list[Message]] = {}
    for session in sessions:
        at = datetime.fromisoformat(session["date"]).replace(tzinfo=UTC) + timedelta(hours=8)
        ends, starts = _memora_change(session)
        item = ends or starts
        link: Link = "restates" if not ends else "replaces" if starts else "ends"
        targets = tuple(standing.pop(ends, ()) if ends else standing.get(starts, ()) if starts else ())
        focus = frozenset(stems(words(item[1]))) if item else frozenset()
        for turn in session["conversation"]:
            if turn["speaker"] != "user_agent":
                continue
            statements = tuple(extract(Utterance(turn["message"], "user", "user", at)))
            if not turn["share_memory"]:
                yield Message("user", statements, object(), worth_keeping=False)
                continue
            thread = _memora_thread(session)
            message = Message("user", statements, thread, link if targets else None, targets, True, focus, starts)
            if starts:
                standing.setdefault(starts, []).append(message)
            yield message


def _memora_change(session: dict[str, Any]) -> tuple[tuple[str, str] | None, tuple[str, str] | None]:
    """Return the to-do, event or preference that a session ends, and the one that it starts."""
    details, operation = session["operation_details"], session["operation"]
    if operation is None:
        return None, None
    if session["session_type"] == "preference":
        item = details["subcategory"], details["item"]
        old = details["subcategory"], details.get("old_item", details["item"])
    elif details.get("category") in ("todo_list", "calendar_event"):
        item = old = details["category"], details["item"].get("description") or details["item"]["event_name"]
    else:
        return None, None
    return (None if operation == "add" else old), (None if operation == "delete" else item)


def _memora_thread(session: dict[str, Any]) -> object:
    """Sessions about one document or goal change each other in ways that have no label here."""
    details = session["operation_details"] or {}
    if session["session_type"] == "goal":
        return details["subcategory"]
    if session["session_type"] == "activity" and isinstance(details.get("item"), str):
        return details["item"]
    return session["session_id"]
