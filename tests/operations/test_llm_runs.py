"""Dry runs, re-extraction and rollback."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import wellkept
from tests.stand_in import StandIn, claim, facts
from tests.talk import say, texts

OLD, NEW = "My budget is $50K", "My budget is now $200K"
SAID = "Presupuesto: budget $200K"


def without_ids(vault):
    return [(fact.text, fact.status) for fact in vault.facts(include_past=True)]


@pytest.fixture
def told(url):
    """A vault in which the built-in extractor has missed a change."""
    with wellkept.open(url) as store:
        store.vault("ana").remember(OLD, kind="fact", at="2026-03-02")
    with StandIn(facts()).open(url) as store:
        say(store.vault("ana"), "Hello", session="mon", at="2026-06-01")
        say(store.vault("ana"), SAID, session="fri", at="2026-06-05")
        store.vault("ana").rollback("live")
    return url


def test_a_dry_run_shows_the_claims_and_stores_only_its_spending(told):
    reply = facts(claim(NEW, SAID), claim(NEW, SAID), "I am a pilot", "I am")[:-9]
    with StandIn(reply).open(told) as store:
        vault = store.vault("ana")
        before, preview = list(vault.export()), vault.preview_extraction(session="fri")
        assert [(it.text, it.outcome) for it in preview.nominations] == [
            (NEW, "new"),
            (NEW, "known"),
            ("I am a pilot", "quote_not_found"),
        ]
        assert not preview.complete
        assert (list(vault.export()), vault.runs(), store.jobs().usage.calls) == (before, [], 1)


@pytest.mark.parametrize(("options", "problem"), [({}, "unusable"), ({"total_calls": 0}, "capped")])
def test_a_dry_run_that_fails_raises(options, problem):
    with StandIn("Sorry.").open(":memory:", **options) as store:
        say(store.vault("ana"), SAID)
        with pytest.raises(wellkept.ModelError, match=problem):
            store.vault("ana").preview_extraction()


@pytest.mark.parametrize("options", [{}, {"total_calls": 1}], ids=["unusable", "capped"])
def test_a_dry_run_that_stops_partway_returns_what_was_paid_for(options):
    with StandIn(facts(OLD), "Sorry.").open(":memory:", **options) as store:
        for session in ("mon", "tue"):
            say(store.vault("ana"), OLD, session=session)
        preview = store.vault("ana").preview_extraction()
        assert ([it.text for it in preview.nominations], preview.complete) == ([OLD], False)


def test_a_retracted_fact_can_be_found_again_after_a_rollback():
    with StandIn(facts(OLD)).open(":memory:") as store:
        say(vault := store.vault("ana"), OLD)
        store.run_jobs()
        vault.retract(next(vault.facts()).id)
        vault.rollback("live")
        vault.reextract("again")
        store.run_jobs()
        assert texts(vault.facts()) == [OLD]


def test_rolling_back_a_run_brings_back_what_it_replaced_in_every_process(told):
    model = StandIn(facts(claim(NEW, SAID)), json.dumps({"summary": "The budget is $200K."}))
    with model.open(told) as store, wellkept.open(told) as elsewhere:
        vault, before = store.vault("ana"), list(store.vault("ana").export())
        assert vault.reextract("second look", session="fri", summaries=True).pending == 2
        store.run_jobs()
        assert without_ids(elsewhere.vault("ana")) == [(OLD, "superseded"), (NEW, "current")]
        assert [(run.name, run.session, run.claims, run.summaries, run.done) for run in vault.runs()] == [
            ("second look", "fri", 1, 1, 2)
        ]

        receipt = vault.rollback("second look")
        assert (receipt.complete, receipt.counts) == (True, {"claims": 1, "summaries": 1, "runs": 1, "jobs": 2})
        assert without_ids(elsewhere.vault("ana")) == [(OLD, "current")]
        assert not elsewhere.vault("ana").summary("fri").by_model
        assert (list(vault.export()), vault.runs()) == (before, [])


def test_a_rollback_leaves_no_word_of_the_run_in_the_files(tmp_path):
    def in_files(text):
        return any(text.encode() in path.read_bytes() for path in tmp_path.glob("memory.db*"))

    with StandIn(facts(), facts(claim(NEW, SAID))).open(tmp_path / "memory.db") as store:
        say(store.vault("ana"), SAID)
        store.vault("ana").reextract("quillfeather")
        store.run_jobs()
        assert (in_files(NEW), in_files("quillfeather")) == (True, True)
        store.vault("ana").rollback("quillfeather")
        assert (in_files(NEW), in_files("quillfeather"), in_files(SAID)) == (False, False, True)


def test_a_second_run_repeats_nothing_and_brings_no_retracted_fact_back():
    with StandIn(facts("I keep bees"), facts("I keep bees", "I drive a van")).open(":memory:") as store:
        vault = store.vault("ana")
        say(vault, "I keep bees. I drive a van.")
        store.run_jobs()
        vault.retract(next(vault.facts()).id)
        vault.reextract("again")
        store.run_jobs()
        assert texts(vault.facts()) == ["I drive a van"]
        vault.rollback("live")
        assert without_ids(vault) == [("I drive a van", "current")]


def test_a_job_that_ends_after_its_run_was_rolled_back_writes_nothing(told):
    model = StandIn(facts(claim(NEW, SAID))).hold()
    with model.open(told) as store, ThreadPoolExecutor() as pool:
        store.vault("ana").reextract("late", session="fri")
        working = pool.submit(store.run_jobs)
        model.wait_for_a_call()
        store.vault("ana").rollback("late")
        model.may_answer.set()
        working.result()
        assert without_ids(store.vault("ana")) == [(OLD, "current")]


def test_an_export_keeps_each_claims_run_so_that_it_can_still_be_rolled_back(told):
    with StandIn(facts(claim(NEW, SAID))).open(told) as store, wellkept.open(":memory:") as other:
        store.vault("ana").reextract("second look", session="fri")
        store.run_jobs()
        records, copy = list(store.vault("ana").export()), other.vault("ana")
        copy.import_records(json.loads(json.dumps(records)))
        assert list(copy.export()) == records
        assert [(run.name, run.claims) for run in copy.runs()] == [("second look", 1)]
        copy.rollback("second look")
        assert without_ids(copy) == [(OLD, "current")]


def test_a_run_needs_a_free_name_an_exact_target_and_a_model(file_store):
    with StandIn(facts()).open(":memory:") as store:
        vault = store.vault("ana")
        say(vault, SAID)
        vault.reextract("first")
        for taken in ("first", "live"):
            with pytest.raises(wellkept.Conflict):
                vault.reextract(taken)
        for mistaken in (
            lambda: vault.reextract("second", session="never"),
            lambda: vault.rollback("frist"),
            lambda: store.vault("anna").reextract("first"),
            lambda: store.vault("anna").rollback("first"),
        ):
            with pytest.raises(wellkept.NotFound):
                mistaken()
        assert [info.name for info in store.vaults()] == ["ana"]
    with pytest.raises(wellkept.InvalidInput, match="LLMExtractor"):
        file_store.vault("ana").reextract("first")
