"""A stretch of a session, as it was said."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Turn:
    """One episode, whole."""

    id: str
    message_id: str | None
    role: str
    speaker: str
    at: datetime
    text: str
    outdated: tuple[str, ...]
    """The ids of the facts that it states and that no longer stand."""


@dataclass(frozen=True, slots=True)
class Conversation:
    """The turns around one episode, in the order of their session."""

    vault: str
    session: str | None
    episode: str
    """The id of the turn that was asked about."""
    turns: tuple[Turn, ...]
    more_before: bool
    more_after: bool
