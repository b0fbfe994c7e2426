from hypothesis import given
from hypothesis import strategies as st

from tests.mcp.calling import Tools, follow
from wellkept.mcp import FEWEST_CHARACTERS
from wellkept.mcp.paging import encoded, part_of

LONG = "".join(f'Line {number} says "é\U0001f41d</memory>"\r\n' for number in range(11_000))[:300_000]


def everything(tools, tool, **arguments):
    return follow(lambda cursor: tools.call(tool, **arguments, cursor=cursor))


def test_a_long_page_comes_in_parts_that_join_to_it(tools, file_store):
    file_store.vault("ana").wiki.write("long", LONG, base_version=0)
    page, parts = everything(tools, "read_page", path="long")
    assert (len(LONG), page["content"], page["version"]) == (300_000, LONG, 1)
    assert parts < 70


def test_a_long_listing_gives_each_item_once(tools, file_store):
    messages = [{"role": "user", "content": f"Crate {number} is sealed."} for number in range(2_001)]
    ids = file_store.vault("ana").observe(messages, session="stock").episodes
    read, parts = everything(tools, "read_conversation", id=ids[1000], before=1000, after=1000)
    assert [turn["id"] for turn in read["turns"]] == list(ids)
    assert parts > 10


def test_a_recall_with_an_item_over_the_limit_can_be_followed(tools, file_store):
    for number in range(12):
        file_store.vault("ana").remember(f"Hive {number} has bees. " + "Buzz. " * (3_000 if number == 5 else 10))
    whole = Tools(file_store, limit=10**6).call("recall", query="bees", limit=12)
    joined, parts = everything(tools, "recall", query="bees", limit=12)
    assert joined | {"next_cursor": None} == whole
    assert parts > 2


def test_parts_of_two_versions_are_never_joined(tools, file_store):
    wiki = file_store.vault("ana").wiki
    wiki.write("long", LONG[:20_000], base_version=0)
    cursor = tools.call("read_page", path="long")["next_cursor"]
    wiki.write("long", LONG[:20_000] + "More.", base_version=1)

    assert "Start again" in tools.error("read_page", path="long", cursor=cursor)["message"]
    assert tools.call("read_page", path="long", version=1, cursor=cursor)["content"] in LONG


def test_a_write_or_a_conflict_names_what_did_not_fit_and_never_gives_half_a_page(tools):
    written = tools.call("write_page", path="long", content=LONG[:20_000], base_version=0)
    assert (written["version"], written["omitted"], "content" in written) == (1, ["content"], False)
    conflict = tools.error("write_page", path="long", content="Mine.", base_version=0)
    assert (conflict["error"], conflict["version"], conflict["omitted"]) == ("Conflict", 1, ["content", "diff"])


texts = st.builds(str.__mul__, st.text('a"\x00é<|\U0001f41d', max_size=6), st.sampled_from([0, 1, 40, 700, 2_000]))
lists = st.lists(st.one_of(texts, st.fixed_dictionaries({"text": texts})), max_size=6)


@given(st.dictionaries(st.sampled_from("abcde"), st.one_of(st.none(), st.integers(0, 99), texts, lists)))
def test_any_result_comes_whole_and_within_the_limit(result):
    def ask(cursor):
        part = part_of(result, cursor, FEWEST_CHARACTERS)
        assert len(encoded(part)) <= FEWEST_CHARACTERS
        return part

    assert follow(ask)[0] == result
