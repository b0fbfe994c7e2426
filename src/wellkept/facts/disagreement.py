"""Whether a remembered fact contradicts something that a page says."""

import functools
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from wellkept.facts.comparison import vocabulary
from wellkept.facts.comparison.guards import about_different_things
from wellkept.facts.comparison.judging import Judge, Relation
from wellkept.facts.comparison.reading import LONGEST_STATEMENT, NUMBER, Lexicon, Reading
from wellkept.facts.comparison.shelf import Candidate, Entry, closest, gist
from wellkept.facts.extraction import describe
from wellkept.facts.page_statements import Outline, PagePart, is_set_aside, statements, topics
from wellkept.facts.statements import Utterance

_COMPARED = 3
_DOUBT = 0.1  # a false mark calls a true fact disputed, so the classifier must be surer than between two facts
_THE_PAGE = "the wiki"
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)  # a page holds until it is edited, so no date takes part
_BOUNDS = {"above": ">", "over": ">", "beyond": ">", "after": ">", "below": "<", "under": "<", "before": "<"}
_COMMANDING = frozenset({"do", "don't", "never", "always", "please"})
_DETERMINERS = frozenset({"the", "a", "an", "all", "any", "each", "every", "your", "it"})


class _Sentence(NamedTuple):
    text: str
    part: PagePart


def contradiction(fact: str, author: str, section: PagePart, page: Outline) -> str | None:
    """Return the sentence of a page's section that the fact cannot be true together with, if there is one."""
    comparison = _Comparison(fact, author, page)
    against = next((text for text, it in comparison.relations([section]) if it is not Relation.RESTATES), None)
    if against is None or any(it is Relation.RESTATES for _, it in comparison.relations(page)):
        return None  # if the page says so too, then whatever else it says is about something else
    return against


class _Comparison:
    """One fact against one page."""

    def __init__(self, fact: str, author: str, page: Outline) -> None:
        self._fact, self._author, self._page = fact, author, page
        self._topics = topics(fact[:LONGEST_STATEMENT])

    def relations(self, parts: Iterable[PagePart]) -> Iterable[tuple[str, Relation]]:
        """Yield those of the nearest sentences that bear on the fact, each with how it does."""
        speaking = (part for part in parts if not is_set_aside(part, self._page))
        said = [_Sentence(text, part) for part in speaking for text in statements(part.text)]
        nearness = {it: self._nearness(it) for it in said}
        nearest = sorted((it for it in nearness if nearness[it][0]), key=nearness.__getitem__, reverse=True)
        for sentence in [it for it in nearest if not self._is_about_another_section(it)][:_COMPARED]:
            if relation := self._relation(sentence, crowd=len(said)):
                yield sentence.text, relation

    def _nearness(self, sentence: _Sentence) -> tuple[int, int]:
        its = topics(sentence.text)
        return len(self._topics & its), -len(its - self._topics)

    def _is_about_another_section(self, sentence: _Sentence) -> bool:
        """As "In production…" is, for a sentence under "Staging" when there is a "Production" too."""
        own = sentence.part.trail
        for trail, depth in self._named_headings:
            is_sibling = depth < len(own) and own[:depth] == trail[:depth] and own[depth] != trail[depth]
            if is_sibling:
                said, here = topics(sentence.text), topics(own[depth])
                if not topics(trail[depth]) <= said and not (here - said and here <= self._topics):
                    return True
        return False

    @functools.cached_property
    def _named_headings(self) -> list[tuple[list[str], int]]:
        named = {name for part in self._page for name in part.trail}
        named = {name for name in named if set() < topics(name) <= self._topics}
        return [(part.trail, depth) for part in self._page for depth, name in enumerate(part.trail) if name in named]

    @functools.cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon()

    @functools.cached_property
    def _claimed(self) -> Entry | None:
        return self._entry(self._fact, self._author, 1)

    def _entry(self, text: str, author: str, turn: int) -> Entry | None:
        if (reading := self._lexicon.read(text)) is None:
            return None
        return Entry(turn, turn, describe(Utterance(text, "user", author, _ANY_TIME)), author, reading)

    def _relation(self, sentence: _Sentence, crowd: int) -> Relation | None:
        claimed = self._claimed
        stated = claimed and self._entry(sentence.text, _THE_PAGE, 0)
        if not claimed or not stated or (_is_event(claimed) and _is_instruction(stated.reading)):
            return None
        page, fact = stated.reading, claimed.reading
        if not fact.personal and (plain := _by_wording(page, fact, topics(sentence.part.heading))):
            return plain
        if page.negated != fact.negated and _bounds(page) and _bounds(fact):
            return None  # "above 200" and "not below 200" are two halves of one rule
        rarity, cosine = len(page.terms.keys() & fact.terms.keys()), float(gist(page) @ gist(fact))
        for _, affinity, lead in closest(1, [0], [cosine], {0: rarity}, crowd):
            if verdict := Judge(claimed, self._lexicon).weigh(Candidate(stated, affinity, lead, rarity, crowd)):
                doubt, relation = verdict
                return relation if relation is Relation.RESTATES or doubt <= _DOUBT else None
        return None


def _by_wording(page: Reading, fact: Reading, heading: set[str]) -> Relation | None:
    """What is plain without the classifier. The words of the heading go without saying."""
    if page.negated != fact.negated:
        denial, assertion = (page, fact) if page.negated else (fact, page)
        return Relation.CONFLICTS if _denies(denial, assertion, heading) else None
    if (page.terms.keys() ^ fact.terms.keys()) - page.numbers - fact.numbers - heading or _bounds(page) != _bounds(
        fact
    ):
        return None
    if page.numbers == fact.numbers:
        return Relation.RESTATES
    if not (page.numbers and fact.numbers):
        return None
    are_limits = page.numbers ^ fact.numbers <= _limits(page).keys() | _limits(fact).keys()
    return Relation.CONFLICTS if are_limits or not about_different_things(page, fact) else None


def _denies(denial: Reading, assertion: Reading, heading: set[str]) -> bool:
    """Whether it has the same words, with nothing but qualifiers left out."""
    denied = {term for term, place in denial.terms.items() if denial.words[place].folded not in vocabulary.NEGATIONS}
    left_out = (place for term, place in assertion.terms.items() if term not in denied | heading)
    return (
        len(denied) > 1
        and denied <= assertion.terms.keys() | heading
        and _bounds(denial) <= _bounds(assertion)
        and all(_is_qualifier(assertion, place, denied) for place in left_out)
    )


def _is_qualifier(reading: Reading, place: int, kept: set[str]) -> bool:
    """Whether a word lies in a phrase such as "above 200 euros" or "on Fridays", all of which is left out."""
    phrase = takewhile(lambda word: word.stem not in kept, reading.words[place::-1])
    return any(word.folded in vocabulary.PREPOSITIONS or word.folded in _BOUNDS for word in phrase)


def _limits(reading: Reading) -> dict[str, str]:
    """Each number that is a limit, with the side of it that is meant."""
    pairs = pairwise(reading.words)
    return {it.stem: _BOUNDS[before.folded] for before, it in pairs if it.roles & NUMBER and before.folded in _BOUNDS}


def _bounds(reading: Reading) -> set[str]:
    return set(_limits(reading).values())


def _is_event(entry: Entry) -> bool:
    return entry.statement.kind == "event" or entry.reading.words[entry.reading.verb].folded.endswith("ed")


def _is_instruction(reading: Reading) -> bool:
    first, *rest = reading.words
    return first.folded in _COMMANDING or bool(first.roles and rest and rest[0].folded in _DETERMINERS)
