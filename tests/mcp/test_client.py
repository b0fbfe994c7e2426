"""The SDK's own client against both transports. It runs under both versions of the SDK, and never skips."""

import json
import os
from contextlib import asynccontextmanager
from importlib import metadata

import mcp
import pytest
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

MAJOR = os.environ.get("WELLKEPT_TEST_MCP_MAJOR", "1")


@asynccontextmanager
async def session_over(transport):
    if MAJOR == "1":
        async with transport as (incoming, outgoing, *_), mcp.ClientSession(incoming, outgoing) as session:
            await session.initialize()
            yield session
    else:
        async with mcp.Client(transport) as client:
            assert client.protocol_version >= "2026"  # so the server is on version 2 as well
            yield client


@asynccontextmanager
async def over_http(url, key):
    httpx = __import__("httpx" if MAJOR == "1" else "httpx2")
    async with (
        httpx.AsyncClient(headers={"Authorization": f"Bearer {key.secret}"}, trust_env=False, timeout=60) as http,
        session_over(streamable_http_client(f"{url}/mcp", http_client=http)) as session,
    ):
        yield session


def test_the_sdk_is_the_version_that_was_to_be_tested():
    assert metadata.version("mcp").partition(".")[0] == MAJOR


@pytest.mark.parametrize("transport", ["stdio", "http", "stdio to a server"])
async def test_the_client_reads_writes_and_meets_a_conflict(transport, served, launch):
    key, wiki = served.local.keys.create(vaults=["ana"], role="write", name="Cy"), served.local.vault("ana").wiki
    remote = {"url": served.url, "WELLKEPT_KEY": key.secret} if transport == "stdio to a server" else {}
    command = mcp.StdioServerParameters(**launch("--vault", "ana", "--as", "Cy", **remote))

    async with over_http(served.url, key) if transport == "http" else session_over(stdio_client(command)) as session:

        async def call(tool, **arguments):
            result = (await session.call_tool(tool, arguments)).model_dump(by_alias=True)
            [block] = result["content"]
            assert json.loads(block["text"]) == result["structuredContent"]
            return result["isError"], result["structuredContent"]

        listed = [tool.name for tool in (await session.list_tools()).tools]
        _, written = await call("write_page", path="deploys", content='{"approvals": 2}', base_version=0, note="null")
        _, read = await call("read_page", path="deploys")
        wiki.write("deploys", "One approval.", base_version=1)
        failed, conflict = await call("write_page", path="deploys", content="Three.", base_version=1)
        _, fact = await call("remember", text="Ana keeps bees.")
        _, recalled = await call("recall", query="bees")
        nothing = await call("list_pages", prefix="none")

    assert listed[:4] == ["get_schema", "search_wiki", "read_page", "write_page"]
    assert read == written | {"next_cursor": None}
    assert (read["content"], read["note"], read["author"]) == ('{"approvals": 2}', "null", "Cy")
    assert (failed, conflict["version"], conflict["content"]) == (True, 2, "One approval.")
    assert wiki.read("deploys").content == "One approval."
    assert [item["id"] for item in recalled["items"]] == [fact["id"]]
    assert nothing == (False, {"items": [], "next_cursor": None})
