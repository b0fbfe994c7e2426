"""What kind of thing an English noun names. Word vectors miss this for rare words: they place "beagle" near nothing."""

import functools
from pathlib import Path

TABLE = Path(__file__).with_name("kinds.txt")


def kinds(stem: str) -> list[str]:
    """Return broader words for a stem, such as "dog" and "animal" for that of "beagle"."""
    return _table().get(stem, "").split()


@functools.cache
def _table() -> dict[str, str]:
    lines = (line.split(":") for line in TABLE.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    return {stem: broader for broader, members in lines for stem in members.split()}
