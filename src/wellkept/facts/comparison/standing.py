"""The statements that stand in one vault, and what each new one does to them."""

from bisect import insort
from collections import Counter
from collections.abc import Hashable

from wellkept.facts.comparison.judging import Judge, Relation
from wellkept.facts.comparison.model import Model
from wellkept.facts.comparison.reading import Lexicon, Reading
from wellkept.facts.comparison.shelf import Entry, Shelf
from wellkept.facts.statements import Statement
from wellkept.language.words import fold

_MET = object()
SERIES = 3  # this many standing statements of one template are records, not versions of each other


class Standing:
    """The statements that stand in one vault. Answers depend only on the order of `meet` and `discard` calls."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self._lexicon = Lexicon()
        self._shelf = Shelf()
        self._turn = 0
        self._entries: dict[int, Entry] = {}
        self._wordings: dict[int, Hashable] = {}
        self._keys_by_wording: dict[Hashable, list[int]] = {}
        self._templates: Counter[int] = Counter()
        self._steps: list[tuple[int, Hashable | None, Entry | None]] = []
        """The key of each call, with what a `discard` took away."""

    def meet(self, key: int, statement: Statement, author: str) -> list[tuple[int, Relation]]:
        """Return how `statement` bears on each standing one, most certain first. Then it stands, under a new `key`.

        `author` is who "I" is. Unrelated statements are left out, and so are those that it is unsure about.
        """
        self._steps.append((key, _MET, None))
        entry = self._shelve(key, statement, author)
        self._wordings[key] = wording = wording_of(statement, author, entry.reading if entry else None)
        repeats = self._keys_by_wording.setdefault(wording, [])
        repeats.append(key)
        if len(repeats) > 1:
            return [(repeats[0], Relation.RESTATES)]
        return self._compare(entry) if entry else []

    def discard(self, key: int) -> None:
        """Let the statement under `key` stand no longer. An unknown key is ignored."""
        self._steps.append((key, self._wordings.get(key), self._entries.get(key)))
        self._take_away(key)

    def rewind(self, steps: int) -> None:
        """Undo every call but the first so many."""
        while len(self._steps) > steps:
            key, wording, entry = self._steps.pop()
            if wording is _MET:
                self._turn -= key in self._entries
                self._take_away(key)
            elif wording is not None:
                self._wordings[key] = wording
                insort(self._keys_by_wording.setdefault(wording, []), key)
                if entry:
                    self._put(entry)

    def _take_away(self, key: int) -> None:
        if (wording := self._wordings.pop(key, None)) is not None:
            self._keys_by_wording[wording].remove(key)
            if not self._keys_by_wording[wording]:
                del self._keys_by_wording[wording]
        if entry := self._entries.pop(key, None):
            self._shelf.remove(entry)
            self._templates[entry.reading.template] -= 1

    def _shelve(self, key: int, statement: Statement, author: str) -> Entry | None:
        if (reading := self._lexicon.read(statement.text)) is None:
            return None
        self._put(entry := Entry(key, self._turn, statement, author, reading))
        self._turn += 1
        return entry

    def _put(self, entry: Entry) -> None:
        self._entries[entry.key] = entry
        self._shelf.add(entry)
        self._templates[entry.reading.template] += 1

    def _compare(self, entry: Entry) -> list[tuple[int, Relation]]:
        if self._templates[entry.reading.template] > SERIES:
            return []
        judge = Judge(entry, self._lexicon, self._model)
        weighed = (it for it in self._shelf.near(entry) if judge.would_weigh(it.affinity, it.lead, it.crowd))
        found = [(verdict[0], it.entry.key, verdict[1]) for it in weighed if (verdict := judge.weigh(it))]
        return [(key, relation) for _, key, relation in sorted(found)]


def wording_of(statement: Statement, author: str, reading: Reading | None) -> Hashable:
    """Return what an exact repeat has in common with `statement`."""
    # In a text that cannot be read, any word may mean "my".
    personal = reading is None or reading.personal
    return (
        " ".join(fold(statement.text).split()).rstrip(".!。"),
        author if personal else None,
        statement.valid_from.timestamp() if statement.kind == "event" and statement.valid_from else None,
    )
