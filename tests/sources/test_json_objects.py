import gzip
import io
import json
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellkept import InvalidInput, LimitExceeded
from wellkept.sources import decoding
from wellkept.sources.json_objects import OBJECT_CHARACTERS, json_objects

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.lists(st.dictionaries(st.text(max_size=6), VALUES, max_size=4), min_size=1, max_size=5)
LAYOUTS = [
    lambda objects, dump: "\n".join(map(dump, objects)),
    lambda objects, dump: "\n\n" + " \n\n".join(map(dump, objects)) + "\n\n",
    lambda objects, dump: "\n".join(dump(one, indent=2) for one in objects),
    lambda objects, dump: dump(objects),
    lambda objects, dump: dump(objects, indent=4),
    lambda objects, dump: "```jsonl\n// exported today\n" + ",\n".join(map(dump, objects)) + "\n```",
]


def read(data, encoding=None):
    return [found.fields for found in json_objects(io.BytesIO(data), encoding)]


@given(
    objects=OBJECTS,
    layout=st.sampled_from(LAYOUTS),
    escaped=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    mark=st.sampled_from(["", "\ufeff"]),
    encoding=st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
    chunk=st.integers(4, 64),
)
def test_objects_read_the_same_however_they_are_saved(objects, layout, escaped, newline, mark, encoding, chunk):
    text = layout(objects, lambda value, **style: json.dumps(value, ensure_ascii=escaped, **style))
    with mock.patch.object(decoding, "_CHUNK_BYTES", chunk):
        assert read((mark + text.replace("\n", newline)).encode(encoding)) == objects


@given(OBJECTS, st.lists(st.integers(0, 3), min_size=5, max_size=5), st.integers(4, 64))
def test_each_object_knows_its_line(objects, gaps, chunk):
    rows = [row for one, gap in zip(objects, gaps, strict=False) for row in [""] * gap + [json.dumps(one)]]
    with mock.patch.object(decoding, "_CHUNK_BYTES", chunk):
        found = list(json_objects(io.BytesIO("\r\n".join(rows).encode())))
    assert [one.line for one in found] == [number for number, row in enumerate(rows, 1) if row]


@given(OBJECTS, st.data())
def test_an_array_that_was_cut_short_is_never_taken_for_whole(objects, data):
    whole = json.dumps(objects, indent=1).encode()
    with pytest.raises(InvalidInput):
        read(whole[: data.draw(st.integers(1, len(whole) - 1))])


@given(OBJECTS, st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_is_read_or_refused_without_a_crash(objects, at, damage):
    whole = "\n".join(json.dumps(one, ensure_ascii=False) for one in objects).encode()
    with suppress(InvalidInput):
        assert all(isinstance(fields, dict) for fields in read(whole[:at] + damage + whole[at + 1 :]))


def test_a_line_in_windows_1252_is_read_and_marked_even_among_utf8():
    line = '{"text": "“Café” für €5, Grüße"}\n'
    found = list(json_objects(io.BytesIO(line.encode() + line.encode("cp1252"))))
    assert [(one.fields, one.western) for one in found] == [(json.loads(line), False), (json.loads(line), True)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{}\n{"a": 1\n{}\n', "Line 2: This is not valid JSON.* on line 3"),
        (b'{}\n{"a": 1,}', "Line 2: .*comma before a closing bracket"),
        (b'{}\n{"a": 1', "Line 2: This object is never closed"),
        (b'{}\n{"a": 1, "a": 2}', "Line 2: The key 'a' appears twice"),
        (b"role,content\nuser,hi", "Line 1: 'role,content' is not a JSON object"),
        ('{}\n{"a": "Привет"}'.encode("cp1251"), "Line 2: .*--encoding"),
        ('{}\n{"a": "東京"}'.encode().replace(b"\xac", b""), "Line 2: .*--encoding"),
        ("{}\n{}".encode("utf-16")[:-1], "Line 2: It is not valid utf-16"),
        (gzip.compress(b"{}", mtime=0), "compressed"),
        pytest.param(b'{"a": ' + b"[" * 200_000, "Line 1: .*nested too deeply", id="deep"),
        pytest.param(b'{"a": ' + b"9" * 5_000 + b"}", "Line 1: .*too many digits", id="digits"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(data, message):
    with pytest.raises(InvalidInput, match=message):
        read(data)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InvalidInput, match="not an encoding"):
        read(b"{}", encoding)


def test_an_endless_line_is_refused_without_being_read():
    class Endless:
        given = 0

        def read(self, size):
            start = b"" if self.given else b'{}\n{"content": "'
            self.given += size
            return start.ljust(size, b"x")

    stream = Endless()
    with pytest.raises(LimitExceeded, match="Line 2"):
        list(json_objects(stream))
    assert stream.given < 1.1 * OBJECT_CHARACTERS
