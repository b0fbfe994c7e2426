"""Whether what was said bears out what a model wrote. These checks catch plain inventions, not subtle ones."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wellkept.facts.extraction import describe
from wellkept.facts.llm.amounts import same_units
from wellkept.facts.statements import Statement, Utterance
from wellkept.language.dates import find_periods
from wellkept.language.sentences import sentences
from wellkept.language.words import STOP_WORDS, stems, words
from wellkept.records import Reason
from wellkept.storage.rows import Claim

_EMPTY_WORDS = STOP_WORDS | {"user", "assistant", "speaker", "now", "longer", "never", "anymore"}
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_CLAUSE = re.compile(r".+?(?:[,;:](?=\s)|(?= (?:but|and|because|so|although|now (?:I|it|we|my))\b)|\Z)", re.DOTALL)
_DENIES = re.compile(
    r"\b(?:no|not|never|neither|nor|cannot|without|stopped|quit|used to|g[ai]ven? up|dislikes?|hates?|avoids?|dont)\b"
    r"|n['’]t\b|\bg[ai]ven?\b.{1,40}\b(?:back|away)\b",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"\b(?:if|suppose|supposing|imagine|pretend|wish|hypothetically)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|there|that|this|one)\b", re.IGNORECASE)
_PRESENT_OF = {
    "was": "am is",
    "were": "are",
    "had": "have has",
    "paid": "pay pays",
    "drove": "drive drives",
    "kept": "keep keeps",
    "ate": "eat eats",
    "ran": "run runs",
    "spoke": "speak speaks",
    "taught": "teach teaches",
}
# "Have lived", "was raised to" and "is based" have a past form, but tell how things are.
_STILL_SO = re.compile(
    r"(?:\b(?:ha(?:ve|s)|am|is|are)|['’](?:ve|s|m|re)) (?:\w+ )?(?:\w+ed|had|paid|kept)\b"
    r"|\b(?:was|were) (?:\w+ed (?:to|as|with)|made|set)\b",
    re.IGNORECASE,
)
_CHANGES = re.compile(
    r"\b(?:went|gone|rose|fell|grew|(?:mov|chang|switch|rais|increas|lower|reduc|dropp)ed|cut)\b"
    r".{0,40}?\bfrom (?P<old>.+?) to (?P<new>.+)",
    re.IGNORECASE,
)
_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+")


def objection(statement: Statement, heard: Utterance, conversation: Sequence[Utterance]) -> Reason | None:
    """Return why `statement` does not follow from its quote in `heard`, or None if it may."""
    start, end = statement.span
    # A quote can leave out the "not" or the "if" before it, so it is read with the rest of its sentences.
    around = [heard.text[first:last] for first, last in sentences(heard.text) if first < end and start < last]
    passage, said = " ".join(around), _everything(conversation)
    shared = (content(statement.text) - content(heard.speaker)) & content(heard.text[start:end])
    names = [*statement.names, *_capitalised(statement.subject or "")]
    if not (
        shared
        and _all_named(names, said)
        and _same_figures(statement.text, passage, heard)
        and all(same_units(it, passage) for it in (statement.text, statement.value or ""))
        and _same_matter(statement, passage, heard.speaker, said)
    ):
        return "unsupported"
    sentence = _likeliest(around, shared)
    if reason := _misreading(statement, heard, sentence, _likeliest(_CLAUSE.findall(sentence), shared)):
        return reason
    clauses = [clause for it in around for clause in _CLAUSE.findall(it)]
    return "unsupported" if _outdated(statement.text, clauses) else None


def supports_summary(conversation: Sequence[Utterance], summary: str) -> bool:
    """A summary may use words of its own, but no name or number of its own."""
    said = _everything(conversation)
    names = [word for word in _INSIDE_A_SENTENCE.findall(summary) if word[0].isupper() and content(word)]
    on_topic = _share(content(summary), content(said)) >= 0.4
    return on_topic and _all_named(names, said) and _numbers(summary) <= _numbers(said) and same_units(summary, said)


def repeats(claim: Claim, earlier: Iterable[Claim]) -> bool:
    """Whether `claim` takes nothing from its quote that an earlier claim on the same words has not taken."""
    assert claim.episode
    start, end = claim.span
    quoted = content(claim.episode.text[start:end])
    overlapping = [
        other
        for other in earlier
        if other.episode and other.episode.id == claim.episode.id and other.span[0] < end and start < other.span[1]
    ]
    taken, value = content(" ".join(other.text for other in overlapping)), content(claim.value or "") & quoted
    return bool(overlapping) and (value or content(claim.text) & quoted) <= taken


def content(text: str) -> set[str]:
    """The stems of the words that say what `text` is about."""
    return set(stems([word for word in words(_THOUSANDS.sub("", text)) if word not in _EMPTY_WORDS]))


def _same_matter(statement: Statement, passage: str, speaker: str, said: str) -> bool:
    """Half of the statement must be in the passage, and more than half of its subject and of its value."""
    present, stood_for = content(passage), content(speaker)
    if _PRONOUN.search(passage):  # it may stand for a name or a subject from elsewhere in the conversation
        stood_for |= content(" ".join([*statement.names, statement.subject or ""])) & (content(said) - present)
    text, subject, value = (
        content(it or "") - stood_for for it in (statement.text, statement.subject, statement.value)
    )
    return _share(text, present) >= 0.5 and all(_share(it, present) > 0.5 for it in (subject, value or text) if it)


def _misreading(statement: Statement, heard: Utterance, sentence: str, clause: str) -> Reason | None:
    """The words may all be there, and yet be a question, a supposition, a denial, or about somebody else."""
    if clause.rstrip("\"'”’) ").endswith(("?", "？", "؟")):
        return "not_asserted"
    if _SUPPOSES.search(sentence[: sentence.index(clause) + len(clause)]) and not _SUPPOSES.search(statement.text):
        return "not_asserted"
    if _denies(clause) != _denies(_likeliest(_CLAUSE.findall(statement.text), content(clause))):
        return "unsupported"
    if statement.subject == heard.speaker and heard.role == "user":
        about = content(describe(replace(heard, text=clause.strip())).subject or "") - content(heard.speaker)
        if about and not about & content(statement.text):
            return "unsupported"
    return None


def _outdated(text: str, clauses: Sequence[str]) -> bool:
    """Whether `text` gives as the present what each of the clauses that fit it best gives as the past."""
    numbers, claimed = _numbers(text), content(text)
    fits = {clause: (len(numbers & _numbers(clause)), len(claimed & content(clause))) for clause in clauses}
    best = max(fits.values())
    return all(_in_the_past(text, clause) or _left_behind(text, clause) for clause in fits if fits[clause] == best)


def _in_the_past(text: str, clause: str) -> bool:
    """Whether a verb that is past in `clause` is present in `text`, as with "was" and "is", or "lived" and "live"."""
    said, claimed = set(words(_STILL_SO.sub("", clause))), set(words(text.replace("I'm", "I am")))
    return any(_present_forms(word) & (claimed - set(words(clause))) for word in said - claimed)


def _present_forms(word: str) -> set[str]:
    if word.endswith("ed"):
        return {verb + ending for verb in (word[:-1], word[:-2]) for ending in ("", "s", "es")}
    return set(_PRESENT_OF.get(word, "").split())


def _left_behind(text: str, clause: str) -> bool:
    """Whether `clause` tells of a change from one thing to another, and `text` has only the first."""
    if (change := _CHANGES.search(clause)) is None or {"from", "was", "were", "used"} & set(words(text)):
        return False
    old, new, claimed = content(change["old"]), content(change["new"]), content(text)
    return bool(claimed & (old - new)) and not claimed & (new - old)


def _likeliest(passages: Sequence[str], claimed: set[str]) -> str:
    """The passage that shares most with a claim. A tie goes to a denial, which is the worse one to overlook."""
    return max(passages, key=lambda passage: (len(claimed & content(passage)), _denies(passage)))


def _denies(text: str) -> bool:
    return _DENIES.search(text) is not None


def _same_figures(text: str, passage: str, heard: Utterance) -> bool:
    dates = " ".join(text[slice(*period.span)] for period in find_periods(text, heard.at))
    return _numbers(text) <= _numbers(f"{passage} {heard.speaker}") and content(dates) <= content(passage)


def _all_named(names: Iterable[str], said: str) -> bool:
    """Letter for letter, so that a name which was translated or lost its accents is not found."""
    folded = said.casefold()
    return all(word in folded for name in names for word in re.findall(r"\w+", name.casefold()))


def _capitalised(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word[0].isupper()]


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}


def _everything(conversation: Sequence[Utterance]) -> str:
    return "\n".join(f"{heard.speaker}: {heard.text}" for heard in conversation)


def _share(claimed: set[str], said: set[str]) -> float:
    return len(claimed & said) / len(claimed) if claimed else 0
