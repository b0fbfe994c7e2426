"""An AutoGen agent that keeps a project's wiki over MCP. It needs OPENAI_API_KEY, and writes memory.db.

python examples/autogen_wiki.py "Record that deploys require two approvals, as agreed in the incident review."
python examples/autogen_wiki.py "How many approvals does a deploy need, and why?"
"""

import asyncio
import sys

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.tools.mcp import McpWorkbench, StdioServerParams


async def main(task: str) -> None:
    model = OpenAIChatCompletionClient(model="gpt-4o-mini-2024-07-18")
    arguments = ["-m", "wellkept", "--url", "memory.db", "mcp", "--vault", "shop"]
    server = StdioServerParams(command=sys.executable, args=arguments, read_timeout_seconds=60)
    try:
        async with McpWorkbench(server) as workbench:
            agent = AssistantAgent("keeper", model, workbench=workbench, max_tool_iterations=8)
            result = await agent.run(task=task)
        print(result.messages[-1].to_text())
    finally:
        await model.close()


if __name__ == "__main__":
    asyncio.run(main(" ".join(sys.argv[1:]) or "What is in the wiki?"))
