from datetime import UTC, datetime

import pytest

import wellkept
from tests.talk import say, texts

pytestmark = pytest.mark.large_too


def statuses(facts):
    return [(fact.text, fact.status) for fact in facts]


@pytest.fixture
def dispute(vault):
    say(vault, "The warranty period is 12 months.", name="Bram", at="2026-02-01")
    say(vault, "The warranty period is 24 months.", name="Cleo", at="2026-03-01")
    return list(vault.facts())


def test_remember_keeps_a_fact_as_written(vault):
    details = {"kind": "constraint", "key": "calls", "pinned": True, "metadata": {"crm": 7}}
    fact = vault.remember("  no calls, thanks?  ", by="crm", source="ticket 12", at="2026-01-05", **details)
    assert (fact.text, fact.status, fact.version) == ("  no calls, thanks?  ", "current", 1)
    assert {name: getattr(fact, name) for name in details} == details
    assert (fact.sources[0].speaker, fact.sources[0].reference) == ("crm", "ticket 12")
    assert list(vault.facts(kind="constraint")) == [fact]
    assert list(vault.facts(kind="task")) == []


def test_a_key_replaces_by_date_whatever_the_words_and_whoever_the_author(vault):
    vault.remember("Gold tier", key="plan", at="2026-05-01", by="billing")
    late = vault.remember("On the free trial", key="plan", at="2026-01-01", by="signup")
    assert statuses(vault.history(late.id)) == [("On the free trial", "superseded"), ("Gold tier", "current")]


def test_facts_with_different_keys_or_metadata_never_swallow_each_other(vault):
    vault.remember("The limit is 5", key="a")
    vault.remember("The limit is now 6", key="b")
    vault.remember("Ana keeps bees", metadata={"form": 1})
    vault.remember("Ana keeps bees", metadata={"form": 2})
    assert [fact.status for fact in vault.facts(include_past=True)] == ["current"] * 4


def test_stated_validity_decides_when_a_fact_stands(vault):
    vault.remember("Rent is 900", key="rent", at="2026-01-01")
    vault.remember("Rent is 950", key="rent", at="2026-02-01", valid_from="2026-06-01")
    vault.remember("Rent is 990", key="rent", at="2026-07-01", valid_from="2999-01-01")
    assert texts(vault.facts(as_of="2026-05-31")) == ["Rent is 900"]
    assert texts(vault.facts(as_of="2026-06-01")) == texts(vault.facts()) == ["Rent is 950"]
    assert '(from 2999-01-01): "Rent is 990"' in vault.recall("rent").text
    with pytest.raises(wellkept.InvalidInput, match="valid_to"):
        vault.remember("Rent is free", valid_from="2026-02-01", valid_to="2026-01-01")


def test_an_older_state_that_is_told_later_does_not_replace_a_newer_one(vault):
    vault.remember("Works at Norvik", key="employer", valid_from="2024-01-01")
    older = vault.remember("Works at Tollan", key="employer", valid_from="2019-01-01")
    assert statuses(vault.history(older.id)) == [("Works at Tollan", "superseded"), ("Works at Norvik", "current")]


def test_a_planned_event_stands_from_when_it_was_told(vault):
    vault.remember("Dentist appointment", kind="event", at="2026-01-01", valid_from="2026-03-01")
    assert texts(vault.facts(as_of="2026-01-02")) == texts(vault.facts()) == ["Dentist appointment"]


def test_a_correction_with_a_date_is_a_change_and_without_one_rewrites_the_past(vault):
    first = vault.remember("Rent is 900", at="2026-01-01", pinned=True, metadata={"flat": 3})
    second = vault.correct(first.id, "Rent is 950", at="2026-06-01", source="new lease")
    fixed = vault.correct(first.id, "Rent is 890")

    assert (second.pinned, second.metadata, second.sources[0].reference) == (True, {"flat": 3}, "new lease")
    assert (fixed.status, fixed.valid_to) == ("superseded", datetime(2026, 6, 1, tzinfo=UTC))
    assert texts(vault.facts(as_of="2026-03-01")) == texts(vault.recall("rent", as_of="2026-03-01")) == ["Rent is 890"]
    assert texts(vault.facts(as_of="2026-03-01", known_at=second.recorded_at)) == ["Rent is 900"]
    assert statuses(vault.history(second.id)) == [
        ("Rent is 900", "retracted"),
        ("Rent is 890", "superseded"),
        ("Rent is 950", "current"),
    ]


def test_a_corrected_passage_is_marked_and_leads_to_the_correction(vault):
    say(vault, "Thanks so much, that really helps! I live in Ghent.")
    (wrong,) = vault.facts()
    vault.correct(wrong.id, "I live in Genk.")
    recall = vault.recall("thanks, Ghent")
    assert "I live in Genk." in recall.text
    assert all("retracted" in line for line in recall.text.splitlines() if "Ghent" in line)


def test_a_correction_that_makes_no_sense_is_refused(vault):
    first = vault.remember("Rent is 900", at="2026-01-01")
    with pytest.raises(wellkept.InvalidInput, match="always wrong"):
        vault.correct(first.id, "Rent is 800", at="2025-01-01")
    second = vault.correct(first.id, "Rent is 950", at="2026-06-01")
    with pytest.raises(wellkept.Conflict, match=second.id):
        vault.correct(first.id, "Rent is 999", at="2026-07-01")
    with pytest.raises(wellkept.NotFound, match="is an episode"):
        vault.correct(first.sources[0].episode, "Rent is 999")


def test_a_retracted_fact_leaves_recall_and_brings_nothing_back(vault):
    vault.remember("Rent is 900", key="rent")
    newer = vault.remember("Rent is 950", key="rent")
    assert vault.retract(newer.id).status == "retracted"
    assert list(vault.facts()) == []
    assert "950" not in vault.recall("rent").text
    assert vault.undo(newer.id) == newer


@pytest.mark.parametrize("named", ["older", "newer"])
@pytest.mark.parametrize("at", [None, "2026-06-01"])
def test_a_change_can_be_undone_by_either_id(vault, named, at):
    paper = vault.remember("Casimir wants paper invoices", at="2026-01-01")
    email = vault.correct(paper.id, "Casimir wants invoices by email", at=at)
    assert texts(vault.facts()) == [email.text]
    assert texts(vault.history(email.id)) == [paper.text, email.text]

    assert vault.undo(paper.id if named == "older" else email.id) == paper
    assert statuses(vault.history(paper.id)) == [(paper.text, "current"), (email.text, "retracted")]
    with pytest.raises(wellkept.Conflict, match="nothing to undo"):
        vault.undo(paper.id)


def test_a_wrong_replacement_can_be_undone_so_that_both_stand(vault):
    say(vault, "I live in Ghent.", at="2026-01-01")
    say(vault, "I live in Lille now.", at="2026-02-01")
    (lille,) = vault.facts()
    vault.undo(lille.id, keep_both=True)
    assert statuses(vault.facts()) == [("I live in Ghent.", "current"), ("I live in Lille now.", "current")]


def test_changes_are_undone_latest_first(vault):
    first, second, third = (vault.remember(f"Rent is {rent}", key="rent") for rent in (900, 950, 990))
    with pytest.raises(wellkept.Conflict, match=third.id):
        vault.undo(first.id)
    assert [vault.undo(third.id).id, vault.undo(second.id).id] == [second.id, first.id]
    assert vault.remember("Rent is 800", key="rent").version == 4
    assert texts(vault.facts()) == ["Rent is 800"]


def test_two_authors_who_disagree_are_both_shown(vault, dispute):
    first, second = dispute
    assert (first.status, first.disputed_by, second.disputed_by) == ("disputed", (second.id,), (first.id,))
    assert statuses(vault.facts(as_of="2026-02-15")) == [(first.text, "current")]
    recall = vault.recall("warranty 12 months", limit=1)
    assert 'disputed by Cleo, who said "The warranty period is 24 months."' in recall.text


def test_a_dispute_can_be_settled_and_reopened(vault, dispute):
    first, second = dispute
    assert vault.settle(first.id).status == "current"
    assert texts(vault.facts()) == [first.text]
    with pytest.raises(wellkept.Conflict, match="not disputed"):
        vault.settle(first.id)
    vault.undo(second.id)
    assert [fact.status for fact in vault.facts()] == ["disputed"] * 2
    vault.settle(first.id, keep_both=True)
    assert [fact.status for fact in vault.facts()] == ["current"] * 2


def test_an_announced_change_ends_a_dispute(vault, dispute):
    say(vault, "The warranty period has changed to 36 months.", name="Dov", at="2026-04-01")
    assert [fact.status for fact in vault.history(dispute[0].id)] == ["superseded", "superseded", "current"]


def test_a_person_has_the_last_word_about_themselves(vault):
    vault.remember("Ana lives in Ghent", by="crm", at="2026-01-01")
    say(vault, "I live in Lille.", name="Ana", at="2026-02-01")
    assert statuses(vault.facts()) == [("I live in Lille.", "current")]


def test_what_an_assistant_saves_can_only_dispute_a_persons_word(vault):
    vault.remember("Rent is 900", key="rent")
    vault.remember("Rent is 100", key="rent", by="assistant")
    assert [fact.status for fact in vault.facts()] == ["disputed", "disputed"]
    with pytest.raises(wellkept.Conflict, match="authority"):
        vault.correct(next(vault.facts()).id, "Rent is 1", by="Assistant")
    vault.remember("Rent is 950", key="rent")
    assert statuses(vault.facts()) == [("Rent is 950", "current")]


@pytest.mark.parametrize(
    "pair", [("The price is $50", "The price is €50"), ("Balance is -500", "Balance is 500"), ("Code ab", "Code AB")]
)
def test_a_sign_a_currency_or_a_capital_is_never_merged_away(vault, pair):
    assert tuple(vault.remember(text).text for text in pair) == pair


def test_a_sign_in_a_conversation_is_never_merged_away(vault):
    say(vault, "My balance is -500 EUR.")
    say(vault, "My balance is 500 EUR.")
    assert "My balance is 500 EUR." in texts(vault.facts())


@pytest.mark.parametrize("how", ["remember", "correct"])
def test_a_change_before_a_scheduled_one_takes_its_place_between_them(vault, how):
    first = vault.remember("Rent is 900", key="rent", at="2026-01-01")
    vault.remember("Rent is 1200", key="rent", at="2026-02-01", valid_from="2999-01-01")
    if how == "remember":
        vault.remember("Rent is 950", key="rent", at="2026-03-01")
    else:
        vault.correct(first.id, "Rent is 950", at="2026-03-01")
    standing = [texts(vault.facts(as_of=day)) for day in ("2026-02-15", None, "2999-01-02")]
    assert standing == [["Rent is 900"], ["Rent is 950"], ["Rent is 1200"]]
    assert texts(vault.history(first.id)) == ["Rent is 900", "Rent is 950", "Rent is 1200"]


def test_a_correction_dated_ahead_waits_for_its_day(vault):
    vault.correct(vault.remember("Rent is 900").id, "Rent is 950", at="2999-01-01")
    assert [texts(vault.facts(as_of=day)) for day in (None, "2999-01-02")] == [["Rent is 900"], ["Rent is 950"]]


def test_a_spell_in_the_past_leaves_the_present_alone(vault):
    vault.remember("Ana lives in Porto", key="home", at="2026-01-01")
    oslo = vault.remember("Ana lives in Oslo", key="home", valid_from="2019-01-01", valid_to="2020-01-01")
    assert statuses(vault.history(oslo.id)) == [("Ana lives in Oslo", "expired"), ("Ana lives in Porto", "current")]


@pytest.mark.parametrize("how", ["retract", "correct"])
def test_undoing_an_amendment_of_a_past_version_leaves_it_in_the_past(vault, how):
    basic = vault.remember("Plan is basic", key="plan", at="2026-01-01")
    vault.remember("Plan is gold", key="plan", at="2026-02-01")
    amended = vault.retract(basic.id) if how == "retract" else vault.correct(basic.id, "Plan is free")
    assert vault.undo(amended.id).status == "superseded"
    assert [texts(vault.facts(as_of=day)) for day in ("2026-01-15", None)] == [["Plan is basic"], ["Plan is gold"]]


def test_a_version_that_returns_beside_another_disputes_it(vault):
    vault.remember("Plan is basic", key="plan")
    gold = vault.remember("Plan is gold", key="plan")
    vault.undo(gold.id)
    vault.undo(gold.id)
    assert [fact.status for fact in vault.facts()] == ["disputed", "disputed"]


def test_a_fact_saved_again_after_its_retraction_stands_whatever_its_date(vault):
    vault.retract(vault.remember("Ana likes tea", at="2026-01-01").id)
    assert vault.remember("Ana likes tea", at="2026-02-01").status == "current"


def test_a_keyed_fact_is_unpinned_by_saving_it_again(vault):
    vault.remember("Never ring after nine", key="calls", pinned=True)
    assert not vault.remember("Never ring after nine", key="calls").pinned
    assert vault.recall("quantum chromodynamics").text == ""


@pytest.mark.parametrize("filters", [{"as_of": "2026-04-01"}, {"session": "s"}, {"origin": "o"}])
def test_a_correction_is_found_wherever_the_mistake_was(vault, filters):
    say(vault, "I am allergic to sesame.", at="2026-03-01", session="s", origin="o")
    vault.correct(next(vault.facts()).id, "Ana cannot eat peanuts")
    assert texts(vault.recall("peanuts", **filters)) == ["Ana cannot eat peanuts"]


@pytest.mark.parametrize("how", ["retract", "correct"])
def test_a_late_arrival_between_two_sayings_does_not_bring_back_what_was_put_right(vault, how):
    for at in ("2026-03-01", "2026-06-01"):
        fact = vault.remember("Budget is 50", key="budget", at=at)
    vault.retract(fact.id) if how == "retract" else vault.correct(fact.id, "Budget is 55")
    vault.remember("Budget is 200", key="budget", at="2026-04-01")
    assert texts(vault.facts()) == ([] if how == "retract" else ["Budget is 55"])
    assert texts(vault.facts(as_of="2026-03-15")) == []


def test_a_change_learned_after_an_undo_still_has_the_last_word(vault):
    vault.remember("Budget is 50", key="budget", at="2026-03-01")
    vault.undo(vault.remember("Budget is 200", key="budget", at="2026-06-01").id)
    vault.remember("Budget is 300", key="budget", at="2026-08-01")
    assert statuses(vault.facts()) == [("Budget is 300", "current")]
    assert texts(vault.facts(as_of="2026-07-01")) == ["Budget is 50"]


def test_a_fact_cannot_have_changed_before_it_was_said_again(vault):
    for at in ("2026-03-01", "2026-05-01"):
        fact = vault.remember("I keep bees", at=at)
    with pytest.raises(wellkept.InvalidInput, match="2026-05-01"):
        vault.correct(fact.id, "I keep wasps", at="2026-04-01")


def test_a_corrected_date_stays_in_the_year_of_the_mistake(vault):
    fact = vault.remember("My flight is on 3 May", at="2021-03-01")
    assert vault.correct(fact.id, "My flight is on 12 May").valid_from == datetime(2021, 5, 12, tzinfo=UTC)


def test_amendments_outlive_the_loss_of_the_claims_that_they_name(store, vault):
    say(vault, "I keep bees.", at="2026-03-01")
    say(vault, "My budget is $50K.", at="2026-03-01")
    bees, budget = vault.facts()
    vault.remember("I keep bees.", at="2026-04-01")
    vault.remember("My budget is now $200K.", at="2026-06-01")
    vault.retract(bees.id)
    vault.correct(budget.id, "My budget is $55K.")

    rolled_back = store.vault("copy")
    rolled_back.import_records(record for record in vault.export() if record.get("id") not in (bees.id, budget.id))
    assert statuses(rolled_back.facts()) == [
        ("My budget is now $200K.", "disputed"),
        ("My budget is $55K.", "disputed"),
    ]
