import json
import logging

import pytest

import wellkept
from tests.dummies import API_KEY, CARD, COMMIT, PASSWORD, PRIVATE_KEY, traces_in
from tests.stand_in import StandIn, claim, facts
from tests.talk import say, texts
from wellkept import InvalidInput, Withheld

LOGIN = f"My login password is {PASSWORD} and I prefer texts"
KEPT = f"The fix is commit {COMMIT}, for order 112-4539148-8034364."


def chat(*contents):
    return [{"role": "user", "content": content} for content in contents]


def test_secrets_are_withheld_the_result_says_so_and_the_rest_is_kept(vault):
    result = vault.observe(chat(LOGIN, KEPT, PRIVATE_KEY, f"Charge my card {CARD} please."))
    assert result.withheld == (Withheld(0, "password"), Withheld(2, "private key"), Withheld(3, "card number"))
    assert traces_in(list(vault.export())) == []
    assert "My login password is [withheld: password] and I prefer texts" in vault.recall("do I prefer texts?").text
    assert KEPT in vault.recall(COMMIT).text


def test_no_write_leaves_a_secret_in_any_file_or_log(file_store, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    file_store.create_vault("team", shared=True)
    ana = file_store.vault("ana", share_to="team")
    ana.observe([{"role": "tool", "content": [{"type": "text", "text": PRIVATE_KEY}], "metadata": {"pwd": PASSWORD}}])
    fact = ana.remember(LOGIN, source=f"https://ana:{PASSWORD}@example.org", metadata={"notes": [CARD]})
    fact = ana.correct(fact.id, f"We decided that staging uses the key {API_KEY}")
    ana.share(fact.id, to="team")
    ana.wiki.promote(fact.id, "staging")
    ana.wiki.write("notes", "Nothing here.", base_version=0, note=f"took out {API_KEY}")
    ana.recall(f"is {API_KEY} mine?")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any(b"staging uses the key" in path.read_bytes() for path in files)
    assert [(path.name, found) for path in files if (found := traces_in(path.read_bytes()))] == []
    assert traces_in(caplog.text) == []


def test_remember_and_correct_say_what_they_withheld(vault):
    fact = vault.remember(LOGIN, metadata={"card": CARD})
    assert (fact.withheld, fact.metadata) == (("password", "card number"), {"card": "[withheld: card number]"})
    assert vault.correct(fact.id, f"Use {API_KEY}").withheld == ("key",)
    assert vault.remember("I like tea").withheld == ()


def test_a_message_with_a_secret_is_still_known_when_it_comes_again(vault):
    say(vault, LOGIN, id="m1", session="mon")
    assert vault.observe([{"role": "user", "content": LOGIN, "id": "m1"}], session="mon").repeated == 1


def test_a_message_that_the_agent_still_sees_is_not_recalled_for_having_lost_its_secret(vault):
    say(vault, LOGIN)
    assert vault.recall("do I prefer texts?").items
    assert vault.recall("do I prefer texts?", visible=[LOGIN]).items == ()


@pytest.mark.parametrize(
    "write",
    [
        lambda store: store.vault(API_KEY).remember("I like tea"),
        lambda store: store.vault("ana").observe(chat("Hello"), session=f"password={PASSWORD}"),
        lambda store: store.vault("ana").remember("I like tea", metadata={API_KEY: "mine"}),
        lambda store: store.vault("ana").wiki.write(API_KEY, "Hello", base_version=0),
    ],
)
def test_a_name_that_holds_a_secret_is_refused_without_repeating_it(file_store, write):
    with pytest.raises(InvalidInput, match="secrets are not stored") as refusal:
        write(file_store)
    assert (traces_in(refusal.value), file_store.vaults()) == ([], [])


def test_a_title_about_passwords_is_a_name(file_store):
    page = file_store.vault("ana").wiki.write("Password policy2026", "Rotate them yearly.", base_version=0)
    assert page.path == "Password policy2026.md"


def test_imported_records_lose_their_secrets_and_claims_still_quote_their_words(vault, file_store):
    old = file_store.vault("old")
    say(old, f"My password is {'#' * len(PASSWORD)}. I live in Oslo.")
    records = json.loads(json.dumps(list(old.export())).replace("#" * len(PASSWORD), PASSWORD))
    assert vault.import_records(records).withheld == ("password",)
    assert traces_in(list(vault.export())) == []
    [home] = [fact for fact in vault.facts() if "Oslo" in fact.text]
    assert home.sources[0].quote.rstrip(".") == "I live in Oslo"


def test_neither_a_language_model_nor_an_embedder_is_shown_a_secret(tmp_path):
    model, embedded = StandIn(facts(claim("Ana prefers texts", "I prefer texts"))), []

    class Watched:
        name = "watched"

        def embed(self, texts):
            embedded.extend(texts)
            return [[1.0, len(text)] for text in texts]

    with model.open(tmp_path / "llm.db") as store:
        say(store.vault("ana"), LOGIN)
        store.run_jobs()
        assert texts(store.vault("ana").facts()) == ["Ana prefers texts"]
    with wellkept.open(tmp_path / "other.db", embedder=Watched()) as store:
        say(store.vault("ana"), LOGIN)
        store.vault("ana").recall(LOGIN)
    assert "prefer texts" in str(model.asked)
    assert "prefer texts" in str(embedded)
    assert traces_in([model.asked, embedded]) == []
