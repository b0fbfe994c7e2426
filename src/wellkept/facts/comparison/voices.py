"""What was said about someone, put as they would have said it, for comparison with what they say themselves."""

import re
from dataclasses import replace

from wellkept.facts.comparison.reading import Lexicon
from wellkept.facts.comparison.shelf import Candidate, Entry

_FIRST_PERSON = {
    "": "I",
    "'s": "my",
    "’s": "my",
    " is": "I am",
    " has": "I have",
    " does": "I do",
    " doesn't": "I don't",
}
_ENDING = re.compile(rf"(?:{'|'.join(sorted(_FIRST_PERSON, key=len, reverse=True))})(?!\w)")


def in_the_voice_of(entry: Entry, candidate: Candidate, lexicon: Lexicon) -> Candidate:
    """Turn "Ana lives in Ghent" into Ana's own words, if `entry` is Ana speaking of herself. Else change nothing."""
    earlier = candidate.entry
    name = (earlier.statement.subject or "").partition("'s ")[0]
    is_speaker = name and name.casefold() == entry.author.casefold()
    if not is_speaker or not entry.reading.personal or earlier.reading.personal:
        return candidate
    before, found, after = earlier.statement.text.partition(name)
    ending = _ENDING.match(after)
    if not found or not ending or before[-1:].isalnum():
        return candidate
    reading = lexicon.read(before + _FIRST_PERSON[ending[0]] + after[ending.end() :])
    return replace(candidate, entry=replace(earlier, reading=reading, author=entry.author)) if reading else candidate
