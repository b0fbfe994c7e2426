"""What an extractor is given, and what it nominates."""

from dataclasses import dataclass
from datetime import datetime

from wellkept.language.sentences import Span
from wellkept.records import Kind


@dataclass(frozen=True, slots=True)
class Utterance:
    """One message, as an extractor sees it."""

    text: str
    role: str
    speaker: str
    """Who "I" is: the message's name, else the vault's owner for a user, else the role."""
    at: datetime
    """When it was said, in the speaker's own time zone."""


@dataclass(frozen=True, slots=True)
class Statement:
    """One thing that an utterance asserts."""

    text: str
    """The speaker's own clause, made to stand alone."""
    span: Span
    """Where the utterance says it. These words are the quote."""
    kind: Kind
    subject: str | None = None
    """Who or what it is about, by name. "I" and "my budget" are about the speaker."""
    attribute: str | None = None
    """Which property of the subject, in lower case: "budget", "lives in", "manages"."""
    value: str | None = None
    valid_from: datetime | None = None
    """When it became true or happened, if the words say so."""
    valid_to: datetime | None = None
    """When it stops being true, if the words say so. An event has none: it stands until it is cancelled."""
    names: tuple[str, ...] = ()
    """The people, organisations, places, things and e-mail addresses that it names, as written."""
