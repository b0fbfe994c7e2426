"""Deciding what goes from a vault to a shared one, and taking it back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from pydantic import StrictBool

from wellkept.errors import Conflict, NotFound
from wellkept.facts.scope_copies import quote_of, shared_wording
from wellkept.facts.versions import STANDING, Version
from wellkept.operations.backend import Backend
from wellkept.operations.base import Result, Role, VaultOperation
from wellkept.operations.delivery import deliver, shared_target, shared_vault
from wellkept.operations.fields import Name
from wellkept.operations.jobs import existing_vault
from wellkept.operations.merging import receipt_for
from wellkept.operations.reads import fact_of
from wellkept.recall.view import View
from wellkept.records import Fact, Receipt, Status
from wellkept.records.sharing import Proposal, ProposalState, Sharing
from wellkept.storage.origins import remove_episodes
from wellkept.storage.rows import SHORT_ID, Action, Claim
from wellkept.storage.sharing import (
    StoredProposal,
    add_proposal,
    is_automatic,
    read_copies,
    read_proposals,
    set_automatic,
    set_state,
)
from wellkept.storage.vaults import StoredVault, find_vault
from wellkept.storage.writer import write_to_existing

# A fact that was said several times has a proposal for each time. The first of these states among them is its own.
_PRECEDENCE: tuple[ProposalState, ...] = ("withdrawing", "sending", "shared", "withdrawn", "declined", "proposed")
_MAY_HAVE_A_COPY: tuple[ProposalState, ...] = _PRECEDENCE[:3]


@dataclass(frozen=True, slots=True)
class _Shareable:
    """A fact, or the words that ended one without replacing it."""

    id: str
    lead: Claim
    claims: dict[str, Claim]
    status: Status

    @classmethod
    def named(cls, view: View, id: str) -> "_Shareable":
        version = view.find_fact(id)
        if ended_by := _ending_named(version, id):
            holds = version.ending is not None and version.ending.claim is ended_by
            return cls(ended_by.id, ended_by, {ended_by.id: ended_by}, "current" if holds else "superseded")
        return cls(version.id, version.lead, {it.id: it for it in version.claims}, version.status(view.moment))

    def deciding(self, proposals: Sequence[StoredProposal]) -> StoredProposal | None:
        its_own = (proposal for proposal in proposals if proposal.claim in self.claims)
        return min(its_own, key=lambda proposal: _PRECEDENCE.index(proposal.state), default=None)

    def shown(self, proposal: StoredProposal, state: ProposalState) -> Proposal:
        claim = self.claims[proposal.claim]
        return Proposal(
            self.id, proposal.to, state, shared_wording(claim), quote_of(claim), claim.kind, claim.author, claim.at
        )


class ListProposals(VaultOperation[list[Proposal]]):
    route = "GET /proposals"
    role = "read"

    include_past: StrictBool = False

    def run(self, backend: Backend) -> list[Proposal]:
        if not (vault := find_vault(backend.database, self.vault)) or not (stored := _stored(backend, vault)):
            return []
        with backend.mirror(self.vault) as mirror:
            return [
                fact.shown(proposal, proposal.state)
                for fact, proposal in _by_fact(View(mirror), stored)
                if self.include_past or (proposal.state in ("proposed", "sending") and fact.status in STANDING)
            ]


class FactSharing(VaultOperation[Result], Generic[Result]):
    """An operation on one fact's way to one shared vault."""

    role: ClassVar[Role] = "write"

    id: Name
    to: Name

    @classmethod
    def is_repeatable(cls) -> bool:
        return True  # and a retry must run, since the first attempt may have stopped between two transactions

    def reaches(self) -> list[tuple[str, Role]]:
        return [(self.vault, self.role), (self.to, "write")]

    def _fact(self, backend: Backend) -> _Shareable:
        with backend.mirror(self.vault) as mirror:
            return _Shareable.named(View(mirror), self.id)

    def _never(self, done: str) -> NotFound:
        return NotFound(f"The fact {self.id} was never {done} {self.to!r}. To see which were, list the proposals.")


class Share(FactSharing[Fact]):
    route = "POST /share"

    needs_a_proposal: ClassVar[bool] = False

    def run(self, backend: Backend) -> Fact:
        target, fact = shared_target(backend, self.vault, self.to), self._fact(backend)
        if fact.status not in STANDING:
            raise Conflict(f"The fact {fact.id} is {fact.status}, and only one that stands can be shared.")
        with write_to_existing(backend.database, existing_vault(backend, self.vault).id) as writer:
            proposal = fact.deciding(read_proposals(writer.connection, writer.vault, self.to))
            if proposal is None and self.needs_a_proposal:
                raise self._never("proposed for")
            proposal = proposal or add_proposal(writer, fact.lead.id, self.to, "sending")
            set_state(writer, [proposal], "sending")
        (copy,) = deliver(backend, writer.vault, target, [(proposal, fact.claims[proposal.claim])], automatic=False)
        return fact_of(backend, self.to, copy.claim)


class Accept(Share):
    route = "POST /proposals/accept"

    needs_a_proposal = True


class Decline(FactSharing[Proposal]):
    route = "POST /proposals/decline"

    def reaches(self) -> list[tuple[str, Role]]:
        return [(self.vault, self.role)]

    def run(self, backend: Backend) -> Proposal:
        fact = self._fact(backend)
        with write_to_existing(backend.database, existing_vault(backend, self.vault).id) as writer:
            if (proposal := fact.deciding(read_proposals(writer.connection, writer.vault, self.to))) is None:
                raise self._never("proposed for")
            if proposal.state in _MAY_HAVE_A_COPY:
                raise Conflict(f"The fact {fact.id} has been sent to {self.to!r} already. Unshare it instead.")
            set_state(writer, [proposal], "declined")
        return fact.shown(proposal, "declined")


class Unshare(FactSharing[Receipt]):
    route = "POST /unshare"

    def run(self, backend: Backend) -> Receipt:
        database, source = backend.database, existing_vault(backend, self.vault)
        proposals = [it for it in self._proposals(backend, source) if it.state not in ("proposed", "declined")]
        if not proposals:
            raise self._never("shared with")
        with write_to_existing(database, source.id) as writer:
            set_state(writer, proposals, "withdrawing")
        counts = {}
        if target := find_vault(database, self.to):  # if it has been erased, so has the copy
            with write_to_existing(database, target.id) as writer:
                episodes = {copy.episode for copy in read_copies(writer.connection, target.id, proposals)}
                counts = remove_episodes(database, writer, episodes)
        with write_to_existing(database, source.id) as writer:
            set_state(writer, proposals, "withdrawn")
        return receipt_for(backend, self.to, counts)

    def _proposals(self, backend: Backend, source: StoredVault) -> list[StoredProposal]:
        stored = _stored(backend, source, self.to)
        try:
            claims = set(self._fact(backend).claims)
        except NotFound:  # the original may have been rolled back since
            claims = {it.claim for it in stored if len(self.id) >= SHORT_ID and it.claim.startswith(self.id)}
        return [proposal for proposal in stored if proposal.claim in claims]


class ReadSharing(VaultOperation[Sharing]):
    route = "GET /sharing"
    role = "read"

    def run(self, backend: Backend) -> Sharing:
        vault = shared_vault(backend, self.vault)
        with backend.database.reading(vault.id) as connection:
            return Sharing(is_automatic(connection, vault.id))


class SetSharing(VaultOperation[Sharing]):
    route = "POST /sharing"
    role = "admin"

    automatic: StrictBool

    def run(self, backend: Backend) -> Sharing:
        with write_to_existing(backend.database, shared_vault(backend, self.vault).id) as writer:
            set_automatic(writer, self.automatic)
        return Sharing(self.automatic)


def _stored(backend: Backend, vault: StoredVault, to: str | None = None) -> list[StoredProposal]:
    with backend.database.reading(vault.id) as connection:
        return read_proposals(connection, vault, to)


def _by_fact(view: View, stored: Sequence[StoredProposal]) -> Iterator[tuple[_Shareable, StoredProposal]]:
    """Each fact once for each shared vault, with the proposal that decides its state."""
    facts: dict[str, _Shareable] = {}
    proposals: dict[tuple[str, str], list[StoredProposal]] = defaultdict(list)
    for proposal in stored:
        if view.mirror.ids_like(proposal.claim) and view.timeline.version_of(proposal.claim):
            fact = _Shareable.named(view, proposal.claim)
            proposals[facts.setdefault(fact.id, fact).id, proposal.to].append(proposal)
    for (id, _), its_own in proposals.items():
        if deciding := facts[id].deciding(its_own):
            yield facts[id], deciding


def _ending_named(version: Version, id: str) -> Claim | None:
    """The id of words such as "the freeze is lifted" leads to the fact that they ended."""
    endings = (it.claim for it in version.endings if it.claim.action is Action.ASSERT)
    return next((claim for claim in endings if claim.id.startswith(id)), None)
