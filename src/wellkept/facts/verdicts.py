"""Models propose, code decides: what a claim does to a fact that it bears on."""

from enum import Enum, auto

from wellkept.facts.comparison import Relation
from wellkept.facts.versions import Version
from wellkept.language.words import fold, words
from wellkept.storage.rows import Authority, Claim


class Verdict(Enum):
    RESTATES = auto()
    REPLACES = auto()
    PRECEDES = auto()  # it was true before the standing fact, and is only now being told
    ENDS = auto()
    DISPUTES = auto()
    NOTHING = auto()


def judge(claim: Claim, old: Version, relation: Relation) -> Verdict:
    """Decide by dates, authorship and authority what `claim` does to `old`, given how their words relate."""
    same_key = claim.key is not None and claim.key == old.key
    if claim.key is not None and old.key is not None and not same_key:
        return Verdict.NOTHING
    expired = old.valid_to is not None and old.valid_to <= claim.at
    if expired and not same_key:
        return Verdict.NOTHING
    if relation is Relation.RESTATES and not expired and (verdict := _judge_repeat(claim, old, same_key)):
        return verdict
    if claim.authority < old.authority:
        return Verdict.DISPUTES
    if claim.kind != "event" and claim.valid_from and old.lead.valid_from and claim.valid_from < old.lead.valid_from:
        return Verdict.PRECEDES if relation is not Relation.ENDS else Verdict.NOTHING
    if relation is Relation.CONFLICTS and not same_key and not _has_the_last_word(claim, old):
        return Verdict.DISPUTES
    return Verdict.ENDS if relation is Relation.ENDS and not same_key else Verdict.REPLACES


def _judge_repeat(claim: Claim, old: Version, same_key: bool) -> Verdict | None:
    """A repeat is one more source, unless merging would lose something. None means that it is a new version."""
    if claim.valid_to is not None and claim.valid_to != old.valid_to:
        return None
    lead = old.lead
    if not (claim.deliberate and lead.deliberate):
        return Verdict.RESTATES
    # What a caller saved is kept as written, with its own metadata, even beside a paraphrase.
    same_words = claim.text == lead.text if same_key else words(claim.text) == words(lead.text)
    same_details = claim.metadata == lead.metadata and claim.kind == lead.kind
    if same_words and same_details and claim.valid_from in (None, lead.valid_from):
        return Verdict.RESTATES
    return None if same_key else Verdict.NOTHING


def _has_the_last_word(claim: Claim, old: Version) -> bool:
    """Whether a new value replaces the old one although nothing says that it changed."""
    if claim.authority > old.authority:
        return True
    last = old.claims[-1]
    if claim.at == last.at and claim.session != last.session:
        return False  # nothing tells which came first
    author = fold(claim.author)
    about_themselves = claim.authority is Authority.PERSON and fold(old.lead.subject or "") == author
    return about_themselves or any(fold(earlier.author) == author for earlier in old.claims)
