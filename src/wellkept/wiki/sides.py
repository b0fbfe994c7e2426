"""Which way a change travels between a page and its file."""

from enum import Enum, auto

from wellkept import limits
from wellkept.errors import InvalidInput
from wellkept.wiki.edits import both_sides, is_conflicted

EDITED_NOTE = "Changed in its file"
CONFLICT_NOTE = "The page and its file had both changed"


class Move(Enum):
    NONE = auto()
    TO_PAGE = auto()
    TO_FILE = auto()
    KEEP_BOTH = auto()


def move_for(file: str | None, page: str | None, agreed: str | None) -> Move:
    """Decide from the hashes of the two sides, and of what they last agreed on. None stands for an absence."""
    if file == page:
        return Move.NONE
    if file == agreed:
        return Move.TO_FILE
    if page == agreed:
        return Move.TO_PAGE
    if file is None or page is None:  # one was deleted and the other edited, and an edit is never lost
        return Move.TO_FILE if file is None else Move.TO_PAGE
    return Move.KEEP_BOTH


def keep_both(file: str, page: str) -> str:
    if is_conflicted(file) or is_conflicted(page):  # markers inside markers can no longer be told apart
        raise InvalidInput(
            "The page and its file have both changed, and one holds an unfinished merge, so both are left as they are. "
            "Move the file away to have the page written there, and then make your change again."
        )
    both = both_sides(file, page)
    remedy = "The page and its file have both changed, and are too long to be joined. Make them the same by hand."
    limits.within(len(both), limits.PAGE_CHARACTERS, "characters", remedy)
    return both
