"""The optional language model: how it is configured, and what passes to and from it."""

import math
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import TYPE_CHECKING, Any

from wellkept.errors import InvalidInput, MissingExtra, ModelError
from wellkept.records import Problem

if TYPE_CHECKING:
    from wellkept.models.llm_clients import Client


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    data: str
    """Stored text, as JSON. It is never part of the instructions."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    input_tokens: int
    output_tokens: int


class CallFailed(ModelError):
    """A call brought no usable reply. It carries a code, because a provider's own words can repeat the prompt."""

    def __init__(self, problem: Problem, detail: str = "", *, free: bool = False) -> None:
        super().__init__(f"The call to the language model failed: {problem}{f' ({detail})' if detail else ''}.")
        self.problem: Problem = problem
        self.free = free
        """Whether it is certain that the provider charged nothing."""


@dataclass(frozen=True, eq=False)
class LLMExtractor:
    """Has a language model look for facts in the background. Give one to `wellkept.open`.

    `model` is a pydantic-ai model or model string, or an AutoGen `ChatCompletionClient`. With `base_url`, it is the
    name of a model on that OpenAI-compatible endpoint.
    """

    model: InitVar[Any]
    _: KW_ONLY
    base_url: InitVar[str | None] = None
    api_key: InitVar[str | None] = None
    builtin: bool = True
    """Whether the built-in extractor runs too, inline, so that the model only adds what it missed."""
    background: bool = True
    """Whether a thread works the jobs. Without one they wait for `Store.run_jobs`, or for another process."""
    attempts: int = 3
    backoff: float = 5
    """Seconds before the second attempt. Each later wait is four times as long."""
    timeout: float = 120
    batch_characters: int = 6_000
    reply_tokens: int = 4_000
    calls_per_day: int | None = None
    tokens_per_day: int | None = None
    total_calls: int | None = None
    total_tokens: int | None = None
    _client: "Client" = field(init=False, repr=False)

    def __post_init__(self, model: Any, base_url: str | None, api_key: str | None) -> None:
        for name, least in _LEAST.items():
            _check_number(name, getattr(self, name), least)
        for name in _CAPS:
            if (cap := getattr(self, name)) is not None:
                _check_number(name, cap, 0)
                if name in _TOKEN_CAPS and cap <= self.reply_tokens:
                    raise InvalidInput(
                        f"{name}: {cap} allows no call, since each sets aside its prompt and {self.reply_tokens} "
                        f"tokens of reply. Raise {name}, or lower reply_tokens."
                    )
        try:
            from wellkept.models.llm_clients import client_for
        except ImportError as error:
            raise MissingExtra.named("llm", "The LLM extractor") from error
        object.__setattr__(self, "_client", client_for(model, base_url, api_key))


_LEAST = {"attempts": 1, "backoff": 0.0, "timeout": 0.001, "batch_characters": 1_000, "reply_tokens": 1}
_TOKEN_CAPS = ("tokens_per_day", "total_tokens")
_CAPS = ("calls_per_day", "total_calls", *_TOKEN_CAPS)


def _check_number(name: str, value: Any, least: float) -> None:
    whole = isinstance(least, int)
    if type(value) not in ((int,) if whole else (int, float)) or not least <= value < math.inf:
        raise InvalidInput(f"{name}: It must be a {'whole ' if whole else ''}number, at least {least:g}.")
