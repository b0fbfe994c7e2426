"""The statements that stand in one vault, and what each new one does to them."""

from collections import Counter
from collections.abc import Hashable

from wellkept.facts.comparison.judging import Judge, Relation
from wellkept.facts.comparison.model import Model
from wellkept.facts.comparison.reading import Lexicon
from wellkept.facts.comparison.shelf import Entry, Shelf
from wellkept.facts.statements import Statement
from wellkept.language.words import fold

_SERIES = 3  # this many standing statements of one template are records, not versions of each other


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

    def meet(self, key: int, statement: Statement, author: str) -> list[tuple[int, Relation]]:
        """Return how `statement` bears on each standing one, most certain first. Afterwards it stands, under `key`.

        `author` is who "I" is. Unrelated statements are left out, and so are those that it is unsure about.
        """
        self.discard(key)
        entry = self._shelve(key, statement, author)
        self._wordings[key] = wording = _wording(statement, author, entry)
        repeats = self._keys_by_wording.setdefault(wording, [])
        repeats.append(key)
        if len(repeats) > 1:
            return [(repeats[0], Relation.RESTATES)]
        return self._compare(entry) if entry else []

    def discard(self, key: int) -> None:
        """Let the statement under `key` stand no longer. An unknown key is ignored."""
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
        entry = self._entries[key] = Entry(key, self._turn, statement, author, reading)
        self._turn += 1
        self._shelf.add(entry)
        self._templates[reading.template] += 1
        return entry

    def _compare(self, entry: Entry) -> list[tuple[int, Relation]]:
        if self._templates[entry.reading.template] > _SERIES:
            return []
        judge = Judge(entry, self._lexicon, self._model)
        weighed = (it for it in self._shelf.near(entry) if judge.would_weigh(it.affinity, it.lead, it.crowd))
        found = [(verdict[0], it.entry.key, verdict[1]) for it in weighed if (verdict := judge.weigh(it))]
        return [(key, relation) for _, key, relation in sorted(found)]


def _wording(statement: Statement, author: str, entry: Entry | None) -> Hashable:
    """Return what an exact repeat has in common with `statement`."""
    # In a text that cannot be read, any word may mean "my".
    personal = entry is None or entry.reading.personal
    return (
        " ".join(fold(statement.text).split()).rstrip(".!。"),
        author if personal else None,
        statement.valid_from if statement.kind == "event" else None,
    )
