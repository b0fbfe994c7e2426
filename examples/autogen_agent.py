"""An AutoGen agent that knows tomorrow what it was told today. It needs OPENAI_API_KEY, and writes memory.db.

python examples/autogen_agent.py "My budget is 50,000 euros."
python examples/autogen_agent.py "What is my budget?"
"""

import asyncio
import sys

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient

from wellkept.integrations.autogen import VaultMemory


async def main(said: str) -> None:
    model = OpenAIChatCompletionClient(model="gpt-4o-mini-2024-07-18")
    memory = VaultMemory("ana", url="memory.db")
    agent = AssistantAgent(
        "support", model, memory=[memory], model_context=memory.context(), system_message="Answer briefly."
    )
    try:
        result = await memory.run(agent, task=said)  # agent.run(task=said) would recall, and keep nothing
        print(result.messages[-1].to_text())
    finally:
        await model.close()
        await memory.close()


if __name__ == "__main__":
    asyncio.run(main(" ".join(sys.argv[1:]) or "What do you know about me?"))
