import pytest

import wellkept
from tests.talk import say, texts

FACT = "The API rate limit is 600 requests a minute."
ANA_TO_ACME = ("--vault", "ana", "--to", "acme")


@pytest.fixture
def store(shell):
    with wellkept.open(shell.url) as opened:
        opened.create_vault("acme", shared=True)
        say(opened.vault("ana", share_to="acme"), FACT)
        yield opened


def test_a_proposal_is_listed_decided_and_taken_back(shell, store):
    assert FACT in shell.text("share", "proposals", "--vault", "ana")
    (proposal,) = shell.json("share", "proposals", "--vault", "ana")
    assert "declined" in shell.text("share", "decline", proposal["id"], *ANA_TO_ACME)
    assert "no proposals" in shell.text("share", "proposals", "--vault", "ana")
    for command in ("accept", "add"):
        assert FACT in shell.text("share", command, proposal["id"][:6], *ANA_TO_ACME)
        assert texts(store.vault("acme").facts()) == [FACT]
        assert "Removed 1 episode" in shell.text("share", "remove", proposal["id"], *ANA_TO_ACME)
    assert "withdrawn" in shell.text("share", "proposals", "--vault", "ana", "--include-past")


def test_automatic_sharing_is_a_setting_of_a_shared_vault(shell, store):
    assert "automatically" in shell.text("share", "settings", "--vault", "acme", "--automatic")
    assert shell.json("share", "settings", "--vault", "acme") == {"automatic": True}
    assert shell.json("share", "settings", "--vault", "acme", "--manual") == {"automatic": False}
    assert "is personal" in shell.error("share", "settings", "--vault", "ana", "--automatic")


def test_a_merge_is_undone_only_when_that_is_confirmed(shell, store):
    store.vault("anon").remember("I keep bees")
    assert "'merge:anon'" in shell.text("share", "merge", "anon", "--vault", "ana")
    assert shell.run("share", "rollback", "merge:anon", "--vault", "ana", input="n\n").exit_code == 1
    assert texts(store.vault("ana").facts()) == [FACT, "I keep bees"]
    shell.text("share", "rollback", "merge:anon", "--vault", "ana", "--yes")
    assert texts(store.vault("ana").facts()) == [FACT]


def test_a_fact_is_proposed_by_remember_and_recalled_through_also(shell, store):
    fact = shell.remember("The build timeout is 30 minutes.", "--share-to", "acme")
    shell.text("share", "accept", fact["id"], *ANA_TO_ACME)
    store.create_vault("bram")
    assert "30 minutes" in shell.text("recall", "build timeout", "--vault", "bram", "--also", "acme")
