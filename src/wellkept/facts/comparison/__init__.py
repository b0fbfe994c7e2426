"""How a new statement bears on the ones that already stand. See docs/comparison.md."""

from wellkept.facts.comparison.standing import Relation, Standing

__all__ = ["Relation", "Standing"]
