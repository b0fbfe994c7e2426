"""What an agent is told before it speaks."""

from collections.abc import Sequence
from dataclasses import replace

from wellkept import limits
from wellkept.integrations.echoes import without_turns
from wellkept.integrations.turns import Turn, query_for
from wellkept.models.tokens import count_tokens
from wellkept.records import Item, Recall
from wellkept.storage.rows import SHORT_ID
from wellkept.vault import Vault

NOTHING = Recall("", "", ())

_ITEMS = 20
_ATTEMPTS = 4
_WORTH_ASKING_AGAIN = 0.2  # of the budget


def brief(vault: Vault, turns: Sequence[Turn], *, budget: int, profile: bool) -> Recall:
    """Recall what bears on the latest turns, and is not among them, within `budget` tokens.

    The turns are in the vault too, where they match their own words best. Their lines are dropped, and if that
    frees much of the budget, the vault is asked for that much more.
    """
    query = query_for(turns)
    if not query:
        return replace(NOTHING, text=vault.profile(budget=budget).text) if profile else NOTHING
    limit = min(_ITEMS + len(turns), limits.RECALL_ITEMS)
    best, allowance = NOTHING, budget
    for _ in range(_ATTEMPTS):
        recall = vault.recall(query, budget=allowance, limit=limit, profile=profile)
        text = without_turns(recall.text, turns)
        if (size := count_tokens(text)) > budget:
            break
        best = Recall(recall.id, text, tuple(item for item in recall.items if _is_shown(item, text)))
        needed = budget + count_tokens(recall.text) - size
        if needed - allowance <= _WORTH_ASKING_AGAIN * budget:
            break
        allowance = needed
    return best


def _is_shown(item: Item, text: str) -> bool:
    """A fact may be shown as itself, or by the passage that it came from."""
    return any(f"\n[{id[:SHORT_ID]}] " in text for id in (item.id, *(source.episode for source in item.sources)))
