"""Readers for the labelled sets that the ranker is fitted on, in their publishers' record form, one record a line."""

import json
import lzma
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    at: datetime
    session: Hashable
    role: str = "user"
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Probe:
    """A question, with the positions of the messages that answer it. Some sets label whole sessions too."""

    query: str
    now: datetime
    kind: str
    evidence: frozenset[int]
    sessions: frozenset[Hashable] = frozenset()


@dataclass(frozen=True, slots=True)
class History:
    """All that one vault is told, and what it is then asked."""

    messages: list[Message]
    probes: list[Probe]


def read(name: str, folder: Path) -> Iterator[History]:
    """Yield the histories of `folder/name.jsonl`, which may be compressed with xz."""
    plain = folder / f"{name}.jsonl"
    with plain.open("rb") if plain.exists() else lzma.open(f"{plain}.xz") as lines:
        for line in lines:
            history = READERS[name](json.loads(line))
            if history.probes:
                yield history


def locomo(record: Record) -> History:
    """LoCoMo (Maharana et al., ACL 2024), less category 5, whose questions have no answer."""
    conversation, messages, positions = record["conversation"], list[Message](), {}
    for session in filter(re.compile(r"session_\d+").fullmatch, conversation):
        at = _moment(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for turn in conversation[session]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            if text := (turn["text"] + photo).strip():
                positions[turn["dia_id"]] = len(messages)
                messages.append(Message(text, at, session, speaker=turn["speaker"]))
    probes = []
    for asked in record["qa"]:
        cited = re.findall(r"D\d+:\d+", " ".join(asked.get("evidence", [])))
        evidence = frozenset(positions[turn] for turn in cited if turn in positions)
        if evidence and asked["category"] != 5:
            probes.append(Probe(asked["question"], at + timedelta(days=1), str(asked["category"]), evidence))
    return History(messages, probes)


def longmemeval(record: Record) -> History:
    """LongMemEval-S (Wu et al., ICLR 2025), less the abstention questions."""
    if record["question_id"].endswith("_abs"):
        return History([], [])
    form, messages, evidence = "%Y/%m/%d (%a) %H:%M", list[Message](), set()
    haystack = record["haystack_session_ids"], record["haystack_dates"], record["haystack_sessions"]
    for session, day, turns in zip(*haystack, strict=True):
        at = _moment(day, form)
        for turn in (turn for turn in turns if turn["content"].strip()):
            if turn.get("has_answer"):
                evidence.add(len(messages))
            messages.append(Message(turn["content"], at, session, turn["role"]))
    now, sessions = _moment(record["question_date"], form), frozenset(record["answer_session_ids"])
    return History(messages, [Probe(record["question"], now, record["question_type"], frozenset(evidence), sessions)])


def beam(record: Record) -> History:
    """BEAM (Tavakoli et al., ICLR 2026)."""
    messages, positions, at = list[Message](), {}, datetime(2024, 1, 1, tzinfo=UTC)
    for session, batch in enumerate(record["chat"]):
        for turn in (turn for exchange in batch["turns"] for turn in exchange):
            if re.fullmatch(r"[A-Z][a-z]+-\d+-\d{4}", turn.get("time_anchor") or ""):
                at = _moment(turn["time_anchor"], "%B-%d-%Y")
            if text := turn["content"].split("->->")[0].strip():  # what follows the arrows is the generator's label
                positions[turn["id"]] = len(messages)
                messages.append(Message(text, at, session, turn["role"]))
    probes = []
    for kind, questions in record["probing_questions"].items():
        for asked in questions:
            cited = _numbers(asked.get("source_chat_ids"))
            if evidence := frozenset(positions[turn] for turn in cited if turn in positions):
                probes.append(Probe(asked["question"], at + timedelta(days=1), kind, evidence))
    return History(messages, probes)


def _moment(text: str, form: str) -> datetime:
    return datetime.strptime(text, form).replace(tzinfo=UTC)


def _numbers(value: Any) -> list[int]:
    if isinstance(value, dict | list):
        return [number for part in (value.values() if isinstance(value, dict) else value) for number in _numbers(part)]
    return [value] if isinstance(value, int) else []


READERS: dict[str, Callable[[Record], History]] = {reader.__name__: reader for reader in (locomo, longmemeval, beam)}
