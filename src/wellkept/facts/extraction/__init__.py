"""The built-in extractor: English statements worth keeping, with no language model."""

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.grammar import parse
from wellkept.facts.extraction.names import find_names
from wellkept.facts.extraction.slots import read_slot, without_apposition
from wellkept.facts.extraction.validity import read_validity
from wellkept.facts.statements import Statement, Utterance
from wellkept.language.sentences import Span, sentences


def extract(utterance: Utterance) -> list[Statement]:
    """Return what is worth keeping in `utterance`."""
    if utterance.role != "user":
        return []
    found = (_statement(utterance, span, True) for span in sentences(utterance.text))
    return [s for s in found if s.attribute and s.value and s.subject and not s.text.endswith("?")]


def describe(utterance: Utterance) -> Statement:
    """Return the whole of `utterance` as one statement, exactly as written."""
    return _statement(utterance, (0, len(utterance.text)), False)


def _statement(utterance: Utterance, span: Span, dated: bool) -> Statement:
    text = utterance.text[slice(*span)]
    head = text[:400]
    parsed = parse(without_apposition(head))
    slot = read_slot(head, parsed, utterance.speaker)
    validity = read_validity(head, utterance.at, "fact", parsed)
    names = tuple(find_names(text, lexicon.BASE_VERBS))
    shown = validity.text + text[400:] if dated else text
    kind = "event" if parsed and parsed.past else "fact"
    return Statement(shown, span, kind, *slot, validity.valid_from, validity.valid_to, names)  # type: ignore[arg-type]
