"""Tools with which a model remembers and recalls. No argument names a vault: each tool is bound to one."""

from typing import Any, Self, TypeVar, final

from autogen_core import CancellationToken, Component
from autogen_core.tools import BaseTool
from pydantic import BaseModel, Field

from wellkept.integrations.autogen.config import VaultMemoryConfig
from wellkept.integrations.link import Link
from wellkept.storage.rows import SHORT_ID

Arguments = TypeVar("Arguments", bound=BaseModel)


class RememberArguments(BaseModel):
    text: str = Field(description="One statement that stands alone and names whom it is about.")


class RecallArguments(BaseModel):
    query: str = Field(description="A question or a few keywords.")


class _VaultTool(BaseTool[Arguments, Any], Component[VaultMemoryConfig]):
    """A tool that is a component, so that an agent which has it can still be dumped."""

    component_config_schema = VaultMemoryConfig
    _declaration: tuple[type[Arguments], str, str]
    """Its arguments, name and description."""

    def __init__(self, link: Link, options: VaultMemoryConfig) -> None:
        arguments, name, description = self._declaration
        super().__init__(arguments, str, name, description)
        self._link, self._options = link, options

    def _to_config(self) -> VaultMemoryConfig:
        return self._options.to_save(self._link)

    @classmethod
    def _from_config(cls, config: VaultMemoryConfig) -> Self:
        return cls(config.link(config.vault), config)


@final
class RememberTool(_VaultTool[RememberArguments]):
    """Stores a fact in a vault, as the assistant's word."""

    component_provider_override = "wellkept.integrations.autogen.RememberTool"
    _declaration = RememberArguments, "remember", "Store one fact in long-term memory, for later conversations."

    async def run(self, args: RememberArguments, cancellation_token: CancellationToken) -> str:
        # A model chose these words, so they must not pass for the user's.
        fact = await self._link.call(lambda vault: vault.remember(args.text, by="assistant"))
        withheld = f" Withheld, since secrets are not stored: {', '.join(fact.withheld)}." if fact.withheld else ""
        return f"Remembered as {fact.id[:SHORT_ID]}.{withheld}"


@final
class RecallTool(_VaultTool[RecallArguments]):
    """Searches a vault."""

    component_provider_override = "wellkept.integrations.autogen.RecallTool"
    _declaration = RecallArguments, "recall", "Search long-term memory for what was said in earlier conversations."

    async def run(self, args: RecallArguments, cancellation_token: CancellationToken) -> str:
        budget, timeout = self._options.budget, self._options.timeout
        recall = await self._link.call(lambda vault: vault.recall(args.query, budget=budget), timeout=timeout)
        return recall.text or "Nothing was found."
