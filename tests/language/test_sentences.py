import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellkept.language.sentences import PART_CHARACTERS, parts, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["I moved.", "Did you know?", "Wow!"],
        ["Dr. Okafor paid $4.50 at x.example today."],
        ['She said "no."', "Then she left..."],
        ["我住在成都。", "你呢？"],
        ["1. Run the tests."],
    ],
)
def test_a_sentence_ends_only_at_its_own_stop(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_a_line_break_ends_a_sentence_and_blank_lines_give_none():
    assert sentences(" one \n\n two") == [(1, 4), (8, 11)]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["word ", "End. ", "\n", "x" * 300, "。"]), max_size=30).map("".join))
def test_parts_are_short_and_together_hold_every_word(text):
    spans = parts(text)
    covered = {offset for start, end in spans for offset in range(start, end)}
    assert all(end - start <= PART_CHARACTERS for start, end in spans)
    assert all(offset in covered for offset, character in enumerate(text) if not character.isspace())
