"""The last check for secrets, on rows that were made from anything but a request's own fields."""

from collections.abc import Sequence
from dataclasses import replace

from wellkept.errors import InvalidInput
from wellkept.language.secrets import Redaction, find_secrets, withhold, withhold_metadata
from wellkept.operations.fields import checked_name
from wellkept.storage.rows import Claim, Episode


def screened(episodes: Sequence[Episode], claims: Sequence[Claim]) -> tuple[list[Episode], list[Claim]]:
    """Return the rows with markers for their secrets. Each claim still quotes the same words of its episode."""
    names = {name for it in episodes for name in (it.speaker, it.session, it.origin, it.message_id)}
    names |= {name for it in claims for name in (it.author, it.key, it.run)}
    redactions = {episode.id: Redaction(episode.text) for episode in episodes}
    try:
        for name in filter(None, names):
            checked_name(name)
        kept = {episode.id: _episode(episode, redactions[episode.id]) for episode in episodes}
    except ValueError as error:
        raise InvalidInput(f"A name or the metadata of a record cannot be stored. {error}") from None
    return list(kept.values()), [_claim(claim, kept, redactions) for claim in claims]


def _episode(episode: Episode, redaction: Redaction) -> Episode:
    reference = episode.reference and withhold(episode.reference)
    metadata = episode.metadata and withhold_metadata(episode.metadata)
    if not redaction and (reference, metadata) == (episode.reference, episode.metadata):
        return episode
    return replace(episode, text=redaction.text, reference=reference, metadata=metadata)


def _claim(claim: Claim, kept: dict[str, Episode], redactions: dict[str, Redaction]) -> Claim:
    episode = claim.episode and kept.get(claim.episode.id, claim.episode)
    redaction = redactions.get(episode.id) if episode else None
    if not redaction:
        if episode is claim.episode and not _adds_a_secret(claim):
            return claim
        redaction = Redaction(claim.text)
        span, drawn_from = claim.span, (0, len(claim.text))
    else:
        span, drawn_from = redaction.moved(claim.span), claim.span

    def clean(words: str) -> str:
        return redaction.derived(words, drawn_from)

    return replace(
        claim,
        episode=episode,
        span=span,
        text=clean(claim.text),
        subject=claim.subject and clean(claim.subject),
        attribute=claim.attribute and clean(claim.attribute),
        value=claim.value and clean(claim.value),
        names=tuple(name for name in claim.names if clean(name) == name),
    )


def _adds_a_secret(claim: Claim) -> bool:
    """Words that are in its episode have been judged there, with more around them: "order" before a number, say."""
    said = claim.episode.text if claim.episode else ""
    fields = claim.text, claim.subject, claim.attribute, claim.value, *claim.names
    return any(
        words[secret.start : secret.end] not in said
        for words in fields
        if words and words not in said
        for secret in find_secrets(words)
    )
