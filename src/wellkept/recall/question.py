"""What a query asks for: its words, the times that it names, and its kind."""

from dataclasses import dataclass
from datetime import datetime

from wellkept.language.dates import Period, find_periods
from wellkept.language.words import STOP_WORDS, stems, words

QUERY_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Question:
    """A query, understood. `stems` are its distinct content stems, and `words` a spelling of each."""

    text: str
    words: tuple[str, ...]
    stems: tuple[str, ...]
    periods: tuple[Period, ...]


def understand(query: str, now: datetime) -> Question:
    """Read `query` as asked at `now`."""
    text = query[-QUERY_CHARACTERS:]
    content = [word for word in words(text) if word not in STOP_WORDS]
    spellings = dict(zip(stems(content), content, strict=True))
    return Question(text, tuple(spellings.values()), tuple(spellings), tuple(find_periods(text, now)))
