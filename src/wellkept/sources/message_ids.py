"""Ids for messages that have none, the same at every import, so that importing again adds only what is new.

A message with a time of day is known by its time and words, wherever it stands and in whichever file. One without is
known only by its position in a transcript: the untimed messages of one session in one file. A file continues an
earlier transcript if the two agree as far as both go, and otherwise begins its own.
"""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeAlias

from wellkept.sources.messages import FileMessage

MessageKey: TypeAlias = tuple[str | None, str]
"""A session, and the id of a message in it."""
_Transcript: TypeAlias = dict[int, str]
"""The digest of the message at each position."""

_TIMED_ID = re.compile(r"import-[0-9a-f]{20}-\d+")
_UNTIMED_ID = re.compile(r"import-(?P<transcript>[0-9a-f]{20})-(?P<position>\d{1,12})-(?P<digest>[0-9a-f]{20})")


class MessageIds:
    """Add each of a file's messages, then ask for all their ids. It keeps digests, not messages."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._repeats: Counter[MessageKey] = Counter()
        self._untimed: dict[str | None, list[tuple[int, str]]] = defaultdict(list)

    def add(self, message: FileMessage) -> None:
        if message.id is not None:
            self._ids.append(message.id)
            return
        digest = _digest(message.role.lower(), message.name, message.content, _instant(message))
        if isinstance(message.at, datetime):
            self._repeats[message.session, digest] += 1
            self._ids.append(f"import-{digest}-{self._repeats[message.session, digest]}")
        else:
            self._untimed[message.session].append((len(self._ids), digest))
            self._ids.append("")

    def assign(self, held: Iterable[MessageKey]) -> list[str]:
        """Return an id for each message, in order, given those that the vault holds."""
        ids, earlier = list(self._ids), _transcripts(held)
        for session, messages in self._untimed.items():
            digests = [digest for _, digest in messages]
            _, transcript = max(_continued(earlier[session], digests), default=(0, _digest(digests)))
            for position, (index, digest) in enumerate(messages):
                ids[index] = f"import-{transcript}-{position}-{digest}"
        return ids


def is_derived(message_id: str) -> bool:
    """Whether an id was made here, and so cannot belong to any other content."""
    return bool(_TIMED_ID.fullmatch(message_id) or _UNTIMED_ID.fullmatch(message_id))


def _transcripts(held: Iterable[MessageKey]) -> dict[str | None, dict[str, _Transcript]]:
    found: dict[str | None, dict[str, _Transcript]] = defaultdict(dict)
    for session, message_id in held:
        if parts := _UNTIMED_ID.fullmatch(message_id):
            found[session].setdefault(parts["transcript"], {})[int(parts["position"])] = parts["digest"]
    return found


def _continued(earlier: dict[str, _Transcript], digests: list[str]) -> Iterator[tuple[int, str]]:
    """Yield each transcript that agrees with these messages, after the number that they share."""
    for name, transcript in earlier.items():
        agreements = [digests[position] == digest for position, digest in transcript.items() if position < len(digests)]
        if agreements and all(agreements):
            yield len(agreements), name


def _instant(message: FileMessage) -> object:
    """The same for one moment, however it is spelled and in whichever zone."""
    if isinstance(message.at, datetime) and message.at.tzinfo:
        return message.at.timestamp()
    return message.at and message.at.isoformat()


def _digest(*values: object) -> str:
    return hashlib.blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=10).hexdigest()
