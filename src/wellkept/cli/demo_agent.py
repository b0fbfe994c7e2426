"""One turn of the demo's agent, in a process of its own. It reads its orders and prints its report as JSON."""

import asyncio
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import TextMessage
from autogen_core.models import CreateResult, LLMMessage, ModelInfo
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.models.replay import ReplayChatCompletionClient

from wellkept.integrations.autogen import VaultMemory
from wellkept.recall.lines import OPENING

# Stated, so that AutoGen accepts a model whose name it does not know.
_PLAIN_CHAT = ModelInfo(
    vision=False, function_calling=False, json_output=False, structured_output=False, family="unknown"
)


class _RecordingClient(OpenAIChatCompletionClient):
    """A real client that keeps its prompts, as the replay client does."""

    def __init__(self, model: str) -> None:
        super().__init__(model=model, model_info=_PLAIN_CHAT, timeout=120)
        self.create_calls: list[dict[str, Any]] = []

    async def create(self, messages: Sequence[LLMMessage], **options: Any) -> CreateResult:
        self.create_calls.append({"messages": messages})
        return await super().create(messages, **options)


async def take_turn(url: str, vault: str, said: str, at: str, script: str, model: str | None) -> dict[str, Any]:
    client = _RecordingClient(model) if model else ReplayChatCompletionClient([script])
    memory = VaultMemory(vault, url=url, timeout=60)
    agent = AssistantAgent("assistant", client, memory=[memory], system_message="Answer in one short sentence.")
    try:
        result = await memory.run(agent, task=TextMessage(content=said, source="user", created_at=at))
    finally:
        await client.close()
    if memory.failures:
        raise memory.failures[0].error
    prompt = (str(message.content) for message in client.create_calls[-1]["messages"])
    block = next((text for text in prompt if text.startswith(OPENING)), "")
    return {"process": os.getpid(), "memory": block, "reply": result.messages[-1].to_text()}


if __name__ == "__main__":
    try:
        print(json.dumps(asyncio.run(take_turn(**json.load(sys.stdin)))))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
