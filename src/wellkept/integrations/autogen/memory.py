"""A vault as an AutoGen `Memory`."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing
from typing import Any, ClassVar, Self

from autogen_agentchat.base import TaskResult, TaskRunner
from autogen_core import CancellationToken, Component
from autogen_core.memory import Memory, MemoryContent, MemoryQueryResult, UpdateContextResult
from autogen_core.model_context import ChatCompletionContext
from autogen_core.models import AssistantMessage
from autogen_core.tools import BaseTool, StaticWorkbench
from pydantic import ValidationError

from wellkept.errors import Unavailable
from wellkept.integrations.autogen.capture import Event, Task, Transcript
from wellkept.integrations.autogen.config import BUDGET, TIMEOUT, VaultMemoryConfig
from wellkept.integrations.autogen.content import as_reference, in_full, metadata_of, text_of
from wellkept.integrations.autogen.context import RecallContext, block_source, show, turns_in
from wellkept.integrations.autogen.tools import RecallTool, RememberTool
from wellkept.integrations.briefing import NOTHING, brief
from wellkept.integrations.link import Failure, Result
from wellkept.integrations.outbox import Outbox
from wellkept.operations.base import explain
from wellkept.records import Recall
from wellkept.vault import Vault


class VaultMemory(Memory, Component[VaultMemoryConfig]):
    """Long-term memory in one wellkept vault.

    `vault` is a `Vault`, or the name of one in the store at `url`, or at the URL in the environment variable
    `url_env`. A server's key is in the variable `key_env`. `also` and `share_to` are those of `Store.vault`.
    Each turn is given at most `budget` tokens of memory, and waits at most `timeout` seconds for them.
    `session` names the conversation that `run` and `run_stream` keep.
    """

    component_config_schema = VaultMemoryConfig
    component_provider_override: ClassVar[str | None] = "wellkept.integrations.autogen.VaultMemory"

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # With an inherited provider, a subclass would be reloaded as its parent.
        cls.component_provider_override = vars(cls).get("component_provider_override")

    def __init__(
        self,
        vault: str | Vault,
        *,
        url: str | os.PathLike[str] | None = None,
        url_env: str | None = None,
        key_env: str | None = None,
        also: Iterable[str] | None = None,
        share_to: str | None = None,
        session: str | None = None,
        budget: int = BUDGET,
        timeout: float = TIMEOUT,
    ) -> None:
        try:
            self._options = VaultMemoryConfig(
                vault=vault.name if isinstance(vault, Vault) else vault,
                url=os.fspath(url) if isinstance(url, os.PathLike) else url,
                url_env=url_env,
                key_env=key_env,
                also=also,
                share_to=share_to,
                session=session,
                budget=budget,
                timeout=timeout,
            )
        except ValidationError as error:
            raise explain(error) from None
        self._link = self._options.link(vault)
        self._outbox = Outbox(self._link, origin="autogen")
        self._people: set[str] = set()

    @property
    def vault(self) -> Vault:
        """The vault itself, with which to correct a fact or read its history."""
        return self._link.vault()

    @property
    def failures(self) -> tuple[Failure, ...]:
        """The latest recalls and saves that failed while an agent ran on, oldest first."""
        return tuple(self._link.failures)

    @property
    def unsaved(self) -> int:
        """How many messages are waiting for the store to come back. The next run, or `close`, stores them."""
        return len(self._outbox)

    async def update_context(self, model_context: ChatCompletionContext) -> UpdateContextResult:
        """Replace this vault's block in the context, and return the ids of the items in it.

        If that fails, the agent answers without memory, and the error is logged and added to `failures`.
        """
        recall = await self._recall_for(model_context)
        try:
            await show(model_context, block_source(self._link), recall.text)
        except Exception as error:
            self._link.report("recall", error)
            recall = NOTHING
        return UpdateContextResult(memories=MemoryQueryResult(results=[as_reference(item) for item in recall.items]))

    async def query(
        self, query: str | MemoryContent, cancellation_token: CancellationToken | None = None, **kwargs: Any
    ) -> MemoryQueryResult:
        """Return the items that answer `query`, best first. Other keywords are those of `Vault.recall`."""
        text = text_of(query) if isinstance(query, MemoryContent) else query
        recall = await self._call(lambda vault: vault.recall(text, **kwargs), cancellation_token)
        return MemoryQueryResult(results=[in_full(item) for item in recall.items])

    async def add(self, content: MemoryContent, cancellation_token: CancellationToken | None = None) -> None:
        """Store text, Markdown or JSON as one fact, as the user's word."""
        text, metadata = text_of(content), metadata_of(content)
        await self._call(lambda _: self._link.remember_for_owner(text, metadata), cancellation_token)

    async def clear(self) -> None:
        """Erase this vault, with its history, and no other."""
        self._outbox.clear()
        receipt = await self._link.call(lambda vault: vault.erase())
        if not receipt.complete:
            raise Unavailable(
                f"The vault {self._link.name!r} is empty, but a reader kept its text in the database's log. "
                "Call clear() again to finish."
            )

    async def close(self) -> None:
        """Store any messages that are waiting, or raise. The store stays open, since others may be using it."""
        if not await self._outbox.send():
            message = f"The store cannot be reached, and {self.unsaved} messages are not saved. Call close() again."
            raise Unavailable(message) from self.failures[-1].error

    async def run(
        self,
        runner: TaskRunner,
        *,
        task: Task = None,
        cancellation_token: CancellationToken | None = None,
        output_task_messages: bool = True,
    ) -> TaskResult:
        """Run an agent or a team, as its own `run` does, and keep what was said."""
        events = self.run_stream(
            runner, task=task, cancellation_token=cancellation_token, output_task_messages=output_task_messages
        )
        async with aclosing(events):
            results = [event async for event in events if isinstance(event, TaskResult)]
        return results[-1]

    def run_stream(
        self,
        runner: TaskRunner,
        *,
        task: Task = None,
        cancellation_token: CancellationToken | None = None,
        output_task_messages: bool = True,
    ) -> AsyncGenerator[Event, None]:
        """Run an agent or a team, as its own `run_stream` does, and keep each message as it passes."""
        transcript = Transcript(runner, self._outbox, self._options, self._people)
        return transcript.stream(task, cancellation_token, output_task_messages)

    def context(self, inner: ChatCompletionContext | None = None) -> RecallContext:
        """Return a model context, around `inner` if given, that keeps recalled text out of an agent's saved state."""
        return RecallContext(inner)

    def tools(self) -> list[BaseTool[Any, Any]]:
        """Return `remember` and `recall`, for an agent's `tools=`."""
        return [RememberTool(self._link, self._options), RecallTool(self._link, self._options)]

    def workbench(self) -> StaticWorkbench:
        """Return the same tools for `workbench=`. An agent that has a workbench cannot also take `tools=`."""
        return StaticWorkbench(self.tools())

    async def _recall_for(self, context: ChatCompletionContext) -> Recall:
        messages = await context.get_messages()
        turns = turns_in(messages, self._people)
        is_first_turn = not any(isinstance(message, AssistantMessage) for message in messages)
        try:
            # AutoGen passes no cancellation token here, so only a deadline can end the wait.
            return await self._link.call(
                lambda vault: brief(vault, turns, budget=self._options.budget, profile=is_first_turn),
                timeout=self._options.timeout,
            )
        except Exception as error:
            self._link.report("recall", error)
            return NOTHING

    async def _call(self, work: Callable[[Vault], Result], cancellation_token: CancellationToken | None) -> Result:
        task = asyncio.create_task(self._link.call(work))
        if cancellation_token:
            cancellation_token.link_future(task)
        return await task

    def _to_config(self) -> VaultMemoryConfig:
        return self._options.to_save(self._link)

    @classmethod
    def _from_config(cls, config: VaultMemoryConfig) -> Self:
        return cls(**config.model_dump())
