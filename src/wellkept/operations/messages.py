"""Messages in the usual chat form."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator

from wellkept import limits
from wellkept.language.secrets import withhold
from wellkept.operations.fields import MARKERS_COUNT, KeptMetadata, Name, Time, checked_text

_ROLE_SYNONYMS = {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool", "developer": "system"}
_Content = str | list[str | dict[str, Any]] | None


def _role(role: object) -> object:
    return _ROLE_SYNONYMS.get(role.lower(), role.lower()) if isinstance(role, str) else role


def _label(label: object) -> object:
    """Chat logs often number their messages, and leave a name empty for none."""
    return str(label) if type(label) is int else label or None


def _content(content: object) -> str | list[Any] | None:
    if content is not None and not isinstance(content, str | list | tuple):
        raise ValueError(f"It must be text or a list of parts, not {type(content).__name__}.")
    if isinstance(content, list | tuple):
        content = list(content)
        if not all(isinstance(part, str | Mapping) for part in content):
            raise ValueError('Each part must be text or a mapping, such as {"type": "text", "text": "…"}.')
    said = checked_text(_text(content), limits.MESSAGE_CHARACTERS, "Send it as several messages.")
    text = checked_text(withhold(said), limits.MESSAGE_CHARACTERS, MARKERS_COUNT)
    if isinstance(content, list):  # an image is not kept, so it is not sent to a server either
        return [text, *({"type": it} for it in _other_parts(content))]
    return content and text


def _text(content: str | list[Any] | None) -> str:
    if not isinstance(content, list):
        return content or ""
    texts = (part if isinstance(part, str) else part.get("text") for part in content)
    return "\n".join(text for text in texts if isinstance(text, str))


def _other_parts(content: str | list[Any] | None) -> list[str]:
    parts = content if isinstance(content, list) else []
    others = (part for part in parts if isinstance(part, Mapping) and not isinstance(part.get("text"), str))
    return [str(part.get("type", "untyped"))[:40] for part in others]


class Message(BaseModel):
    """It holds only what is kept. Other keys of the chat form, such as `tool_calls`, are allowed and dropped."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    role: Annotated[Literal["user", "assistant", "tool", "system"], BeforeValidator(_role)]
    content: Annotated[str | list[Any] | None, PlainValidator(_content, json_schema_input_type=_Content)]
    name: Annotated[Name | None, BeforeValidator(_label)] = None
    id: Annotated[Name | None, BeforeValidator(_label)] = None
    at: Time | None = None
    metadata: KeptMetadata | None = None

    @property
    def text(self) -> str:
        return _text(self.content)

    @property
    def is_kept(self) -> bool:
        return self.role != "system" and bool(self.text.strip())

    @property
    def other_parts(self) -> list[str]:
        """The types of the parts that are not text."""
        return _other_parts(self.content)


def _batch(messages: object) -> list[Any]:
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise ValueError('It must be a list of messages, such as [{"role": "user", "content": "…"}].')
    batch = list(islice(messages, limits.BATCH_MESSAGES + 1))
    if len(batch) > limits.BATCH_MESSAGES:
        size = len(messages) if isinstance(messages, list | tuple) else len(batch)
        limits.within(size, limits.BATCH_MESSAGES, "messages", "Send them in several calls.")
    return batch


Batch = Annotated[list[Message], BeforeValidator(_batch)]
