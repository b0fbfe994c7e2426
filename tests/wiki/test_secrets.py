import json

import pytest

from tests.dummies import PASSWORD, traces_in
from tests.wiki.notes import put
from wellkept import InvalidInput

LEAK = f"# Staging\n\nThe password is {PASSWORD}.\n"
NAMED = "Line 3 holds what looks like a password"


def test_a_write_is_refused_with_the_line_named(wiki):
    with pytest.raises(InvalidInput, match=NAMED) as refusal:
        wiki.write("staging", LEAK, base_version=0)
    assert (traces_in(refusal.value), wiki.list()) == ([], [])


def test_a_secret_cannot_arrive_apart_from_its_label(filed):
    filed.write("staging", "# Staging\n\n## Password:\n", base_version=0)
    with pytest.raises(InvalidInput, match="looks like a password"):
        filed.write_section("staging", "Password:", PASSWORD, base_version=1)


def test_a_promotion_cannot_bring_one_in_its_heading(file_store, filed):
    fact = file_store.vault("ana").remember("The office is in Ghent")
    with pytest.raises(InvalidInput, match="looks like a password"):
        filed.promote(fact.id, "office", heading=f"Wifi password {PASSWORD}", directly=True)


def test_an_imported_history_is_redacted_since_nobody_could_mend_it(file_store, filed):
    filed.write("staging", LEAK.replace(PASSWORD, "<here>"), base_version=0)
    records = json.loads(json.dumps(list(file_store.vault("ana").export())).replace("<here>", PASSWORD))
    assert file_store.vault("new").import_records(records).withheld == ("password",)
    assert file_store.vault("new").wiki.read("staging").content == LEAK.replace(PASSWORD, "[withheld: password]")


def test_a_file_edited_by_hand_is_reported_and_not_indexed(filed, no_delay, tmp_path):
    filed.write("staging", "# Staging\n\nAsk Priya.\n", base_version=0)
    put(filed.folder(), {"staging.md": LEAK})
    assert [it.path for it in filed.review() if NAMED in it.detail] == ["staging.md"]
    assert ["Ask Priya" in hit.text for hit in filed.search("staging")] == [True]
    assert traces_in(b"".join(path.read_bytes() for path in tmp_path.glob("memory.db*"))) == []

    put(filed.folder(), {"staging.md": LEAK.replace(PASSWORD, "<password>")})
    assert filed.read("staging").version == 2


def test_a_sync_reports_the_file_leaves_it_alone_and_sends_the_rest(wiki, tmp_path):
    docs = put(tmp_path / "docs", {"staging.md": LEAK, "other.md": "Hello"})
    synced = wiki.sync(docs)
    assert (synced.sent, [(it.path, NAMED in it.detail) for it in synced.problems]) == (
        ("other.md",),
        [("staging.md", True)],
    )
    assert (docs / "staging.md").read_text() == LEAK
