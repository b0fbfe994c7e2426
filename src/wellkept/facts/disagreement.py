"""Whether a remembered fact contradicts something that a page says."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from wellkept.facts.comparison.guards import about_different_things
from wellkept.facts.comparison.judging import Judge, Relation
from wellkept.facts.comparison.reading import LONGEST_STATEMENT, Lexicon
from wellkept.facts.comparison.shelf import Candidate, Entry, closest, gist
from wellkept.facts.extraction import describe
from wellkept.facts.statements import Utterance
from wellkept.language.sentences import sentences
from wellkept.language.words import STOP_WORDS, stems, words

_COMPARED = 3
_THE_PAGE = "the wiki"
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)  # a page holds until it is edited, so no date takes part
_MARKUP = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?|\*+|`|\[\[|\]\]|\\(?=\W)", re.MULTILINE)
_QUOTATION = re.compile(r"^\s*>.*$", re.MULTILINE)


def contradiction(fact: str, author: str, section: str) -> str | None:
    """Return the sentence of a page's section that the fact cannot be true together with, if there is one."""
    topics = _topics(fact[:LONGEST_STATEMENT])
    shared = {sentence: len(topics & _topics(sentence)) for sentence in _sentences(section)}
    if not (likeliest := sorted(filter(shared.get, shared), key=lambda it: -shared[it])[:_COMPARED]):
        return None
    lexicon = Lexicon()
    if (claimed := _entry(fact, author, 1, lexicon)) is None:
        return None
    stated = [entry for sentence in likeliest if (entry := _entry(sentence, _THE_PAGE, 0, lexicon))]
    judge = Judge(claimed, lexicon)
    relations = {it.statement.text: _relation(judge, it, claimed, len(shared)) for it in stated}
    if Relation.RESTATES in relations.values():
        return None  # the page says so too, so whatever else it says is about something else
    return next((sentence for sentence, relation in relations.items() if relation), None)


def _relation(judge: Judge, stated: Entry, claimed: Entry, crowd: int) -> Relation | None:
    page, fact = stated.reading, claimed.reading
    if page.terms.keys() - page.numbers == fact.terms.keys() - fact.numbers and not fact.personal:
        if (page.numbers, page.negated) == (fact.numbers, fact.negated):
            return Relation.RESTATES
        if page.negated != fact.negated or (page.numbers and fact.numbers and not about_different_things(page, fact)):
            return Relation.CONFLICTS
    rarity, cosine = len(page.terms.keys() & fact.terms.keys()), float(gist(page) @ gist(fact))
    for _, affinity, lead in closest(1, [0], [cosine], {0: rarity}, crowd):
        if verdict := judge.weigh(Candidate(stated, affinity, lead, rarity, crowd)):
            return verdict[1]
    return None


def _sentences(section: str) -> Iterator[str]:
    """What the page itself states, which leaves out what it quotes."""
    for paragraph in re.split(r"\n\s*\n|\n(?=\s*(?:[-*+|]|\d+[.)])\s)", _QUOTATION.sub("", section)):
        text = " ".join(_MARKUP.sub("", paragraph).split())
        yield from (text[start:end] for start, end in sentences(text))


def _topics(text: str) -> set[str]:
    return set(stems([word for word in words(text) if word not in STOP_WORDS]))


def _entry(text: str, author: str, turn: int, lexicon: Lexicon) -> Entry | None:
    if (reading := lexicon.read(text)) is None:
        return None
    return Entry(turn, turn, describe(Utterance(text, "user", author, _ANY_TIME)), author, reading)
