"""From text to the rows that keep it. All of this runs before the vault is locked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from wellkept.facts.extraction import describe
from wellkept.facts.statements import Statement, Utterance
from wellkept.language.sentences import parts
from wellkept.language.words import fold
from wellkept.models.embedder import Embedder, embed
from wellkept.storage.rows import Action, Authority, Claim, Episode, Parts, VaultSettings, new_id


def searchable_parts(embedder: Embedder, episodes: Sequence[Episode]) -> list[Parts]:
    """Divide each episode into parts and embed them, all in one call."""
    spans = [parts(episode.text) for episode in episodes]
    texts = [episode.text[start:end] for episode, its in zip(episodes, spans, strict=True) for start, end in its]
    if not texts:
        return []
    vectors = embed(embedder, texts)
    # Only a vector's direction matters, so each is scaled to fill a signed byte.
    scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    rows = iter(np.rint(vectors * scale).astype(np.int8))
    return [Parts(its, b"".join(row.tobytes() for row in islice(rows, len(its)))) for its in spans]


def noted_claim(note: Episode, settings: VaultSettings) -> Claim:
    """The one claim that a note makes, in the words in which it was written."""
    heard = utterance(note, settings)
    statement = describe(heard)
    if statement.kind != "event" and (statement.valid_from or note.at) > note.at:
        statement = replace(statement, valid_from=None)  # only a stated date may keep a saved fact from standing
    return claim_of(statement, note, heard.speaker)


def utterance(episode: Episode, settings: VaultSettings) -> Utterance:
    """An episode as extractors see it. The owner speaks under one name, whichever alias a message carries."""
    is_owner = fold(episode.speaker) in map(fold, (settings.owner, *settings.aliases))
    role = "user" if episode.role == "note" else episode.role
    return Utterance(episode.text, role, settings.owner if is_owner else episode.speaker, episode.at)


def claim_of(statement: Statement, episode: Episode, author: str) -> Claim:
    by_an_agent = "assistant" in (episode.role, author.lower())
    return Claim(
        id=new_id(),
        action=Action.ASSERT,
        author=author,
        authority=Authority.AGENT if by_an_agent else Authority.PERSON,
        at=episode.at,
        recorded_at=episode.recorded_at,
        episode=episode,
        **{name: getattr(statement, name) for name in Statement.__slots__},
    )
