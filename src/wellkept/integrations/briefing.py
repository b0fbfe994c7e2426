"""What an agent is told before it speaks."""

from collections.abc import Sequence
from dataclasses import replace

from wellkept import limits
from wellkept.integrations.turns import Turn, query_for
from wellkept.recall.lines import quote
from wellkept.records import Item, Recall
from wellkept.storage.rows import SHORT_ID
from wellkept.vault import Vault

NOTHING = Recall("", "", ())


def brief(vault: Vault, turns: Sequence[Turn], *, budget: int, profile: bool) -> Recall:
    """Recall what bears on the latest turns, and is not among them. The items are those that the text shows."""
    query = query_for(turns)
    if not query:
        return replace(NOTHING, text=vault.profile(budget=budget).text) if profile else NOTHING
    visible = [turn.text for turn in turns[-limits.BATCH_MESSAGES :]]
    recall = vault.recall(query, budget=budget, profile=profile, visible=visible)
    return replace(recall, items=tuple(item for item in recall.items if _is_shown(item, recall.text)))


def _is_shown(item: Item, text: str) -> bool:
    """A fact may be shown as itself, or by the passage that it came from."""
    if item.type == "page":
        return "\n" + quote(item.id)[:-1] in text
    return any(f"\n[{id[:SHORT_ID]}] " in text for id in (item.id, *(it.episode or item.id for it in item.sources)))
