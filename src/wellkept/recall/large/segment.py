"""All that was worked out from one stretch of a large vault's rows, and its stored form."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json, to_json

from wellkept.recall.batch import Batch
from wellkept.recall.columns import Rows
from wellkept.recall.large.labels import Pairs
from wellkept.storage.segments import StoredSegment

_WORDS = ("sessions", "speakers", "words")
_ARRAYS = ("spans", "vectors", "posted", "postings")


@dataclass(frozen=True, slots=True)
class Segment:
    after: int
    through: int
    batch: Batch | None
    episodes: Rows
    claims: Rows
    ties: Rows
    labels: Pairs

    def encode(self) -> StoredSegment:
        from safetensors.numpy import save

        words: dict[str, Any] = {"after": self.after}
        groups = {"episodes": self.episodes, "claims": self.claims, "ties": self.ties, "labels": {"pairs": self.labels}}
        if self.batch:
            words |= {name: getattr(self.batch, name) for name in _WORDS}
            groups |= {"fields": self.batch.fields, "batch": {name: getattr(self.batch, name) for name in _ARRAYS}}
        arrays = {f"{group}.{name}": array for group, rows in groups.items() for name, array in rows.items()}
        return StoredSegment(self.through, to_json(words), save(arrays))

    @classmethod
    def decode(cls, stored: StoredSegment) -> "Segment":
        from safetensors.numpy import load

        words, groups = from_json(stored.words, cache_strings=False), dict[str, Rows]()
        for path, array in load(stored.arrays).items():
            group, name = path.split(".")
            groups.setdefault(group, {})[name] = array
        after = words.pop("after")
        batch = Batch(fields=groups["fields"], **(words | groups["batch"])) if words else None
        rows = groups["episodes"], groups["claims"], groups["ties"]
        return cls(after, stored.through, batch, *rows, groups["labels"]["pairs"])
