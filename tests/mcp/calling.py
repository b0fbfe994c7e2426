"""Calling the tools as a client would, with no protocol in between."""

import json

from wellkept.mcp.reach import AGENT, Reach
from wellkept.mcp.toolbox import Toolbox


class Tools:
    def __init__(self, store, vault="ana", also=(), author=AGENT, writes=True, limit=8_000):
        reach = Reach.of_vault(store, vault, also, author=author, writes=writes)
        self.box = Toolbox(lambda: reach, writes, limit)

    def answer(self, tool, **arguments):
        answer = self.box.call(tool, arguments)
        assert json.loads(answer.text.encode()) == answer.fields
        assert len(answer.text) <= self.box.max_characters
        return answer

    def call(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert not answer.failed, answer.text
        return answer.fields

    def error(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert answer.failed
        return answer.fields


def follow(ask):
    """Ask with each cursor in turn, and join the parts as the manual says. Return the whole and their number."""
    whole, cursor, pieces, count = {}, "", "", 0
    while cursor is not None:
        part, count = dict(ask(cursor)), count + 1
        cursor = part.pop("next_cursor")
        if piece := part.pop("piece", None):
            pieces += piece["text"]
            if piece["last"]:
                part[piece["of"]], pieces = [json.loads(pieces)], ""
        for name, value in part.items():
            whole[name] = whole[name] + value if name in whole else value
    return whole, count
