import re

from hypothesis import given
from hypothesis import strategies as st

from wellkept.wiki.edits import both_sides, diff, is_conflicted, merged

TEXTS = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_either_side_of_a_conflict_can_be_had_back(file, page):
    both, block = both_sides(file, page), re.compile(r"<<<<<<< file\n(.*?)=======\n(.*?)>>>>>>> store\n", re.DOTALL)
    assert (block.sub(r"\1", both), block.sub(r"\2", both), is_conflicted(both)) == (file, page, file != page)


@given(TEXTS, TEXTS)
def test_a_merge_with_no_edit_or_the_same_edit_is_that_edit(base, edited):
    assert merged(base, edited, base) == merged(base, base, edited) == merged(base, edited, edited) == edited


@given(TEXTS, TEXTS)
def test_a_diff_turns_the_old_text_into_the_new(old, new):
    lines = old.splitlines(keepends=True)
    hunks = re.findall(r"@@ -(\d+),(\d+) .*\n((?:[ +-].*\n)*)", diff(old, new, "old", "new"))
    for first, count, body in reversed(hunks):
        start = int(first) - (count != "0")
        lines[start : start + int(count)] = [line[1:] for line in body.splitlines(keepends=True) if line[0] != "-"]
    assert "".join(lines) == new


def test_two_lines_added_at_one_place_do_not_merge():
    assert merged("a\n", "a\nb\n", "a\nc\n") is None
