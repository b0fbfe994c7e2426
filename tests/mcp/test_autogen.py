import json

import pytest
from autogen_ext.tools.mcp import McpWorkbench, StdioServerParams, StreamableHttpServerParams

from tests.integrations.agents import calling, scripted
from wellkept.mcp.toolbox import TOOLS

# AutoGen's own use of the SDK.
pytestmark = pytest.mark.filterwarnings("ignore:Use `streamable_http_client` instead:DeprecationWarning")


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agent_reads_writes_and_recovers_from_a_conflict(transport, served, launch):
    wiki = served.local.vault("shop").wiki
    wiki.write("deploys", "Two approvals.\n", base_version=0)
    key = served.local.keys.create(vaults=["shop"], role="write", name="assistant")
    server = (
        StdioServerParams(**launch("--vault", "shop"), read_timeout_seconds=60)
        if transport == "stdio"
        else StreamableHttpServerParams(url=f"{served.url}/mcp", headers={"Authorization": f"Bearer {key.secret}"})
    )

    async with McpWorkbench(server) as workbench:
        agent, model = scripted(
            calling("read_page", path="deploys"),
            calling("write_page", path="deploys", content="Two approvals.\nNo Fridays.\n", base_version=1),
            calling("write_page", path="deploys", content="One approval.\nNo Fridays.\n", base_version=2),
            workbench=workbench,
        )

        async def turn():
            [result] = (await agent.run(task="Go on.")).messages[-2].content
            return result.is_error, json.loads(result.content)

        _, read = await turn()
        wiki.write("deploys", "One approval.\n", base_version=1)
        failed, conflict = await turn()
        _, written = await turn()

    assert (read["version"], read["content"]) == (1, "Two approvals.\n")
    assert (failed, conflict["version"], conflict["content"]) == (True, 2, "One approval.\n")
    assert "is at version 2" in str(model.create_calls[-1]["messages"])
    page = wiki.read("deploys")
    assert (written["version"], page.content, page.author) == (3, "One approval.\nNo Fridays.\n", "assistant")
    shown = {tool["name"]: tool["parameters"]["properties"] for tool in model.create_calls[0]["tools"]}
    assert shown == {name: tool.schema["properties"] for name, tool in TOOLS.items()}
