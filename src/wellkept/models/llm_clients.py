"""One request to a pydantic-ai model or an AutoGen client. Nothing imports this until an extractor is configured."""

import copy
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeAlias

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model, infer_model
from pydantic_ai.settings import ModelSettings

from wellkept.errors import InvalidInput, MissingExtra
from wellkept.models.llm import Prompt, Reply

Client: TypeAlias = Callable[[Prompt, int], Awaitable[Reply]]
"""Sends a prompt once, asking for a reply of at most so many tokens."""


def client_for(model: Any, base_url: str | None, api_key: str | None) -> Client:
    if base_url is not None:
        return partial(_ask_pydantic_ai, _compatible_model(model, base_url, api_key))
    if api_key is not None:
        raise InvalidInput("api_key goes with base_url. A provider reads its key from its own environment variable.")
    if isinstance(model, str | Model):
        return partial(_ask_pydantic_ai, _inferred_model(model))
    autogen = sys.modules.get("autogen_core.models")  # whoever has one of its clients has imported it
    if autogen and isinstance(model, autogen.ChatCompletionClient):
        return partial(_ask_autogen, model)
    raise InvalidInput(
        f"model: It must be a pydantic-ai model or model string, or an AutoGen client, not {type(model).__name__}."
    )


def _inferred_model(model: str | Model) -> Model:
    try:
        return infer_model(model)
    except ImportError as error:
        raise MissingExtra(str(error)) from error
    except (UserError, ValueError) as error:
        raise InvalidInput(f"model: {error}") from error


def _compatible_model(name: Any, base_url: str, api_key: str | None) -> Model:
    if not isinstance(name, str) or not name.strip():
        raise InvalidInput("model: With base_url, it must be the name of a model on that endpoint.")
    if not isinstance(base_url, str) or not base_url.lower().startswith(("http://", "https://")):
        raise InvalidInput("base_url: It must be an http:// or https:// URL, such as http://127.0.0.1:8080/v1")
    try:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
    except ImportError as error:
        raise MissingExtra.named("llm", "An OpenAI-compatible endpoint") from error
    # Unlike OpenAI's own provider, this one never sends OPENAI_API_KEY to somebody else's server.
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("endpoint", base_url=base_url, api_key=api_key))


async def _ask_pydantic_ai(model: Model, prompt: Prompt, reply_tokens: int) -> Reply:
    request = ModelRequest.user_text_prompt(prompt.data, instructions=prompt.instructions)
    settings = ModelSettings(max_tokens=reply_tokens, max_retries=0)  # retries that the SDK made would go uncounted
    async with model:
        # An application's tracing must not become a second destination for what its users said.
        response = await model_request(model, [request], model_settings=settings, instrument=False)
    return Reply(response.text or "", response.usage.input_tokens, response.usage.output_tokens)


async def _ask_autogen(client: Any, prompt: Prompt, reply_tokens: int) -> Reply:
    """AutoGen's clients have no common setting for the length of a reply, so their own applies."""
    from autogen_core.models import SystemMessage, UserMessage

    own = _without_retries(client)
    try:
        result = await own.create(
            [SystemMessage(content=prompt.instructions), UserMessage(content=prompt.data, source="user")]
        )
    finally:
        if own is not client and "http_client" not in own._raw_config:
            await own.close()
    text = result.content if isinstance(result.content, str) else ""
    return Reply(text, result.usage.prompt_tokens, result.usage.completion_tokens)


def _without_retries(client: Any) -> Any:
    """Copy an OpenAI, Azure or Anthropic client, which rebuilds its SDK client from its configuration.

    The application's own client keeps its retries, and its connections stay on the application's event loop.
    """
    if not hasattr(client, "_raw_config") or not hasattr(getattr(client, "_client", None), "max_retries"):
        return client
    own = copy.copy(client)
    if own._client is client._client:
        return client
    own._client.max_retries = 0
    return own
