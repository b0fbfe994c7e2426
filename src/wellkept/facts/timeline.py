"""Facts as a view of claims.

The claims are read in the order in which they were said, never the order in which they arrived, so the same claims
always give the same facts.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from wellkept.facts.comparison import Relation, Standing
from wellkept.facts.statements import Statement
from wellkept.facts.verdicts import Verdict, judge
from wellkept.facts.versions import Ending, Version
from wellkept.records import Status
from wellkept.storage.rows import Action, Authority, Claim


def said_order(claim: Claim) -> tuple[datetime, bool, str, int, int, int]:
    """By time, then by position in the session. An amendment follows whatever was said at the same instant."""
    place = claim.episode.revision if claim.episode else claim.revision
    return claim.at, claim.action is not Action.ASSERT, claim.session or "", place, claim.span[0], claim.revision


class Timeline:
    """Every version of every fact that some claims amount to."""

    def __init__(self, claims: Iterable[Claim] = ()) -> None:
        self.versions: list[Version] = []
        self.pinned: dict[Version, None] = {}
        self._of_claim: dict[str, Version] = {}
        self._by_key: dict[str, Version] = {}
        self._comparer = Standing()
        self._standing: dict[int, Version] = {}
        self._tickets: dict[Version, int] = {}
        self._last_ticket = 0
        self._last: Claim | None = None
        self.extend(claims)

    def extend(self, claims: Iterable[Claim]) -> bool:
        """Add claims and return True, unless one was said before a claim already here: that needs a new timeline."""
        ordered = sorted(claims, key=said_order)
        if ordered and self._last and said_order(ordered[0]) < said_order(self._last):
            return False
        for claim in ordered:
            self._apply(claim)
            self._last = claim
        return True

    def version_of(self, claim_id: str) -> Version | None:
        """The fact that a claim asserts or, failing that, ended."""
        return self._of_claim.get(claim_id)

    def _apply(self, claim: Claim) -> None:
        target = self._of_claim.get(claim.target or "")
        if target and all(asserted.id != claim.target for asserted in target.claims):
            target = None  # a late arrival has turned the target into the ending of another fact
        if target:
            target.amended_at = claim.at
        match claim.action:
            case Action.CHANGE if target:
                self._change(target, claim)
            case Action.CORRECT if target:
                self._correct(target, claim)
            case Action.ASSERT | Action.CHANGE | Action.CORRECT:
                self._assert(claim)
            case Action.RETRACT if target:
                self._retire(target, "retracted", claim)
            case Action.RESTORE if target:
                target.ending = None
                self._stand(target)
            case Action.SETTLE if target:
                for rival in [rival for rival in target.rivals if rival.ending is None]:
                    self._retire(rival, "retracted", claim, target)
            case Action.RECONCILE if target:
                while target.rivals:
                    del target.rivals.popitem()[0].rivals[target]

    def _assert(self, claim: Claim) -> None:
        new = Version.of(claim)
        keyed = self._by_key.get(claim.key) if claim.key is not None else None
        relations = self._stand(new)
        if keyed and keyed in self._tickets:
            relations.setdefault(keyed, Relation.RESTATES if claim.text == keyed.lead.text else Relation.REPLACES)
        verdicts = {old: judge(claim, old, relation) for old, relation in relations.items()}
        verdicts = {old: verdict for old, verdict in verdicts.items() if verdict is not Verdict.NOTHING}

        if same := next((old for old, verdict in verdicts.items() if verdict is Verdict.RESTATES), None):
            self._withdraw(new)
            new = self._restate(same, claim)
            # Facts that stood side by side until now still do. Only a dispute can be decided by a repeat.
            verdicts = {old: verdict for old, verdict in verdicts.items() if old in same.rivals or old is keyed}
        elif not claim.deliberate and set(verdicts.values()) == {Verdict.ENDS}:
            self._withdraw(new)
            self._of_claim[claim.id] = next(iter(verdicts))
        else:
            self._record(new)

        for old, verdict in verdicts.items():
            if old is not new and old.ending is None:
                self._carry_out(verdict, old, new, claim, announced=relations[old] is Relation.REPLACES)
        self._index(new)

    def _carry_out(self, verdict: Verdict, old: Version, new: Version, claim: Claim, *, announced: bool) -> None:
        match verdict:
            case Verdict.REPLACES:
                # An announced change overtakes both sides of a dispute. A mere change of mind is one side's alone.
                rivals = [rival for rival in old.rivals if announced and rival.authority <= claim.authority]
                for former in (old, *rivals):
                    if former is not new and former.ending is None:
                        self._retire(former, "superseded", claim, new)
            case Verdict.PRECEDES if new.ending is None:
                self._retire(new, "superseded", claim, old, at=old.valid_from)
            case Verdict.ENDS:
                self._retire(old, "ended", claim)
            case Verdict.DISPUTES:
                old.rivals.setdefault(new, claim.at)
                new.rivals.setdefault(old, claim.at)

    def _restate(self, version: Version, claim: Claim) -> Version:
        self._of_claim[claim.id] = version
        if claim.authority is Authority.AGENT and version.authority > Authority.AGENT:
            return version  # an agent that repeats what it was told is no evidence for it
        version.claims.append(claim)
        if claim.deliberate and not version.lead.deliberate:
            version.lead = claim
        version.key = version.key or claim.key
        version.pinned |= claim.pinned
        return version

    def _change(self, target: Version, claim: Claim) -> None:
        while target.ending and target.ending.successor:
            target = target.ending.successor
        new = self._record(Version.of(claim))
        self._stand(new)
        for former in (target, *target.rivals):
            if former.ending is None:
                self._retire(former, "superseded", claim, new)
        _join_histories(target, new)

    def _correct(self, wrong: Version, claim: Claim) -> None:
        """The correction takes the wrong version's place, with its dates and, if it had one, its end."""
        right = self._record(Version.of(claim))
        right.told_at, right.ending = wrong.told_at, wrong.ending
        right.valid_from, right.valid_to = claim.valid_from or wrong.valid_from, claim.valid_to or wrong.valid_to
        for predecessor in wrong.predecessors():
            if predecessor.ending and predecessor.ending.status == "superseded":
                predecessor.ending = replace(predecessor.ending, successor=right)
        if right.ending is None:
            for rival in self._stand(right).keys() & wrong.rivals.keys():
                if rival.lead.text != claim.text:
                    right.rivals[rival] = rival.rivals[right] = wrong.rivals[rival]
        self._retire(wrong, "retracted", claim, right)
        _put_in_order(right.history)

    def _record(self, version: Version) -> Version:
        self.versions.append(version)
        self._of_claim[version.lead.id] = version
        return version

    def _retire(
        self, old: Version, status: Status, claim: Claim, successor: Version | None = None, at: datetime | None = None
    ) -> None:
        # An event's own date is when it takes place, not when the news of it took effect.
        stated = claim.valid_from if claim.kind != "event" or (claim.valid_from or claim.at) < claim.at else None
        began = min(old.valid_from, old.told_at)
        old.ending = Ending(status, at or max(stated or claim.at, began), claim, successor)
        self._withdraw(old)
        if successor:
            _join_histories(old, successor)
            successor.key = successor.key or old.key
            successor.pinned |= old.pinned and not successor.lead.deliberate
            self._index(successor)

    def _stand(self, version: Version) -> dict[Version, Relation]:
        """Let later claims be compared with `version`, and return how it relates to those that stood before."""
        self._withdraw(version)
        self._last_ticket += 1
        claim = version.lead
        related = self._comparer.meet(self._last_ticket, _statement(claim), claim.author)
        self._standing[self._last_ticket], self._tickets[version] = version, self._last_ticket
        self._index(version)
        return {self._standing[ticket]: relation for ticket, relation in related}

    def _withdraw(self, version: Version) -> None:
        self.pinned.pop(version, None)
        if (ticket := self._tickets.pop(version, None)) is not None:
            del self._standing[ticket]
            self._comparer.discard(ticket)

    def _index(self, version: Version) -> None:
        if version in self._tickets:
            if version.key is not None:
                self._by_key[version.key] = version
            if version.pinned:
                self.pinned[version] = None


def _join_histories(old: Version, new: Version) -> None:
    if old.history is new.history:
        return
    history, later = old.history, new.history
    for version in later:
        history.append(version)
        version.history, version.number = history, len(history)
    if len(later) > 1:  # two lines of versions meet, as when a change overtakes a dispute
        _put_in_order(history)


def _put_in_order(history: list[Version]) -> None:
    history.sort(key=lambda version: min(version.valid_from, version.told_at))
    for number, version in enumerate(history, 1):
        version.number = number


def _statement(claim: Claim) -> Statement:
    return Statement(
        claim.text,
        claim.span,
        claim.kind,
        claim.subject,
        claim.attribute,
        claim.value,
        claim.valid_from,
        claim.valid_to,
        claim.names,
    )
