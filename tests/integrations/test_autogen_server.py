import json

import pytest
from autogen_core import CancellationToken
from autogen_core.memory import MemoryContent

import wellkept
from wellkept.integrations.autogen import VaultMemory


@pytest.fixture
def served(web_server, path):
    with web_server.serving(path) as served:
        yield served


@pytest.fixture
def give_key(served, monkeypatch):
    def give_key(variable, **grants):
        monkeypatch.setenv(variable, secret := served.local.keys.create(role="write", **grants).secret)
        return secret

    return give_key


async def test_a_memory_on_a_server_reloads_with_its_shared_vaults_and_dumps_no_key(served, give_key):
    served.local.create_vault("team", shared=True)
    secret = give_key("MEMORY_KEY", vaults=["ana", "team"], name="ana")
    named = VaultMemory("ana", url=served.url, key_env="MEMORY_KEY", also=["team"], share_to="team")
    given = VaultMemory(served.open(secret).vault("ana", also=["team"], share_to="team"), key_env="MEMORY_KEY")
    await named.add(MemoryContent(content="I keep bees.", mime_type="text/plain"))

    for memory in (named, given):
        dumps = [it.dump_component().model_dump_json() for it in (memory, *memory.tools())]
        assert secret not in repr([dumps, vars(memory._link)])
        again = VaultMemory.load_component(json.loads(dumps[0]))
        assert (again.vault.also, again.vault.share_to) == (("team",), "team")
        assert [it.content for it in (await again.query("bees")).results] == ["I keep bees."]


async def test_two_memories_in_one_process_each_have_only_their_own_keys_grants(served, give_key):
    give_key("ANA_KEY", vaults=["ana"], name="ana")
    give_key("WELLKEPT_KEY", vaults=["bo"], name="bo")
    assert (await VaultMemory("ana", url=served.url, key_env="ANA_KEY").query("bees")).results == []
    assert (await VaultMemory("bo", url=served.url).query("bees")).results == []
    with pytest.raises(wellkept.Forbidden):
        await VaultMemory("ana", url=served.url).query("bees")
    with pytest.raises(wellkept.Forbidden, match="admin"):
        await VaultMemory("bo", url=served.url).clear()


@pytest.mark.parametrize(("grants", "author"), [({"prefix": "a/"}, "Ana"), ({"vaults": ["a/1"]}, "app")])
async def test_add_speaks_for_the_owner_if_the_key_may_and_the_tool_never_does(served, give_key, grants, author):
    vault = served.local.create_vault("a/1", owner="Ana")
    give_key("WELLKEPT_KEY", name="app", **grants)
    memory = VaultMemory("a/1", url=served.url)
    await memory.add(MemoryContent(content="I keep bees.", mime_type="text/plain"))
    await memory.tools()[0].run_json({"text": "The van is green"}, CancellationToken())
    assert [fact.sources[0].speaker for fact in vault.facts()] == [author, "assistant"]


@pytest.mark.parametrize(
    "options",
    [{"url": "http://127.0.0.1", "key_env": "wk_hunter2"}, {"url": "http://wk_hunter2@127.0.0.1"}, {"key_env": "HOME"}],
)
def test_a_misplaced_key_is_refused_before_it_could_be_dumped(options):
    with pytest.raises(wellkept.InvalidInput) as raised:
        VaultMemory("ana", **options)
    assert "hunter2" not in str(raised.value)
