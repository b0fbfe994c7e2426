"""Real AutoGen agents with scripted models, and ways to see what they were shown and what they kept."""

import json
import threading

from autogen_agentchat.agents import AssistantAgent
from autogen_core import FunctionCall
from autogen_core.models import CreateResult, ModelInfo, RequestUsage
from autogen_ext.models.replay import ReplayChatCompletionClient

import wellkept
from wellkept.recall.lines import OPENING

MODEL_INFO = ModelInfo(vision=True, function_calling=True, json_output=False, structured_output=False, family="unknown")


def scripted(*replies, name="support", **options):
    """Return an agent and its model. The model fails when it runs out of replies."""
    model = ReplayChatCompletionClient(replies, model_info=MODEL_INFO)
    return AssistantAgent(name, model, **options), model


def calling(tool, **arguments):
    call = FunctionCall(id="call", name=tool, arguments=json.dumps(arguments))
    return CreateResult(finish_reason="function_calls", content=[call], usage=RequestUsage(1, 1), cached=False)


def blocks(model, call=-1):
    texts = (str(message.content) for message in model.create_calls[call]["messages"])
    return [text for text in texts if text.startswith(OPENING)]


def block(model, call=-1):
    (only,) = blocks(model, call)
    return only


def episodes(vault):
    return [record for record in vault.export() if record["type"] == "episode"]


def kept(vault):
    return [(episode["role"], episode["speaker"], episode["text"]) for episode in episodes(vault)]


class FaultyTransport:
    """A real store that can be taken down, or made to hang until `answering` is set."""

    def __init__(self, real):
        self._real, self.location = real, real.location
        self.down = False
        self.reached, self.answering = threading.Event(), threading.Event()
        self.answering.set()

    def run(self, operation):
        self.reached.set()
        self.answering.wait()
        if self.down:
            raise wellkept.Unavailable("The store is down.")
        return self._real.run(operation)
