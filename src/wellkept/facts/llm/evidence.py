"""From a model's proposal to a statement, if its quote was said and bears it out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from wellkept.facts.extraction import describe
from wellkept.facts.extraction.grammar import parse
from wellkept.facts.extraction.validity import read_validity
from wellkept.facts.extractors import Rejection
from wellkept.facts.llm.replies import Proposal
from wellkept.facts.llm.support import objection
from wellkept.facts.statements import Statement, Utterance
from wellkept.language.sentences import Span, sentences
from wellkept.records import Kind

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_THE_SPEAKER = frozenset(("i", "me", "user", "the user", "speaker", "the speaker"))
_PLAIN_QUOTATION_MARKS = str.maketrans("‘’“”", "''\"\"")
# Other scripts go character by character, since some put no space between words.
_TOKEN = re.compile(r"[A-Za-z0-9À-ɏ]+|\S")
_CONCLUDES = re.compile(
    r"(?:\b(?:I|we|let['’]s)(?:['’](?:ve|ll|d|m|re))?(?: (?:have|will|would|am|are|all|both|now|therefore|\w+ly))* |^)"
    r"(?:recommend(?:ed)?|decided|agreed|settled on|chosen?|concluded?|(?:go|going|proceed|proceeding) with)\b"
    r"|(?:\b(?:my|our|the) |^)(?:final )?(?:decision|recommendation|conclusion)(?: is\b|:)",
    re.IGNORECASE,
)
_HOLDS_BACK = re.compile(
    r"(?:\b(?:not|never|cannot|once|until|before|when|whether|unless)\b|n['’]t\b)(?:(?! so | but )[^,;:])*\Z",
    re.IGNORECASE,
)
_LEAVES_OPEN = re.compile(
    r"\W*(?:(?:on|still|now|\w+ly) )*(?:yours?|(?:up to|with) you|nothing|pending|open|due|not(?! to\b)|yet)\b"
    r"|.*\b(?:you (?:to )?(?:decide|choose)|up to you|undecided|to be (?:made|decided)|(?:decide|choose) later)\b",
    re.IGNORECASE,
)
_GUESSES = re.compile(r"\b(?:maybe|perhaps|probably|might|you(?:['’]ve| have)? (?:said|decided|chose|agreed))", re.I)


def examine(proposal: Proposal, utterances: Sequence[Utterance]) -> tuple[int, Statement] | Rejection:
    """Return the statement that `proposal` makes, with the position of its utterance, or why it is rejected."""
    cited = [position for position in range(len(utterances)) if proposal.message in (None, position + 1)]
    located = ((position, span) for position in cited if (span := locate(proposal.quote, utterances[position].text)))
    if (found := next(located, None)) is None:
        return Rejection("quote_not_found", cited[0] if len(cited) == 1 else None, proposal.text, proposal.quote)
    position, span = found
    heard = utterances[position]
    statement = _statement(proposal, heard, span)
    if reason := objection(statement, heard, utterances):
        return Rejection(reason, position, proposal.text, proposal.quote)
    if heard.role == "assistant":
        if (decision := _decision(statement, heard)) is None:
            return Rejection("not_a_decision", position, proposal.text, proposal.quote)
        statement = decision
    return position, _dated(statement, heard)


def locate(quote: str, text: str) -> Span | None:
    """Find whole words, forgiving what models change in copying: case, spacing, quotation marks and a full stop."""
    said = list(_TOKEN.finditer(text))
    tokens = [_plain(token[0]) for token in said]
    for copied in (quote, quote.strip(" .\"'“”")):
        wanted = [_plain(token) for token in _TOKEN.findall(copied)]
        for first in range(len(tokens) if any(map(str.isalnum, wanted)) else 0):
            if tokens[first] == wanted[0] and tokens[first : first + len(wanted)] == wanted:
                return said[first].start(), said[first + len(wanted) - 1].end()
    return None


def _plain(token: str) -> str:
    return token.casefold().translate(_PLAIN_QUOTATION_MARKS)


def _statement(proposal: Proposal, heard: Utterance, span: Span) -> Statement:
    """The built-in reading fills the slot where it can, so that the timeline can compare both extractors' claims."""
    read = describe(replace(heard, text=proposal.text, role="user"))
    read = replace(read, span=span, kind=_KINDS.get((proposal.kind or "").lower(), read.kind))
    if read.subject and read.attribute:
        return read
    subject = heard.speaker if (proposal.subject or "").lower() in _THE_SPEAKER else proposal.subject
    attribute = (proposal.attribute or "").lower().replace("_", " ")
    return replace(read, subject=subject or read.subject, attribute=attribute or None, value=proposal.value or None)


def _decision(statement: Statement, heard: Utterance) -> Statement | None:
    """An assistant's conclusion is kept in its own words, and is about the assistant."""
    quote = heard.text[slice(*statement.span)]
    cue = _conclusion(heard.text, statement.span)
    if statement.kind != "decision" or cue is None or _GUESSES.search(quote):
        return None
    attribute = "recommends" if "recommend" in cue.lower() else "decided on"
    return replace(statement, text=" ".join(quote.split()), subject=heard.speaker, attribute=attribute)


def _conclusion(text: str, quoted: Span) -> str | None:
    """The quoted words with which a speaker concludes. Their whole sentence must not deny that, or leave it open."""
    for start, end in sentences(text):
        sentence = text[start:end].lstrip("-*#> ")
        offset = end - len(sentence)
        for cue in _CONCLUDES.finditer(sentence):
            is_quoted = quoted[0] < offset + cue.end() <= quoted[1]
            if is_quoted and not (
                _HOLDS_BACK.search(sentence, 0, cue.start()) or _LEAVES_OPEN.match(sentence, cue.end())
            ):
                return cue[0]
    return None


def _dated(statement: Statement, heard: Utterance) -> Statement:
    """Dates come from the words and from when they were said, never from the model."""
    if statement.kind == "procedure":
        return statement
    read = read_validity(statement.text, heard.at, statement.kind, parse(statement.text))
    kind = "fact" if statement.kind == "event" and read.is_state else statement.kind
    return replace(statement, text=read.text, kind=kind, valid_from=read.valid_from, valid_to=read.valid_to)
