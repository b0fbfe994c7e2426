"""A session in short, with a model and without."""

import json

import pytest

import wellkept
from tests.stand_in import StandIn, facts
from tests.talk import say
from wellkept.models.tokens import count_tokens

pytestmark = pytest.mark.large_too

WRITTEN = "Ana has a budget of $50K for the move to Lille."
TALK = [
    {"role": "user", "content": "Hi there! My budget is $50K. I am moving to Lille."},
    {"role": "assistant", "content": "Thank you. " + "There are many things to think about when one moves. " * 30},
    {"role": "user", "content": "Ok. I am allergic to sesame."},
]


def summarised(text):
    return json.dumps({"summary": text})


def test_without_a_model_a_summary_is_the_sessions_telling_sentences(vault):
    vault.observe(TALK, session="mon")
    say(vault, "I keep bees.", session="tue")
    summary = vault.summary("mon", budget=36)
    assert summary.text == "ana: My budget is $50K.\nana: I am moving to Lille.\nana: I am allergic to sesame."
    assert [f"ana: {source.quote}" for source in summary.sources] == summary.text.splitlines()
    assert (summary.by_model, summary.pending) == (False, False)
    assert vault.summary("mon").text.count("many things") == 1


@pytest.mark.parametrize(
    "said", ["word " * 3_000, "我住在北京。我喜欢喝茶。" * 50, "👍"], ids=["endless", "Chinese", "emoji"]
)
def test_a_summary_of_any_text_fits_its_budget(file_store, said):
    say(vault := file_store.vault("ana"), said, session="mon")
    assert all(count_tokens(vault.summary("mon", budget=budget).text) <= budget for budget in (0, 7, 40, 300))
    assert vault.summary("mon").text


def test_an_unknown_session_is_not_found(file_store):
    say(file_store.vault("ana"), "Hello", session="mon")
    for vault, session in (("ana", "tue"), ("wen", "mon")):
        with pytest.raises(wellkept.NotFound):
            file_store.vault(vault).summary(session)


def test_a_models_summary_is_served_until_the_session_grows(url):
    model = StandIn(facts(), f"Here it is:\n```json\n{summarised(WRITTEN)}\n```")
    with model.open(url) as store, wellkept.open(url) as modelless:
        vault = store.vault("Ana")
        observed = vault.observe(TALK, session="mon")
        assert [(it.by_model, it.pending) for it in (vault.summary("mon"), vault.summary("mon"))] == [(False, True)] * 2
        assert store.run_jobs().usage.calls == 2

        say(modelless.vault("Ana"), "Hello", session="tue")
        summary = modelless.vault("Ana").summary("mon")
        assert (summary.text, summary.by_model, summary.pending) == (WRITTEN, True, False)
        assert tuple(source.episode for source in summary.sources) == observed.episodes
        assert not vault.summary("mon", budget=10).by_model

        say(modelless.vault("Ana"), "My budget is now $200K.", session="mon")
        grown = vault.summary("mon")
        assert (grown.by_model, grown.pending, "$200K" in grown.text) == (False, True, True)
        assert store.erase(vault="Ana").counts["summaries"] == 1


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("", "unusable"),
        (summarised(" "), "unusable"),
        (summarised(WRITTEN)[:-9], "unusable"),
        (summarised("I am sorry, but I cannot summarise this conversation."), "rejected"),
        (summarised(WRITTEN.replace("50", "70")), "rejected"),
        (summarised(WRITTEN.replace("$", "€")), "rejected"),
        (summarised(WRITTEN.replace("Lille", "Rijsel")), "rejected"),
    ],
)
def test_an_unusable_summary_is_reported_and_never_served(reply, problem):
    with StandIn(facts(), reply).open(":memory:") as store:
        vault = store.vault("Ana")
        vault.observe(TALK, session="mon")
        extractive = vault.summary("mon")
        assert [(it.task, it.state, it.problem) for it in store.run_jobs().troubles] == [
            ("summarise", "failed", problem)
        ]
        after = vault.summary("mon")
        assert (after.text, after.by_model, after.pending) == (extractive.text, False, False)


def test_of_a_long_session_the_model_is_shown_the_telling_sentences(tmp_path):
    with wellkept.open(tmp_path / "memory.db") as store:
        store.vault("Ana").observe([*TALK[1:2] * 20, *TALK], session="mon")
    model = StandIn(summarised(WRITTEN))
    with model.open(tmp_path / "memory.db") as store:
        store.vault("Ana").summary("mon")
        store.run_jobs()
        (shown,) = ([message["content"] for message in call] for call in model.asked)
        assert "My budget is $50K." in shown
        assert [source.quote for source in store.vault("Ana").summary("mon").sources] == shown


@pytest.mark.parametrize("correction", [None, "My budget is $60K."])
def test_retracted_words_are_in_no_summary(url, correction):
    rewritten = "Ana is moving to Lille."
    model = StandIn(facts(), summarised(WRITTEN), summarised(rewritten))
    with model.open(url, builtin=True) as store:
        vault = store.vault("Ana")
        vault.observe(TALK, session="mon")
        vault.summary("mon")
        store.run_jobs()
        assert vault.summary("mon").text == WRITTEN

        budget = next(fact for fact in vault.facts() if "$50K" in fact.text)
        if correction:
            vault.correct(budget.id, correction)
        else:
            vault.retract(budget.id)
        for summary in (vault.summary("mon"), vault.summary("mon")):
            assert (summary.by_model, summary.pending) == (False, True)
            assert ("$50K" in repr(summary), "Lille" in summary.text) == (False, True)
        assert store.run_jobs().usage.calls == 3
        assert "$50K" not in str(model.asked[-1])
        assert vault.summary("mon").text == rewritten


def test_a_session_that_is_all_retracted_has_an_empty_summary_until_that_is_undone():
    with StandIn(facts()).open(":memory:", builtin=True) as store:
        say(vault := store.vault("Ana"), "My budget is $50K.", session="mon")
        budget = vault.retract(next(vault.facts()).id)
        assert (vault.summary("mon").text, vault.summary("mon").pending) == ("", False)
        vault.undo(budget.id)
        assert "$50K" in vault.summary("mon").text
