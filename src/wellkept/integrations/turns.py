"""What to ask a vault, given the conversation so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from wellkept.language.words import STOP_WORDS, words
from wellkept.recall.question import QUERY_CHARACTERS

_TURNS_BACK = 6
_BACKGROUND_CHARACTERS = 300

_POINTING = "it it's its that this these those they them he she him her there still again same too else instead another"
_VAGUE = """
    ok okay yes yeah yep nope sure thanks thank hi hello hey now well go ahead continue next one thing things something
    anything help try tried work works worked working fix problem issue idea ideas think mean recommend suggest tell
    know need want get got right good great sounds luck
"""
_REQUESTS = "what when where which who whose why how tell remind show list find book recommend suggest"
_POINTING_WORDS, _VAGUE_WORDS, _REQUEST_WORDS = (frozenset(text.split()) for text in (_POINTING, _VAGUE, _REQUESTS))


@dataclass(frozen=True, slots=True)
class Turn:
    """One message that the model can see."""

    text: str
    by_person: bool


def query_for(turns: Sequence[Turn]) -> str:
    """Return the person's last words, with as many earlier turns as it takes to tell what they are about.

    In a team, the latest thing that an agent has said since comes with them.
    """
    if not turns:
        return ""
    asked = max((number for number, turn in enumerate(turns) if turn.by_person), default=len(turns) - 1)
    background = [*_leaned_on(turns[: asked + 1]), *turns[asked + 1 :][-1:]]
    before = "".join(f"{_shortened(turn.text, _BACKGROUND_CHARACTERS)}\n" for turn in background)
    before = before[-QUERY_CHARACTERS // 2 :]
    return (before + _shortened(turns[asked].text, QUERY_CHARACTERS - len(before))).strip()


def _leaned_on(turns: Sequence[Turn]) -> Sequence[Turn]:
    """The turns before the last, back to the one in which a person named the subject."""
    recent = turns[-_TURNS_BACK - 1 :]
    named = (number for number, turn in enumerate(recent) if turn.by_person and _stands_alone(turn.text))
    return recent[max(named, default=0) : -1]


def _stands_alone(text: str) -> bool:
    """Whether a message names its own subject, as "What is my budget?" does and "still broken" does not."""
    said = words(_shortened(text, QUERY_CHARACTERS))
    subjects = set(said) - STOP_WORDS - _VAGUE_WORDS - _POINTING_WORDS
    if not subjects:
        return False
    if not _POINTING_WORDS.isdisjoint(said) or said[0] == "and" or said[1:2] == ["about"]:
        return len(subjects) >= 4
    return len(subjects) >= 3 or "?" in text or said[0] in _REQUEST_WORDS or "my" in said


def _shortened(text: str, limit: int) -> str:
    """Keep both ends, since the question comes before or after whatever was pasted."""
    half = (limit - 1) // 2
    kept = text if len(text) <= limit else f"{text[:half]}\n{text[-half:]}"
    return kept.encode(errors="replace").decode()  # a query may not hold half of a surrogate pair
