"""Following relations, for a question whose answer never names what it asks about.

"Who manages the owner of billing?" matches "Priya owns billing". The answer is among Priya's facts.
"""

from collections.abc import Iterable, Iterator

from wellkept.facts.graph import targets
from wellkept.facts.versions import Version
from wellkept.language.words import words
from wellkept.recall.findings import Finding
from wellkept.recall.view import View

_STARTS = 8  # only the best findings are followed
_STEPS = 2
_BRANCHES = 2
_HUB = 50  # an entity with more claims than this is related to everything, and leads nowhere


def with_related(query: str, asked: frozenset[str], found: Iterable[Finding]) -> Iterator[Finding]:
    """Yield `found`, and after each relation of an entity in the query, what is known of its other end."""
    named: dict[View, set[str]] = {}
    for rank, finding in enumerate(found):
        yield finding
        view, version = finding.view, finding.version
        if rank < _STARTS and version and targets(version.lead) and version.stands(view.moment):
            if view not in named:
                named[view] = _named(view, query)
            for related in _follow(view, version, asked, named[view], _STEPS):
                yield Finding.of_fact(view, related, finding.score)


def _named(view: View, query: str) -> set[str]:
    graph = view.graph
    named = graph.named_in(query)
    return named | {graph.keys(view.mirror.settings.owner)[0]} if "my" in words(query) else named


def _follow(view: View, relation: Version, asked: frozenset[str], visited: set[str], steps: int) -> Iterator[Version]:
    graph, claim = view.graph, relation.lead
    ends = dict.fromkeys(graph.keys(name)[0] for name in (claim.subject or "", *targets(claim)))
    if visited.isdisjoint(ends):
        return
    for end in ends:
        if end in visited or graph.mentions(end) > _HUB:
            continue
        overlap = {
            version: len(asked & view.mirror.stems(version.lead.text))
            for version in graph.versions(end, view.timeline)
            if version is not relation and version.stands(view.moment) and view.shows_fact(version)
        }
        # "Reports to" answers "who manages" without sharing a word, so with no better lead any relation will do.
        leads = [v for v in overlap if overlap[v]] or [v for v in overlap if targets(v.lead) and steps == _STEPS]
        for version in sorted(leads, key=lambda lead: -overlap[lead])[:_BRANCHES]:
            yield version
            if steps > 1 and targets(version.lead):
                yield from _follow(view, version, asked, visited | {end}, steps - 1)
