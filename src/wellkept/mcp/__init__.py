"""The tools that a model is given, and their serving over MCP. Only `sdk.py` knows the protocol.

A client waits only seconds for the list of tools, so listing them imports nothing of the store.
"""

RESULT_CHARACTERS = 40_000
"""The longest result, unless the client's set-up names another limit."""
FEWEST_CHARACTERS = 4_000
"""The lowest limit that it can name."""
