import json

from wellkept.operations.reads import ListFacts
from wellkept.storage.rows import VaultSettings
from wellkept.storage.vaults import lock_vault


def follow(clients, path, /, *, body=None, between=lambda: None, **parameters):
    """Return everything that a route gives, asking each client in turn, and the length of each response."""
    items, pieces, lengths, cursor = [], [], [], {}
    while True:
        http = clients[len(lengths) % len(clients)]
        response = http.request("POST" if body else "GET", path, params=parameters | cursor, json=body)
        assert response.status_code == 200, response.text
        lengths.append(len(response.text))
        page = response.json()
        items += page.get("items", [])
        if piece := page.get("piece"):
            pieces.append(piece["text"])
            if piece["last"]:
                items.append(json.loads("".join(pieces)))
                pieces = []
        if page["next_cursor"] is None:
            assert pieces == []
            return items, lengths
        cursor = {"cursor": page["next_cursor"]}
        between()


def crates(vault, numbers):
    return [vault.remember(f"Crate C{number} is sealed").id for number in numbers]


def test_2500_memories_come_exactly_once_within_8000_characters_and_are_listed_once(served_file, monkeypatch):
    vault = served_file.local.vault("ana")
    vault.remember("Crate C0 is sealed")
    _, episode, claim = vault.export()
    ids = ["".join("bcdfghjklm"[int(digit)] for digit in f"{number:019}") for number in range(2499)]
    for_each = ((f"e{it}", f"c{it}", {"text": f"Crate C{n + 1} is sealed"}) for n, it in enumerate(ids))
    vault.import_records(
        record
        for its, its_claim, text in for_each
        for record in (episode | text | {"id": its}, claim | text | {"id": its_claim, "episode": its, "key": its})
    )
    expected, runs, run = [fact.id for fact in vault.facts()], [], ListFacts.run
    monkeypatch.setattr(ListFacts, "run", lambda *arguments: runs.append(1) or run(*arguments))

    items, lengths = follow([served_file.http(served_file.admin_key)], "/v1/facts", vault="ana", max_characters=8000)
    assert [item["id"] for item in items] == expected
    assert (len(expected), len(runs)) == (2500, 1)
    assert max(lengths) <= 8000


def test_an_item_of_300000_characters_comes_in_pieces_from_any_server(served, replica):
    text = 'A "quoted"\\ line,\x01 金 🐝\n' * 13_100
    served.local.vault("ana").observe([{"role": "tool", "content": it} for it in ("Before.", text, "After.")])
    clients = [it.http(served.admin_key) for it in (served, replica)]

    items, lengths = follow(clients, "/v1/records", vault="ana", max_characters=8000)
    assert len(text) > 300_000
    assert items == list(served.local.vault("ana").export())
    assert max(lengths) <= 8000


def test_a_page_of_300000_characters_comes_in_pieces_and_never_as_a_mix_of_two_versions(served, replica):
    wiki, content = served.local.vault("ana").wiki, 'A "quoted" line about 金 bees.\n' * 10_000
    wiki.write("bees.md", content, base_version=0)
    clients = [it.http(served.admin_key) for it in (served, replica)]
    asked = {"vault": "ana", "path": "bees.md", "max_characters": 8000}

    (page,), lengths = follow(clients, "/v1/wiki/page", **asked)
    assert (page["content"], len(content)) == (content, 300_000)
    assert max(lengths) <= 8000

    cursor = {"cursor": clients[0].get("/v1/wiki/page", params=asked).json()["next_cursor"]}
    wiki.write("bees.md", content.replace("bees", "wasps"), base_version=1)
    assert clients[1].get("/v1/wiki/page", params=asked | cursor).json()["details"] == {"start_again": True}


def test_the_long_answer_of_a_write_comes_in_pieces_and_the_write_runs_once(served, replica):
    body, limit = {"vault": "ana", "text": "Ana keeps bees. " * 500}, {"max_characters": 1000}
    (fact,), lengths = follow([served.http(served.admin_key)], "/v1/remember", body=body, **limit)
    assert fact["sources"][0]["quote"].strip() == body["text"].strip()
    assert max(lengths) <= 1000

    cursor = served.http(served.admin_key).post("/v1/remember", json=body, params=limit).json()["next_cursor"]
    elsewhere = replica.http(served.admin_key).post("/v1/remember", json=body, params=limit | {"cursor": cursor})
    assert (elsewhere.status_code, served.local.vault("ana").info().episodes) == (409, 2)


def test_a_long_error_keeps_within_the_limit_too(served_file):
    answer = served_file.http(served_file.admin_key).get(
        "/v1/vault", params={"vault": "金" * 2000, "max_characters": 1000}
    )
    assert (answer.status_code, answer.json()["shortened"]) == (404, True)
    assert len(answer.text) <= 1000


def test_facts_added_between_pages_neither_repeat_nor_hide_one(served, replica):
    vault, more = served.local.vault("ana"), iter(range(100, 200))
    first = crates(vault, range(10))
    clients = [it.http(served.admin_key) for it in (served, replica)]

    items, _ = follow(clients, "/v1/facts", vault="ana", page_size=3, between=lambda: crates(vault, [next(more)]))
    assert [item["id"] for item in items] == [fact.id for fact in vault.facts()][: len(items)]
    assert len(items) >= len(first)


def test_a_cursor_into_a_listing_that_has_shifted_fails_clearly(served, replica):
    first, *_ = crates(served.local.vault("ana"), range(4))
    asked = {"vault": "ana", "page_size": 2}
    cursor = served.http(served.admin_key).get("/v1/facts", params=asked).json()["next_cursor"]
    served.local.vault("ana").retract(first)

    answer = replica.http(served.admin_key).get("/v1/facts", params=asked | {"cursor": cursor})
    assert (answer.status_code, answer.json()["details"]) == (409, {"start_again": True})


def test_a_cursor_gives_nothing_to_another_key_or_after_an_erasure(served, replica):
    crates(served.local.vault("ana"), range(4))
    http, asked = served.http(served.admin_key), {"vault": "ana", "page_size": 2}
    asked["cursor"] = http.get("/v1/facts", params=asked).json()["next_cursor"]

    stranger = served.http(served.local.keys.create(vaults=["bo"], role="admin", name="Bo"))
    assert stranger.get("/v1/facts", params=asked).status_code == 403
    assert stranger.get("/v1/facts", params=asked | {"vault": "bo"}).status_code == 409
    replica.admin.erase(vault="ana")
    assert http.get("/v1/facts", params=asked).status_code == 409


def test_10000_vaults_are_listed_once_each_while_they_are_written_to(served_file, web_server, tmp_path):
    served = served_file
    names, database = [f"u/{number:05}" for number in range(10_000)], served.gate.backend.database
    with database.writing() as connection:
        for name in names:
            lock_vault(database, connection, VaultSettings.default(name))
    assert [info.name for info in served.admin.vaults()] == names

    def write():
        served.local.vault(names[0]).remember("Ana keeps bees")
        served.local.create_vault("an early name")

    with web_server.serving(tmp_path / "memory.db") as replica:
        items, lengths = follow([it.http(served.admin_key) for it in (served, replica)], "/v1/vaults", between=write)
    assert ([item["name"] for item in items], len(lengths)) == (names, 10)
