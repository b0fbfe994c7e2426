"""Reading JSON objects one at a time, whether they stand a line each, pretty-printed, or in an array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from wellkept import limits
from wellkept.errors import InvalidInput, LimitExceeded
from wellkept.language.secrets import find_secrets, opening
from wellkept.sources.decoding import as_western, text_chunks

OBJECT_CHARACTERS = 16 * limits.MESSAGE_CHARACTERS
"""Room for the longest message with every character escaped, which takes up to twelve."""

# Besides white space: commas, the marks of files that were joined, DOS's end of file, and RFC 7464's separator.
_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_REMARK = re.compile(r"//.*|```\w*\s*")  # a comment, or the fence around JSON that was copied from Markdown
_EXAMPLE = '{"role": "user", "content": "Hello"}'


@dataclass(frozen=True, slots=True)
class JsonObject:
    line: int
    """Where it begins, counted from 1."""
    fields: dict[str, Any]
    western: bool = False
    """Whether it had to be read as Windows-1252."""


def json_objects(stream: BinaryIO, encoding: str | None = None) -> Iterator[JsonObject]:
    """Yield a file's objects, holding no more of it in memory than twice the one at hand."""
    scanner, open_arrays = _Scanner(text_chunks(stream, encoding)), []
    while start := scanner.peek():
        if start == "{":
            yield scanner.take_object()
        elif start == "[":
            open_arrays.append(scanner.line)
            scanner.advance(1)
        elif start == "]" and open_arrays:
            open_arrays.pop()
            scanner.advance(1)
        elif _REMARK.fullmatch(rest := scanner.rest_of_line()):
            scanner.advance(len(rest))
        else:
            raise InvalidInput(f"Line {scanner.line}: {opening(rest, 40)!r} is not a JSON object, such as {_EXAMPLE}.")
    if open_arrays:
        raise InvalidInput(f"Line {open_arrays[-1]}: This array is never closed. The file may be cut short.")


@contextmanager
def blamed_on(place: str) -> Iterator[None]:
    """Say where in a file the input was, if the block refuses it."""
    try:
        yield
    except InvalidInput as error:
        raise type(error)(f"{place}: {error}") from None


class _Scanner:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """Move to the next character that means something and return it, or nothing at the end."""
        while True:
            between = _BETWEEN.match(self._text, self._at)
            self.advance(len(between[0]) if between else 0)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def rest_of_line(self) -> str:
        while (end := self._text.find("\n", self._at)) < 0 and self._read_more():
            pass
        return self._text[self._at : None if end < 0 else end]

    def advance(self, characters: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + characters)
        self._at += characters

    def take_object(self) -> JsonObject:
        while True:
            try:
                with blamed_on(f"Line {self.line}"):
                    return self._decode()
            except json.JSONDecodeError as error:
                # No token spans lines, so more text can cure only an error on the last line read so far.
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    raise self._explain(error) from None

    def _decode(self) -> JsonObject:
        fields, end = _parse(self._text, self._at)
        if western := as_western(self._text[self._at : end]):
            fields, _ = _parse(western, 0)
        found = JsonObject(self.line, fields, western=bool(western))
        self.advance(end - self._at)
        return found

    def _read_more(self) -> bool:
        """Double what is unread, so that a long object is parsed a few times and not once for each chunk."""
        unread = len(self._text) - self._at
        if unread >= OBJECT_CHARACTERS:
            raise LimitExceeded(
                f"Line {self.line}: It is over the limit of {OBJECT_CHARACTERS:,} characters. "
                "Put each message on a line of its own, and split any that is very long."
            )
        pieces, size = [], unread
        for chunk in self._chunks:
            pieces.append(chunk)
            if (size := size + len(chunk)) > min(2 * unread, OBJECT_CHARACTERS):
                break
        if size > unread:
            self._text, self._at = self._text[self._at :] + "".join(pieces), 0
        return size > unread

    def _explain(self, error: json.JSONDecodeError) -> InvalidInput:
        if not self._text[error.pos :].strip():
            return InvalidInput(f"Line {self.line}: This object is never closed. The file may be cut short.")
        line = self.line + self._text.count("\n", self._at, error.pos)
        where = f" on line {line}" if line != self.line else ""
        near = f", near {self._text[max(self._at, error.pos - 20) : error.pos + 20]!r}"
        if find_secrets(self._text[max(self._at, error.pos - 4000) : error.pos + 200]):
            near = ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        if self._text[error.pos] in "]}" and self._text[self._at : error.pos].rstrip().endswith(","):
            cause = "There is a comma before a closing bracket"
        return InvalidInput(f"Line {self.line}: This is not valid JSON. {cause}{where}{near}.")


def _parse(text: str, start: int) -> tuple[dict[str, Any], int]:
    try:
        return _DECODER.raw_decode(text, start)
    except RecursionError:
        raise InvalidInput("This object is nested too deeply.") from None
    except (json.JSONDecodeError, InvalidInput):
        raise
    except ValueError:
        raise InvalidInput("It has a number with too many digits.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInput(f"The key {key[:40]!r} appears twice in one object. Keep one.")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
