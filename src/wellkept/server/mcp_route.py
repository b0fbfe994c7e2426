"""MCP over Streamable HTTP, behind the same keys, rate limit and audit log as REST."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

from fastapi import FastAPI
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from wellkept.errors import Forbidden, InvalidInput
from wellkept.mcp import FEWEST_CHARACTERS, RESULT_CHARACTERS
from wellkept.mcp.reach import Reach
from wellkept.mcp.toolbox import Toolbox
from wellkept.operations import base
from wellkept.operations.fields import Also, Name
from wellkept.server.problems import fit_to_show, problem_response
from wellkept.server.rest import Door, query_parameters
from wellkept.store import Store
from wellkept.transports.keyed import KeyedTransport


class _Options(base.Request):
    """The URL's query, which is written by whoever sets up the client, and never by the model."""

    vault: Name | None = None
    also: Also = ()
    max_characters: Annotated[int, Field(ge=FEWEST_CHARACTERS)] = RESULT_CHARACTERS


def add_mcp(app: FastAPI, door: Door) -> None:
    route = _Route(door)
    for path in ("/mcp", "/mcp/"):
        app.add_route(path, route, ["POST", "GET", "DELETE"], name=path)  # type: ignore[arg-type]


class _Route:
    """Starlette hands the raw connection only to an endpoint that is not a function."""

    def __init__(self, door: Door) -> None:
        self._door = door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self._responder(Request(scope)))(scope, receive, send)

    async def _responder(self, request: Request) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
        try:
            caller = await self._door.admit(request)
            if request.method != "POST":
                response = problem_response(InvalidInput("This MCP server keeps no sessions. Use POST."), status=405)
                response.headers["Allow"] = "POST"
                return response
            toolbox = self._toolbox(caller, _options(request))
            return partial(await run_in_threadpool(_load_sdk), toolbox, self._door.limits.body_bytes)
        except Exception as error:
            return problem_response(error)

    def _toolbox(self, caller: KeyedTransport, options: _Options) -> Toolbox:
        key, store, vault = caller.key, Store(caller), options.vault
        if vault is None:
            writes = key.allows_anywhere("write")
            reach = partial(Reach.of_key, store, key, lambda name: self._door.gate.backend.settings_of(name).shared)
        else:
            for name in (vault, *options.also):
                if not key.allows("read", name):
                    raise Forbidden(f"This key does not grant read on the vault {name!r}.")
            writes = key.allows("write", vault)
            reach = partial(Reach.of_vault, store, vault, options.also, author=key.name, writes=writes)
        return Toolbox(reach, writes, options.max_characters, fit_to_show)


def _options(request: Request) -> _Options:
    parameters = query_parameters(request.scope["query_string"])
    single = [(name, value) for name, value in parameters if name != "also"]
    if len(dict(single)) < len(single):
        raise InvalidInput("Only also can be given more than once in the URL.")
    options = _Options(**dict(single), also=[value for name, value in parameters if name == "also"])
    if options.also and options.vault is None:
        raise InvalidInput("also: Give vault in the URL too.")
    return options


def _load_sdk() -> Callable[..., Awaitable[None]]:
    """It takes a second, which a server that is never asked for MCP need not spend."""
    from wellkept.mcp.sdk import serve_request

    return serve_request
