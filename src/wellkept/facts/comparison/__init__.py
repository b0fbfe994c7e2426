"""How a new statement bears on the ones that already stand. See docs/comparison.md."""

from wellkept.facts.comparison.judging import Relation
from wellkept.facts.comparison.standing import Standing

__all__ = ["Relation", "Standing"]
