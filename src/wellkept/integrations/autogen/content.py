"""Between AutoGen's `MemoryContent` and a vault's records."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from autogen_core.memory import MemoryContent, MemoryMimeType

from wellkept.errors import InvalidInput
from wellkept.records import Item

_TEXT, _MARKDOWN, _JSON = (MemoryMimeType[name].value for name in ("TEXT", "MARKDOWN", "JSON"))


def text_of(content: MemoryContent) -> str:
    mime_type, body = _mime_type(content), content.content
    if mime_type not in (_TEXT, _MARKDOWN, _JSON):
        raise InvalidInput(f"A vault keeps text, Markdown and JSON, not {mime_type}. Add a description of it instead.")
    try:
        if isinstance(body, dict) and mime_type == _JSON:
            return json.dumps(body, ensure_ascii=False, allow_nan=False)
        text = body.decode() if isinstance(body, bytes) else body
        if not isinstance(text, str):
            raise TypeError(f"it is of type {type(body).__name__}")
        if mime_type == _JSON:
            json.loads(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"This content is not {mime_type}: {error}.") from None
    return text


def metadata_of(content: MemoryContent) -> dict[str, Any]:
    """The caller's metadata, and the content's type unless that is plain text."""
    mime_type = _mime_type(content)
    return {**(content.metadata or {}), **({} if mime_type == _TEXT else {"mime_type": mime_type})}


def in_full(item: Item) -> MemoryContent:
    """An item in the form in which it was added. Its metadata is all JSON, so that a team can save it."""
    metadata = dict(item.metadata)
    mime_type = metadata.pop("mime_type") if metadata.get("mime_type") in (_MARKDOWN, _JSON) else _TEXT
    sources = [{**asdict(source), "at": source.at.isoformat()} for source in item.sources]
    return MemoryContent(
        content=_decoded(item.text) if mime_type == _JSON else item.text,
        mime_type=MemoryMimeType(mime_type),
        metadata={**metadata, **_standing(item), "sources": sources},
    )


def as_reference(item: Item) -> MemoryContent:
    """An item without its words. A team searches its events for "TERMINATE", and saves them out of erasure's reach."""
    return MemoryContent(content=item.id, mime_type=MemoryMimeType.TEXT, metadata=_standing(item))


def _standing(item: Item) -> dict[str, Any]:
    return {"id": item.id, "score": float(item.score), "status": item.status}


def _mime_type(content: MemoryContent) -> str:
    """The enum and its string compare unequal, and saving turns one into the other."""
    given = content.mime_type
    return given.value if isinstance(given, MemoryMimeType) else given.partition(";")[0].strip().lower()


def _decoded(text: str) -> str | dict[str, Any]:
    """`MemoryContent` can hold a JSON object, and any other JSON only as text."""
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    return text
