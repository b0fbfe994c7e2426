"""What a page says about itself, in YAML between two lines of dashes. It is read, and never rewritten."""

import re
from dataclasses import dataclass
from datetime import date

from wellkept import limits

_OPENING = re.compile(r"\ufeff?---[ \t]*(?:\r\n?|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_NOTHING = ("", "~", "null")


@dataclass(frozen=True, slots=True)
class FrontMatter:
    status: str | None = None
    owner: str | None = None
    review: date | None = None
    sources: tuple[str, ...] = ()
    problem: str | None = None
    """Why it could not be read, or not all of it."""
    unreadable: bool = False
    """None of it could be read."""


def body_start(content: str) -> int:
    """Where the Markdown begins, after any byte-order mark and front matter."""
    opening = _OPENING.match(content)
    closing = opening and _CLOSING.search(content, opening.end())
    return closing.end() if closing else int(content.startswith("\ufeff"))


def front_matter(content: str) -> FrontMatter:
    if not (opening := _OPENING.match(content)):
        return FrontMatter()
    if not (closing := _CLOSING.search(content, opening.end())):
        return FrontMatter(problem="The front matter has no closing line of ---.", unreadable=True)
    try:
        fields = _fields(content[opening.end() : closing.start()])
    except ValueError as error:
        return FrontMatter(problem=str(error), unreadable=True)
    status, owner, review = (", ".join(_texts(fields.get(name))) or None for name in ("status", "owner", "review"))
    sources = _texts(fields.get("sources")) or _texts(fields.get("source"))
    try:
        return FrontMatter(status, owner, date.fromisoformat(review[:10]) if review else None, sources)
    except ValueError:
        return FrontMatter(status, owner, None, sources, "The review date is not of the form 2026-03-02.")


def _fields(text: str) -> dict[str, object]:
    import yaml

    limits.within(len(text), limits.FRONT_MATTER_CHARACTERS, "characters of front matter")
    # The base loaders build only strings, lists and mappings, so no tag runs code and "no" stays a word.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):  # first, because deep nesting would overflow the loader's stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            limits.within(depth, limits.METADATA_DEPTH, "levels of nesting in front matter")
        fields = yaml.load(text, loader) or {}
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 2}" if error.problem_mark else ""
        raise ValueError(f"The front matter is not valid YAML{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise ValueError("The front matter holds a control character.") from None
    if not isinstance(fields, dict):
        raise ValueError("The front matter is not made of lines like status: accepted")
    return {name.lower(): value for name, value in fields.items()}


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    # Aliases can repeat one long item thousands of times, so each is read once.
    texts = map(_text, {id(item): item for item in items}.values())
    return tuple(text for text in texts if text not in _NOTHING)


def _text(item: object) -> str:
    """One item as it was meant, although YAML reads `Ticket: 12` as a mapping and a bare `[[link]]` as lists."""
    match item:
        case str():
            return item.strip()
        case [str(name)] | [[str(name)]]:
            return f"[[{name}]]"
        case dict():
            return ", ".join(f"{name}: {value[:500]}" for name, value in item.items() if isinstance(value, str))
    return ""
