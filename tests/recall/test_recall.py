import pytest

import wellkept
from tests.talk import say, texts

pytestmark = pytest.mark.large_too

UNRELATED = [
    "The boiler was serviced in spring",
    "Ruaridh drives a green van",
    "The library closes at six",
    "Tomatoes need watering daily",
    "The choir rehearses on Tuesdays",
    "Invoices are paid within thirty days",
    "The printer is on the second floor",
    "Grandmother knits scarves",
    "The lease runs for two years",
    "Bicycles go in the shed",
    "The cat sleeps on the radiator",
    "Backups run every night",
    "The museum is free for students",
    "Olga plays the cello",
    "The fence needs painting",
    "Recycling is collected on Fridays",
    "The river floods in November",
    "Passports are in the top drawer",
    "The lift is out of order",
    "Pancakes need two eggs",
]


@pytest.fixture
def notes(file_store):
    vault = file_store.vault("ana")
    for text in UNRELATED:
        vault.remember(text)
    return vault


@pytest.mark.parametrize("name", ["7c1e-44b0-9a2f", "o'neill+shop@example.test", "team:ops"])
def test_punctuation_is_just_text(store, name):
    vault, fact = store.vault(name), "Build fails with ERR-5521 in the C++ parser"
    for text in ("Deploy fails with ERR-5522 in the C loader", fact, "The C# parser is fine"):
        vault.remember(text)
    assert texts(vault.recall("ERR-5521"))[0] == texts(vault.recall("C++ parser"))[0] == fact
    assert fact in texts(vault.recall("what's \"failing"))
    assert fact in texts(vault.recall("NOT (build"))
    assert texts(vault.recall("*")) == []


def test_scores_point_the_right_way(vault):
    allergy, van = vault.remember("Ruaridh is allergic to sesame"), vault.remember("Ruaridh drives a green van")
    scores = {van.id: 0} | {item.id: item.score for item in vault.recall("sesame allergy").items}
    assert 1 >= scores[allergy.id] > scores[van.id] >= 0
    halfway = (scores[allergy.id] + scores[van.id]) / 2
    assert texts(vault.recall("sesame allergy", min_score=halfway)) == [allergy.text]


def test_search_works_without_spaces_or_exact_forms(notes):
    chengdu, tea, street = "我下周去成都出差", "毎朝ほうじ茶を飲みます", "Zoë wohnt in der Gartenstraße"
    for text in (chengdu, tea, street):
        notes.remember(text)
    expected = {"成都": chengdu, "成都出差": chengdu, "ほうじ茶": tea, "GARTENSTRASSE": street, "Zoe\u0308": street}
    assert {query: texts(notes.recall(query))[0] for query in expected} == expected


def test_an_unrelated_query_returns_only_what_is_pinned(notes):
    assert (notes.recall("quantum chromodynamics").items, notes.recall("quantum chromodynamics").text) == ((), "")
    notes.remember("Never ring after nine", pinned=True)
    assert texts(notes.recall("quantum chromodynamics")) == ["Never ring after nine"]
    assert "Never ring after nine" in notes.recall("cello", limit=1).text


def test_a_time_named_in_the_query_picks_between_like_messages(vault):
    for month, place in [("01", "Ghent"), ("03", "Lille"), ("06", "Trier")]:
        say(vault, f"We had a team dinner in {place}.", at=f"2026-{month}-10", session=month)
    assert "Lille" in texts(vault.recall("Where was the team dinner in March?", now="2026-06-17"))[0]
    assert "Trier" in texts(vault.recall("Where was the team dinner last week?", now="2026-06-17"))[0]
    assert len(vault.recall("team dinner", now="2020-01-01").items) == 3


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "ABC"),
        ({"since": "2026-02-10"}, "BC"),
        ({"until": "2026-02-10"}, "AB"),
        ({"until": "2026-02-10T11:00"}, "A"),
        ({"as_of": "2026-02-10"}, "AB"),
        ({"session": "one"}, "AB"),
        ({"origin": "mail"}, "C"),
        ({"where": {"tags": ["B"]}}, "B"),
        ({"where": {"absent": None}}, ""),
        ({"known_at": "2020-01-01"}, ""),
    ],
)
def test_filters_bound_both_the_items_and_the_text(vault, filters, expected):
    for month, letter, session, origin in [(1, "A", "one", "chat"), (2, "B", "one", "chat"), (3, "C", "two", "mail")]:
        said = {"at": f"2026-0{month}-10T12:00", "session": session, "origin": origin, "metadata": {"tags": [letter]}}
        say(vault, f"Is ferry F-{letter} running?", **said)
    recall = vault.recall("ferry", **filters)
    assert sorted(item.metadata["tags"][0] for item in recall.items) == list(expected)
    assert [letter for letter in "ABC" if f"F-{letter}" in recall.text] == list(expected)


def test_a_filter_finds_its_one_match_behind_a_thousand_better_ones(vault):
    vault.observe([{"role": "user", "content": f"Is the parcel late? ({n})"} for n in range(1000)], session="crowd")
    say(vault, "Would a courier leave a parcel at the wrong depot on a rainy day?", session="own")
    assert len(vault.recall("parcel late", session="own").items) == 1


def test_kinds_choose_among_facts(vault):
    vault.remember("Book the ferry", kind="task")
    vault.remember("Ana loves the night ferry", kind="preference")
    say(vault, "Is the ferry running?")
    assert texts(vault.recall("ferry", kinds=["task"])) == ["Book the ferry"]
    assert "running" not in vault.recall("ferry", kinds=["task", "preference"]).text
    assert texts(vault.recall("running ferry", kinds="episode"))[0] == "Is the ferry running?"


def test_changing_what_was_returned_does_not_change_the_vault(vault):
    vault.remember("Ana keeps bees", metadata={"hives": [1]}).metadata["hives"].append(2)
    vault.recall("bees").items[0].metadata["hives"].append(3)
    assert vault.recall("bees").items[0].metadata == {"hives": [1]}


@pytest.mark.parametrize(
    "options",
    [
        {"query": " "},
        {"budget": -1},
        {"limit": 0},
        {"min_score": 2},
        {"min_score": float("nan")},
        {"kinds": ["rumour"]},
        {"as_of": "yesterday"},
        {"until": "2026-01-01", "since": "2026-02-01"},
    ],
)
def test_a_bad_argument_is_an_error_not_an_empty_answer(notes, options):
    with pytest.raises(wellkept.InvalidInput, match=next(iter(options))):
        notes.recall(**{"query": "cello", **options})


def test_what_the_model_can_see_already_is_left_out_but_an_earlier_saying_of_it_is_not(vault):
    question = "When does the ferry leave?"
    for session in ("yesterday", "today"):
        say(vault, question, session=session)
    vault.remember(question)

    recall = vault.recall(question, visible=[question])
    assert sorted(item.sources[0].session or "note" for item in recall.items) == ["note", "yesterday"]
    assert recall.text.count(question) == 2


def test_a_visible_message_that_no_longer_holds_is_still_news(vault):
    say(vault, "I live in Lisbon.")
    assert vault.recall("where do I live?", visible=["I live in Lisbon."], profile=True).text == ""
    (fact,) = vault.facts()
    vault.correct(fact.id, "I live in Porto.")
    assert texts(vault.recall("Lisbon", visible=["I live in Lisbon."])) == ["I live in Porto."]


def test_nothing_that_a_filter_rules_out_is_quoted_or_cited(vault):
    say(vault, "I keep bees.", metadata={"project": "b", "private": True})
    say(vault, "I keep bees.", metadata={"project": "a"})
    say(vault, "My budget is $50K.", metadata={"project": "a"})
    say(vault, "My budget is now $200K.", metadata={"project": "b"})

    (bees,) = vault.recall("bees", where={"project": "a"}).items
    assert (bees.metadata, len(bees.sources)) == ({"project": "a"}, 1)
    budget = vault.recall("budget", where={"project": "a"}).text
    assert "outdated" in budget
    assert "200K" not in budget
    assert vault.recall("bees", where={"private": 1}).items == ()
