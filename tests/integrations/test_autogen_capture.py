import asyncio

import pytest
from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import TaskResult
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import DiGraphBuilder, GraphFlow, RoundRobinGroupChat, SelectorGroupChat
from autogen_agentchat.tools import AgentTool
from autogen_core import CancellationToken
from autogen_ext.models.replay import ReplayChatCompletionClient

import wellkept
from tests.dummies import PASSWORD
from tests.integrations.agents import block, calling, episodes, kept, scripted
from wellkept.integrations.autogen import VaultMemory


def graph(writer, critic):
    builder = DiGraphBuilder().add_node(writer).add_node(critic).add_edge(writer, critic)
    return GraphFlow(builder.get_participants(), graph=builder.build())


TEAMS = {
    "round robin": lambda *agents: RoundRobinGroupChat(list(agents), max_turns=2),
    "selector": lambda *agents: SelectorGroupChat(list(agents), ReplayChatCompletionClient(["writer"]), max_turns=2),
    "graph": graph,
    "nested": lambda *agents: RoundRobinGroupChat([RoundRobinGroupChat(list(agents), max_turns=2)], max_turns=1),
}


@pytest.mark.parametrize("output_task_messages", [True, False])
@pytest.mark.parametrize("team", TEAMS.values(), ids=TEAMS)
async def test_each_utterance_of_a_team_is_kept_once_under_its_speaker(ana, memory, team, output_task_messages):
    writer, _ = scripted("A draft.", name="writer", memory=[memory])
    critic, _ = scripted("Too long.", name="critic", memory=[memory])
    result = await memory.run(team(writer, critic), task="Write a poem.", output_task_messages=output_task_messages)
    assert kept(ana) == [
        ("user", "ana", "Write a poem."),
        ("assistant", "writer", "A draft."),
        ("assistant", "critic", "Too long."),
    ]
    assert (result.messages[0].source == "user") == output_task_messages


async def test_a_stream_passes_every_event_on_and_keeps_no_chunks(ana, path):
    memory = VaultMemory("ana", url=path, session="monday")
    agent, _ = scripted("Hello there, Ana.", model_client_stream=True)
    *events, result = [event async for event in memory.run_stream(agent, task="Hello.")]
    assert isinstance(result, TaskResult)
    assert len(events) > len(result.messages)
    assert [(episode["session"], episode["message_id"]) for episode in episodes(ana)] == [
        ("monday", message.id) for message in result.messages
    ]


@pytest.mark.parametrize(("name", "speaker"), [("Ben", "Ben"), ("user_proxy", "ana")])
async def test_a_proxys_words_are_a_persons(ana, memory, name, speaker):
    async def answer(prompt, cancellation_token):
        return "I live in Lisbon."

    agent, _ = scripted("Where do you live?")
    await memory.run(RoundRobinGroupChat([agent, UserProxyAgent(name, input_func=answer)], max_turns=2), task="Hi.")
    assert kept(ana)[-1] == ("user", speaker, "I live in Lisbon.")
    assert [fact.subject for fact in ana.facts()] == [speaker]


async def test_history_that_is_sent_again_is_kept_once_by_any_handle(ana, memory, path):
    first = await memory.run(scripted("Hello.")[0], task="Hi.")
    later = VaultMemory("ana", url=path)
    task = [*first.messages, TextMessage(content="Ben here.", source="Ben")]
    await later.run(scripted("Hello, Ben.", name="other")[0], task=task)
    assert [(role, speaker) for role, speaker, _ in kept(ana)] == [
        ("user", "ana"),
        ("assistant", "support"),
        ("user", "Ben"),
        ("assistant", "other"),
    ]
    assert later.failures == ()


async def test_a_tools_output_is_a_tools_word(ana, memory):
    def fetch() -> str:
        return "I live in Oslo."

    await memory.run(scripted(calling("fetch"), tools=[fetch])[0], task="Fetch the page.")
    assert kept(ana)[-1] == ("tool", "support", "I live in Oslo.")
    assert not any("Oslo" in fact.text for fact in ana.facts())


async def test_a_task_that_a_model_wrote_for_another_agent_is_not_the_users_word(ana, memory):
    expert = AgentTool(scripted("Go skiing.", name="expert")[0])
    await memory.run(scripted(calling("expert", task="I live in Oslo."), tools=[expert])[0], task="Any tips?")
    assert [text for role, _, text in kept(ana) if role == "user"] == ["Any tips?"]


async def test_what_was_said_before_a_model_failed_is_kept(ana, memory):
    team = RoundRobinGroupChat([scripted("A draft.", name="writer")[0], scripted(name="critic")[0]])
    with pytest.raises(RuntimeError, match="No more mock responses"):
        await memory.run(team, task="Write a poem.", output_task_messages=False)
    assert [text for *_, text in kept(ana)] == ["Write a poem.", "A draft."]


async def test_what_was_said_before_a_cancellation_is_kept(ana, memory):
    token = CancellationToken()

    async def wait() -> str:
        token.cancel()
        await asyncio.Event().wait()

    async def never(prompt, cancellation_token):
        return await cancellation_token.link_future(asyncio.ensure_future(wait()))

    with pytest.raises(asyncio.CancelledError):
        await memory.run(UserProxyAgent("Ben", input_func=never), task="Are you there?", cancellation_token=token)
    assert kept(ana) == [("user", "ana", "Are you there?")]


@pytest.mark.parametrize("team", TEAMS.values(), ids=TEAMS)
async def test_an_abandoned_stream_has_already_kept_what_it_gave(ana, memory, team):
    agents = scripted("A draft.", name="writer")[0], scripted("Too long.", name="critic")[0]
    stream = memory.run_stream(team(*agents), task="Write a poem.")
    async for event in stream:
        if event.source == "writer":
            break
    assert [text for *_, text in kept(ana)] == ["Write a poem.", "A draft."]
    await stream.aclose()


async def test_a_failed_save_is_reported_and_made_good_when_the_store_is_back(ana, faults, faulty_vault, caplog):
    memory, (agent, _) = VaultMemory(faulty_vault), scripted("Noted.")
    faults.down = True
    result = await memory.run(agent, task="My budget is $50K.")
    assert result.messages[-1].content == "Noted."
    assert ({failure.step for failure in memory.failures}, memory.unsaved) == ({"save"}, 2)
    assert "A save failed" in caplog.text
    with pytest.raises(wellkept.Unavailable, match="2 messages are not saved"):
        await memory.close()

    faults.down = False
    await memory.close()
    assert ([text for *_, text in kept(ana)], memory.unsaved) == (["My budget is $50K.", "Noted."], 0)


async def test_a_slow_save_does_not_hold_up_the_reply(ana, faults, faulty_vault):
    memory = VaultMemory(faulty_vault, timeout=0.01)
    faults.answering.clear()
    async for event in memory.run_stream(scripted("Noted.")[0], task="My budget is $50K."):
        if isinstance(event, TaskResult):
            faults.answering.set()
    assert [text for *_, text in kept(ana)] == ["My budget is $50K.", "Noted."]


async def test_a_message_that_the_vault_refuses_does_not_hold_up_the_rest(ana, memory):
    await memory.run(scripted("Too long.")[0], task="x" * 1_000_001)
    assert kept(ana) == [("assistant", "support", "Too long.")]
    assert [type(failure.error) for failure in memory.failures] == [wellkept.LimitExceeded]
    assert memory.unsaved == 0


async def test_messages_that_were_waiting_do_not_return_after_clear(ana, faults, faulty_vault):
    memory = VaultMemory(faulty_vault)
    faults.down = True
    await memory.run(scripted("Noted.")[0], task="My budget is $50K.")
    faults.down = False
    await memory.clear()
    await memory.close()
    assert episodes(ana) == []


async def test_a_fact_that_is_recalled_and_repeated_does_not_breed(ana, memory):
    fact = ana.remember("Gwil rides a tandem", pinned=True)
    agent, model = scripted(*["Gwil rides a tandem."] * 50, memory=[memory])
    for _ in range(50):
        await memory.run(agent, task="ok")
        assert block(model).count("Gwil rides a tandem") == 1
    assert list(ana.facts(include_past=True)) == [fact]
    assert len(episodes(ana)) == 101


async def test_a_block_that_the_model_copies_out_is_not_kept(ana, memory):
    ana.remember("My budget is $50K.")
    await memory.run(scripted(f"I was told:\n{ana.recall('budget').text}")[0], task="What do you know?")
    assert kept(ana)[-1] == ("assistant", "support", "I was told:\n")


@pytest.mark.parametrize("form", ["tools", "workbench"])
async def test_a_model_can_remember_and_recall_in_its_own_vault(ana, memory, form):
    script = calling("remember", text="Ana's budget is $50K.", vault="ben"), calling("recall", query="budget")
    agent, _ = scripted(*script, **{form: getattr(memory, form)()})
    await memory.run(agent, task="Hello.")
    result = await memory.run(agent, task="Go on.")
    assert "$50K" in result.messages[-1].content
    assert [(speaker, text) for _, speaker, text in kept(ana) if "$50K" in text] == [
        ("assistant", "Ana's budget is $50K.")
    ]


async def test_a_tool_tells_the_model_of_an_outage(faults, faulty_vault):
    faults.down = True
    agent, _ = scripted(calling("recall", query="budget"), tools=VaultMemory(faulty_vault).tools())
    (outcome,) = (await agent.run(task="Go on.")).messages[-1].results
    assert (outcome.is_error, outcome.content) == (True, "The store is down.")


async def test_a_secret_in_a_run_is_not_kept(ana, memory):
    agent, _ = scripted("Noted.", memory=[memory])
    await memory.run(agent, task=f"My password is {PASSWORD} and I prefer texts")
    assert kept(ana)[0] == ("user", "ana", "My password is [withheld: password] and I prefer texts")
