"""Any number of short messages, in sessions, for filling vaults."""

import json
import lzma
import random
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import wellkept
from benchmarks.datasets import History, read
from benchmarks.speed import sessions

Session = list[dict[str, Any]]

_LONGEST = 500
_BEGAN = datetime(2024, 6, 1, tzinfo=UTC)


def filler(data: Path) -> Iterator[Session]:
    """LongMemEval's and Memora's distinct messages of up to 500 characters, reshuffled each time they run out."""
    seen: set[str] = set()
    pool = []
    for turns in (*_longmemeval(data), *_memora(data)):
        if kept := [(role, text) for role, text in turns if 0 < len(text.strip()) <= _LONGEST and text not in seen]:
            seen.update(text for _, text in kept)
            pool.append(kept)
    del seen
    chance, minutes = random.Random(0), count(step=10)
    while True:
        for turns in chance.sample(pool, len(pool)):
            at = _BEGAN + timedelta(minutes=next(minutes))
            yield [{"role": role, "content": text, "at": at} for role, text in turns]


def conversation(history: History, name: object) -> list[Session]:
    """A labelled history's sessions. A message's id is the history's name and its position."""
    ids = (f"{name}:{place}" for place in count())
    return [
        [{"id": next(ids), "role": it.role, "name": it.speaker, "content": it.text, "at": it.at} for it in turns]
        for turns in sessions(history.messages)
    ]


def fill(vault: wellkept.Vault, source: Iterable[Session], messages: float) -> int:
    """Observe a session to a call until `messages` are stored, or the source ends. Return how many were."""
    stored = 0
    for session in source:
        stored += vault.observe(session, session=f"{random.getrandbits(64):x}").stored
        if stored >= messages:
            break
    return stored


def turns_at_10(vault: wellkept.Vault, histories: Sequence[tuple[object, History]]) -> list[float]:
    """For each question, the share of its evidence among the first ten messages that its items cite."""
    shares = []
    for name, history in histories:
        for probe in history.probes:
            items = vault.recall(probe.query, now=probe.now, limit=100, budget=None).items
            cited = list(dict.fromkeys(source.message_id or source.episode for it in items for source in it.sources))
            shares.append(sum(f"{name}:{place}" in cited[:10] for place in probe.evidence) / len(probe.evidence))
    return shares


def _longmemeval(data: Path) -> Iterator[list[tuple[str, str]]]:
    for history in read("longmemeval", data):
        for turns in sessions(history.messages):
            yield [(it.role, it.text) for it in turns if len(it.text) <= _LONGEST]


def _memora(data: Path) -> Iterator[list[tuple[str, str]]]:
    with lzma.open(data / "memora.jsonl.xz") as lines:
        for session in (session for line in lines for session in json.loads(line)["sessions"]):
            roles = {"user_agent": "user"}
            yield [(roles.get(it["speaker"], "assistant"), it["message"]) for it in session["conversation"]]
