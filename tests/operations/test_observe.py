from datetime import UTC, date, datetime

import pytest

import wellkept
from tests.talk import say, texts
from wellkept import limits


def user(content, **more):
    return {"role": "user", "content": content, **more}


def nested(depth):
    value = {}
    for _ in range(depth - 1):
        value = {"deeper": value}
    return value


def test_an_item_cites_the_message_that_it_came_from(vault):
    message = user("Hm, is the ferry to Vlieland running?", id=17, name="Ana", metadata={"channel": "sms"})
    observed = vault.observe([message], session="mon", at="2026-03-02T09:00Z", origin="app")

    (item,) = vault.recall("ferry").items
    at = datetime(2026, 3, 2, 9, tzinfo=UTC)
    assert (item.id, item.type, item.vault, item.metadata) == (
        observed.episodes[0],
        "episode",
        "ana",
        {"channel": "sms"},
    )
    assert item.sources == (wellkept.Source(item.id, "17", "mon", "app", "Ana", at, message["content"], None),)
    assert vault.why(item.id) == list(item.sources)


def test_the_result_accounts_for_everything_that_was_not_stored(vault):
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    observed = vault.observe(
        [
            {"role": "system", "content": "You are a cheerful travel agent."},
            user([{"type": "text", "text": "Which ferry is this?"}, picture, "The red one."]),
            {"role": "assistant", "content": None, "tool_calls": []},
        ]
    )
    assert observed.stored == 1
    assert [skipped.position for skipped in observed.skipped] == [0, 1, 2]
    assert "image_url" in observed.skipped[1].reason
    assert texts(vault.recall("ferry travel agent", kinds=["episode"])) == ["Which ferry is this?\nThe red one."]


def test_an_id_is_stored_once_within_its_session(store, vault):
    assert vault.observe([user("ok", id="1"), user("ok", id="1")], session="a").repeated == 1
    assert say(vault, "ok", id="1", session="a").stored == 0
    assert say(vault, "Something else", id="1", session="b").stored == 1
    assert store.vaults()[0].episodes == 2


def test_an_id_with_other_content_is_a_conflict_and_stores_nothing_of_its_batch(store, vault):
    say(vault, "ok", id="1", session="a")
    with pytest.raises(wellkept.Conflict, match="'1'"):
        vault.observe([user("I keep bees.", id="2"), user("not ok", id="1")], session="a")
    assert [(info.episodes, info.claims) for info in store.vaults()] == [(1, 0)]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("2026-03-02", "2026-03-02T00:00:00+00:00"),
        ("2026-03-02 09:30", "2026-03-02T09:30:00+00:00"),
        ("2026-03-02T09:30:00.000001-07:00", "2026-03-02T09:30:00.000001-07:00"),
        (date(1969, 7, 20), "1969-07-20T00:00:00+00:00"),
        (datetime(1970, 1, 1, tzinfo=UTC), "1970-01-01T00:00:00+00:00"),
    ],
)
def test_times_come_back_as_they_were_meant(vault, given, meant):
    assert vault.remember("Ana keeps bees", at=given).sources[0].at.isoformat() == meant


@pytest.mark.parametrize(
    ("messages", "options", "cause"),
    [
        ("hello", {}, "list of messages"),
        (user("hello"), {}, "list of messages"),
        (["hello"], {}, r"messages\[0\]"),
        ([user("fine"), {"role": "user"}], {}, r"messages\[1\].content"),
        ([{"role": "wizard", "content": "hi"}], {}, r"messages\[0\].role"),
        ([user(5)], {}, "text or a list of parts"),
        ([user("half \ud83d")], {}, "surrogate"),
        ([user("hi", at="03/02/2026")], {}, "ISO 8601"),
        ([user("hi")], {"at": 1772442000}, "not int"),
        ([user("hi")], {"session": ""}, "session"),
        ([user("hi", metadata={"when": date(2026, 1, 1)})], {}, "JSON"),
        ([user("hi", metadata={"ratio": float("nan")})], {}, "JSON"),
        ([user("hi", metadata={1: "one"})], {}, "keys"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(file_store, messages, options, cause):
    with pytest.raises(wellkept.InvalidInput, match=cause):
        file_store.vault("ana").observe(messages, **options)
    assert file_store.vaults() == []


def endless():
    while True:
        yield user("again")


def cyclic():
    value = {}
    value["left"] = value["right"] = value
    return value


PAST_A_LIMIT = {
    "message": lambda vault: vault.observe([user("fine"), user("x" * (limits.MESSAGE_CHARACTERS + 1))]),
    "batch": lambda vault: vault.observe([user("x")] * (limits.BATCH_MESSAGES + 1)),
    "endless batch": lambda vault: vault.observe(endless()),
    "batch size": lambda vault: vault.observe([user("x" * limits.MESSAGE_CHARACTERS)] * 11),
    "fact": lambda vault: vault.remember("x" * (limits.FACT_CHARACTERS + 1)),
    "query": lambda vault: vault.recall("x" * (limits.QUERY_CHARACTERS + 1)),
    "items": lambda vault: vault.recall("x", limit=limits.RECALL_ITEMS + 1),
    "name": lambda vault: say(vault, "hi", session="x" * (limits.NAME_CHARACTERS + 1)),
    "depth": lambda vault: vault.remember("x", metadata=nested(limits.METADATA_DEPTH + 1)),
    "cycle": lambda vault: vault.remember("x", metadata=cyclic()),
    "metadata size": lambda vault: vault.remember("x", metadata={"x": "x" * limits.METADATA_BYTES}),
}


@pytest.mark.parametrize("call", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_with_the_limit_and_nothing_is_written(file_store, call):
    with pytest.raises(wellkept.LimitExceeded, match=r"over the limit of [\d,]+") as raised:
        call(file_store.vault("ana"))
    assert len(str(raised.value)) < 200
    assert file_store.vaults() == []


def test_input_at_the_limits_is_kept_whole(vault):
    text = ("The tide came in and went out again. " * 30_000)[: limits.MESSAGE_CHARACTERS - 20] + " Quillfeather won it"
    say(vault, text, role="assistant", metadata=nested(limits.METADATA_DEPTH), session="s" * limits.NAME_CHARACTERS)
    (item,) = vault.recall("quillfeather " * (limits.QUERY_CHARACTERS // 13)).items
    assert (item.text, item.metadata) == (text, nested(limits.METADATA_DEPTH))
    assert item.sources[0].quote.endswith("Quillfeather won it")


def test_a_full_batch_is_stored_once(vault):
    batch = [user(f"ok {number}", id=number) for number in range(limits.BATCH_MESSAGES)]
    assert vault.observe(batch).stored == vault.observe(batch).repeated == limits.BATCH_MESSAGES
    assert texts(vault.recall("9999"))[0] == "ok 9999"
