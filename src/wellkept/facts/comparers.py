"""Where a timeline learns how the words of a claim relate to those of the facts that stand."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from wellkept.facts.comparison import Relation, Standing
from wellkept.facts.statements import Statement
from wellkept.storage.rows import Claim

Related: TypeAlias = Sequence[tuple[str, Relation]]
"""The ids of earlier claims, each with how a claim relates to it."""


class Comparer(Protocol):
    def meet(self, ticket: int, claim: Claim) -> Related:
        """From now on the claim stands, under a ticket that is higher than any before."""

    def discard(self, ticket: int) -> None: ...

    def start_again(self) -> None: ...


class Classifying:
    """Asks the classifier. After a new start, it gives its old answers for as long as it is asked the same things.

    So a claim that arrives late costs comparisons only from its own place in time on.
    """

    def __init__(self) -> None:
        self._standing = Standing()
        self._calls: list[tuple[int, str | None, Related]] = []
        self._replayed = 0
        self._claim_ids: dict[int, str] = {}

    def meet(self, ticket: int, claim: Claim) -> Related:
        if not self._replays(ticket, claim.id):
            self._claim_ids[ticket] = claim.id
            met = self._standing.meet(ticket, statement_of(claim), claim.author)
            self._calls.append((ticket, claim.id, [(self._claim_ids[other], relation) for other, relation in met]))
        return self._calls[self._replayed - 1][2]

    def discard(self, ticket: int) -> None:
        if not self._replays(ticket, None):
            self._standing.discard(ticket)
            self._calls.append((ticket, None, ()))

    def start_again(self) -> None:
        self._replayed = 0

    def _replays(self, ticket: int, claim_id: str | None) -> bool:
        step, self._replayed = self._replayed, self._replayed + 1
        if step < len(self._calls) and self._calls[step][:2] == (ticket, claim_id):
            return True
        del self._calls[step:]
        self._standing.rewind(step)
        return False


class Recorded:
    """Looks up what was decided when each claim arrived, as a large vault does."""

    def __init__(self, related: Mapping[str, Related]) -> None:
        self._related = related

    def meet(self, ticket: int, claim: Claim) -> Related:
        return self._related.get(claim.id, ())

    def discard(self, ticket: int) -> None:
        pass

    def start_again(self) -> None:
        pass


def statement_of(claim: Claim) -> Statement:
    return Statement(*(getattr(claim, name) for name in Statement.__match_args__))
