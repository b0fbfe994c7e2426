"""The records that the public calls return. All are immutable, and all times carry a zone."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, TypeAlias

When: TypeAlias = datetime | date | str
"""A time: a `datetime`, a `date` or ISO 8601 text. One without a zone is in the vault's zone."""

Kind: TypeAlias = Literal["fact", "preference", "decision", "constraint", "event", "task", "procedure"]
Status: TypeAlias = Literal["current", "disputed", "superseded", "ended", "retracted", "expired"]
Problem: TypeAlias = Literal[
    "capped",
    "rate_limited",
    "unauthorised",
    "unreachable",
    "timeout",
    "model_error",
    "interrupted",
    "unusable",
    "incomplete",
    "rejected",
]
"""Why a job is not done."""
Reason: TypeAlias = Literal["malformed", "quote_not_found", "unsupported", "not_asserted", "not_a_decision"]
"""Why something that a language model claimed was rejected."""


@dataclass(frozen=True, slots=True)
class Source:
    """Where a fact or a recalled item came from."""

    episode: str | None
    """None for a page."""
    message_id: str | None
    """The caller's own id for the message, if it had one."""
    session: str | None
    origin: str | None
    speaker: str
    at: datetime
    quote: str
    reference: str | None
    """The `source` stated to `remember` or `correct`, or in a page's front matter."""


@dataclass(frozen=True, slots=True)
class Fact:
    """One statement that stands alone."""

    id: str
    text: str
    kind: Kind
    subject: str | None
    attribute: str | None
    value: str | None
    version: int
    status: Status
    replaced_by: str | None
    disputed_by: tuple[str, ...]
    valid_from: datetime
    valid_to: datetime | None
    recorded_at: datetime
    key: str | None
    pinned: bool
    metadata: dict[str, Any]
    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class Item:
    """One fact, episode or section of a page that answers a query."""

    id: str
    type: Literal["fact", "episode", "page"]
    text: str
    score: float
    status: Status
    at: datetime
    vault: str
    metadata: dict[str, Any]
    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class Recall:
    """The answer to one query: items, best first, and the text to put in a prompt."""

    id: str
    text: str
    items: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    """A message, or a piece of one, that was not stored. `position` counts from 0."""

    position: int
    reason: str


@dataclass(frozen=True, slots=True)
class Observed:
    """What became of the messages given to `observe`."""

    stored: int
    repeated: int
    """How many the vault already held under the same id."""
    skipped: tuple[Skipped, ...]
    claims: int
    """How many statements were extracted before the call returned."""
    episodes: tuple[str, ...]
    """The ids of the stored episodes."""
    pending: int = 0
    """How many of them wait for the LLM extractor. They can be recalled already."""
    proposed: int = 0
    """How many of the statements wait for their owner to accept them for the handle's `share_to` vault."""
    shared: int = 0
    """How many went there automatically."""


@dataclass(frozen=True, slots=True)
class Imported:
    """What became of the records given to `import_records`."""

    episodes: int
    claims: int
    repeated: int
    """How many the vault already held."""
    pages: int = 0
    """Versions of pages."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A fact that ties two entities together."""

    subject: str
    attribute: str
    target: str
    fact: str
    status: Status
    valid_from: datetime
    valid_to: datetime | None


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, organisation, place or thing."""

    name: str
    aliases: tuple[str, ...]
    facts: tuple[Fact, ...]
    """The facts that stand."""
    relations: tuple[Relation, ...]
    """Past and present."""
    neighbours: tuple[str, ...]
    """The entities at the other end of the relations that stand."""
    timeline: tuple[Fact, ...]
    """Every fact, past and present, in order of validity."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What stands about a vault's owner, as far as it fits the budget."""

    owner: str
    text: str
    groups: dict[Kind, tuple[Fact, ...]]
    omitted: int
    """How many more facts stand that did not fit."""

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(fact for group in self.groups.values() for fact in group)


@dataclass(frozen=True, slots=True)
class VaultInfo:
    """A vault's settings and size."""

    name: str
    shared: bool
    owner: str
    aliases: tuple[str, ...]
    timezone: str
    episodes: int
    claims: int
    created_at: datetime
    last_write: datetime


@dataclass(frozen=True, slots=True)
class StoreInfo:
    """Which store this is."""

    id: str
    location: str
    """The absolute path, or the URL without its password."""
    chosen_by: Literal["argument", "WELLKEPT_URL", "default"]
    database: str
    durable: bool
    format: int
    embedder: str | None
    """What made its vectors. None until the first write."""
    bypasses_row_security: bool = False
    """Whether its PostgreSQL role is a superuser or has BYPASSRLS."""


@dataclass(frozen=True, slots=True)
class Receipt:
    """The record of an erasure."""

    id: str
    complete: bool
    """False if a reader kept SQLite's write-ahead log from being emptied. Repeating the erasure finishes it."""
    counts: dict[str, int]
    out_of_reach: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """What was said in one session, in short."""

    session: str
    text: str
    by_model: bool
    """False if the text is sentences of the session itself."""
    pending: bool
    """Whether a model is yet to write one."""
    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class Usage:
    """What was spent on a language model."""

    calls: int
    input_tokens: int
    output_tokens: int

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True, slots=True)
class JobTrouble:
    """A job that has a problem, or some of whose claims were rejected."""

    vault: str
    task: Literal["extract", "summarise"]
    episodes: tuple[str, ...]
    state: Literal["pending", "done", "failed"]
    attempts: int
    problem: Problem | None
    rejections: tuple[Reason, ...]


@dataclass(frozen=True, slots=True)
class JobReport:
    """How the language model's work stands. Usage is always that of the whole store."""

    pending: int
    failed: int
    done: int
    found_nothing: int
    """How many of those done had a sound reply with no fact in it."""
    troubles: tuple[JobTrouble, ...]
    """At most 100, the unfinished first."""
    usage: Usage
    usage_today: Usage


@dataclass(frozen=True, slots=True)
class Nomination:
    """Something that a language model would claim."""

    episode: str | None
    text: str
    quote: str
    outcome: Literal["new", "known", Reason]


@dataclass(frozen=True, slots=True)
class Preview:
    """The result of a dry run."""

    nominations: tuple[Nomination, ...]
    complete: bool
    """False if a reply was cut off."""


@dataclass(frozen=True, slots=True)
class Run:
    """Work of a language model that can be rolled back as a whole. The last three fields count its jobs."""

    name: str
    session: str | None
    started_at: datetime | None
    claims: int
    summaries: int
    pending: int
    failed: int
    done: int
