"""The pieces of a message that could each be one statement: clauses, tasks on a list, and whole procedures."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.lists import Listing, find_lists
from wellkept.language.sentences import Span, sentences
from wellkept.records import Kind

LONGEST_CLAUSE = 700
LONGEST_PROCEDURE = 4000


class Clause(NamedTuple):
    start: int
    end: int
    kind: Kind | None = None
    """Where the layout settles it: a procedure for a run of steps, and a task for an item of a to-do list."""


_ASIDE = r"you know|oh|well|hey|hi|yes|yeah|ok|okay|anyway|by the way|btw|fyi|(?:and |but )?speaking of [^,]{1,50}"
_COURTESY = (
    r"(?:(?:I['’]m )?(?:so )?sorry|(?:my )?apologies|(?:many )?thanks|thank you)(?: a lot| so much| very much| again)?"
    r"(?: (?:for|about) (?:that|this|the [\w-]+))?|wh?oops|oops|my (?:bad|mistake)|excuse me|pardon(?: me)?|cheers"
)
_LEAD_IN = re.compile(
    rf"(?:(?:[-*•]|\d{{1,2}}[.)]) +|(?i:{_ASIDE}), "
    rf"|(?i:(?:{_COURTESY})(?:(?:[,:]| [-–—]) (?:but )?|—)|(?:sorry|oops) (?:but )?(?=(?:I|my|we|our) ))){{1,4}}"
)
_REASON = re.compile(r"(?:since|given that|given|as|because|now that) (?=(?:I|we|my|our)\b)", re.IGNORECASE)
_NEW_SUBJECT = r"(?:I|[Ww]e)(?:['’]\w+)? \w|(?:my|our) (?:\w+ ){1,3}(?:is|are|has|\w+s) \w"
_JOINT = re.compile(rf"(?:, and|;| and) (?={_NEW_SUBJECT})|(?:, and|;) (?=[A-Z]\w+ (?:is|has|[a-z]+s) )")
_QUESTION_JOINT = re.compile(
    r"(?:[,;]| [-–—]) (?:(?:so|and|but) )?"
    r"(?=(?:what|which|how|where|when|why|any|(?:can|could|would|do|should|will) (?:you|I|we)|is (?:there|it|that))\b)"
)
# "As a nurse, how can I…?" reveals a fact, but its first half cannot stand alone.
_MERE_PHRASE = re.compile(r"(?:as an?|being|with|at|for|in) ", re.IGNORECASE)
# Both halves of a change belong to one statement, and both halves of a supposition to none.
_INDIVISIBLE = re.compile(r"\b(?:[Ii]f|[Ii]magine|[Ss]uppose|used to|no longer|instead|now|any ?more|then)\b|[\"“]")

_NUMBERED_STEP = re.compile(r"(?:^|(?<=\s))(?:[Ss]tep (\d{1,2})[.:)]|\(?(\d{1,2})[.)]) +(?=\S)")
_ANNOUNCES_STEPS = re.compile(
    r"^(?:to|how) \w|\b(?:steps|procedure|process|runbook|routine|checklist|how (?:to|we|I))\b", re.I
)
_NO_PURPOSE = re.compile(r"to (?:be|clarify|confirm|recap|sum\w*|whom)\b|how (?:is|are|about)\b", re.IGNORECASE)
_ANNOUNCES_TASKS = re.compile(
    r"(?:^|[.!,] )(?:(?:here(?: is| are|['’]s)|this is|add (?:\w+ )?to) )?(?:(?:my|our|the|some|today['’]s) )?"
    r"(?:(?:to[- ]?dos?|tasks?|errands|chores|reminders|action items)(?: list)?|remind me to"
    r"|(?:(?:things|stuff|what) )?(?:(?:I|we) )?(?:still )?(?:(?:need|have) )?to (?:do|buy|get done))"
    r"(?: (?:for )?(?:today|tomorrow|tonight|(?:this|next|the) week(?:end)?|(?:on )?\w+day))?$",
    re.IGNORECASE,
)
_CHECKBOX = re.compile(r"\[(?P<tick>[ xX]?)\] +")
_FIRST = re.compile(r"\b[Ff]irst(?:ly)?\b")
_NEXT = re.compile(r"(?:And )?(?:then|next|second(?:ly)?|third(?:ly)?|after(?:wards| that)|finally|lastly)\b", re.I)

_FENCED_OR_QUOTED = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_NOT_PROSE = re.compile(r"[|#]|//|(?:def|class|import|return|const|let|var|SELECT) .*[(=.*]\w|Traceback|File \"")
_CODE_MARKS = re.compile(r"[{}]| = |\(\)|\);|=>|</")


def find_clauses(text: str) -> list[Clause]:
    """Return the candidates in `text`, in order. Code and quoted replies are left out."""
    if "```" in text or ">" in text:
        text = _FENCED_OR_QUOTED.sub(_blank, text)
    spans = sentences(text)
    clauses, taken = _laid_out(text, spans)
    for start, end in _outside(spans, taken) if taken else spans:
        if end - start <= LONGEST_CLAUSE:
            clauses += _divide(text, start, end)
    return sorted(clauses) if taken else clauses


def is_code(clause: str) -> bool:
    return bool(_NOT_PROSE.match(clause) or _CODE_MARKS.search(clause))


def has_steps(text: str) -> bool:
    """Whether `text` lays out a procedure."""
    clauses, _ = _laid_out(text, sentences(text))
    return any(clause.kind == "procedure" for clause in clauses)


def _laid_out(text: str, spans: list[Span]) -> tuple[list[Clause], list[Span]]:
    """The procedures and listed tasks, and the stretches of `text` that they take up. A list's heading decides."""
    tasks: list[Clause] = []
    to_do_lists: list[Span] = []
    step_lists: list[Span] = []
    procedures = _numbered_procedures(text, spans) or _narrated_procedures(text, spans)
    lists = find_lists(text)
    if not lists and not procedures:
        return [], []
    for listing in lists:
        whole = _sentence_at(spans, listing.start + len(listing.heading) - 1)[0], listing.end
        if _ANNOUNCES_TASKS.search(listing.heading):
            tasks += _open_tasks(text, listing)
            to_do_lists.append(whole)
        elif _lists_steps(text, listing):
            step_lists.append(whole)
    procedures = _outside(procedures, to_do_lists)
    procedures += _outside(step_lists, procedures)
    steps = [Clause(start, end, "procedure") for start, end in procedures if end - start <= LONGEST_PROCEDURE]
    return tasks + steps, sorted(to_do_lists + procedures)


def _open_tasks(text: str, listing: Listing) -> list[Clause]:
    """The items that are not ticked off."""
    tasks = []
    for start, end in listing.items:
        box = _CHECKBOX.match(text, start, end)
        if end - start <= LONGEST_CLAUSE and not (box and box["tick"].strip()):
            tasks.append(Clause(box.end() if box else start, end, "task"))
    return [task for task in tasks if task.start < task.end]


def _lists_steps(text: str, listing: Listing) -> bool:
    if len(listing.items) < 2 or not _ANNOUNCES_STEPS.search(listing.heading) or _NO_PURPOSE.match(listing.heading):
        return False
    items = [text[start:end] for start, end in listing.items]
    return not items[-1].endswith("?") and any(map(_is_order, items))


def _blank(found: re.Match[str]) -> str:
    """White space of the same length, so that spans still point into the message."""
    return "\n" + " " * (len(found[0]) - 1)


def _divide(text: str, start: int, end: int) -> list[Clause]:
    """Divide a sentence where a second independent clause, or a question, begins."""
    if lead_in := _LEAD_IN.match(text, start, end):
        start = lead_in.end()
    sentence = text[start:end]
    joints = list(_JOINT.finditer(text, start + 10, end)) if " and " in sentence or ";" in sentence else []
    question = _QUESTION_JOINT.search(text, start + 12, end) if sentence.endswith("?") else None
    if question and not _MERE_PHRASE.match(sentence):
        joints = [*(joint for joint in joints if joint.end() < question.start()), question]
    if not joints or _INDIVISIBLE.search(sentence):
        return [Clause(start, end)] if sentence else []
    if question and (reason := _REASON.match(text, start, joints[0].start())):
        start = reason.end()
    clauses = []
    for joint in joints:
        if text.count(" ", start, joint.start()) >= 2 and not _is_joint_subject(text, start, joint):
            clauses.append(Clause(start, joint.start()))
            start = joint.end()
    return [*clauses, Clause(start, end)]


def _is_joint_subject(text: str, start: int, joint: re.Match[str]) -> bool:
    """In "Last week my wife and I moved", "and" joins two people rather than two clauses."""
    return joint[0] == " and " and text[start : joint.start()].rpartition(" ")[2] in lexicon.PEOPLE


def _numbered_procedures(text: str, spans: list[Span]) -> list[Span]:
    """Find "1. … 2. …", with the sentence that introduces it. A list of things or of questions is no procedure."""
    if "2." not in text and "2)" not in text and "2:" not in text:
        return []
    runs: list[list[re.Match[str]]] = []
    for mark in _NUMBERED_STEP.finditer(text):
        number = int(mark[1] or mark[2])
        if number == 1:
            runs.append([mark])
        elif runs and number == len(runs[-1]) + 1 and mark.start() - runs[-1][-1].end() < LONGEST_CLAUSE:
            runs[-1].append(mark)
    procedures: list[Span] = []
    for marks in runs:
        if len(marks) < 2:
            continue
        first = marks[0].start()
        start = _sentence_at(spans, first - 1)[0]
        if not text[start:first].rstrip().endswith(":") and not _ANNOUNCES_STEPS.search(text[start:first][:200]):
            start = first
        end = _sentence_at(spans, marks[-1].end())[1]
        orders = sum(_is_order(text[mark.end() : mark.end() + 30]) for mark in marks)
        announced = _ANNOUNCES_STEPS.search(text[start:first][:200])
        if (announced or 2 * orders >= len(marks)) and text[end - 1] != "?" and end - start <= LONGEST_PROCEDURE:
            procedures.append((max(start, procedures[-1][1]) if procedures else start, end))
    return [(start, end) for start, end in procedures if start < end]


def _narrated_procedures(text: str, spans: list[Span]) -> list[Span]:
    """Find "First… Then… Finally…", in one sentence or several."""
    if "irst" not in text:
        return []
    procedures: list[Span] = []
    at = 0
    while at < len(spans):
        start, end = spans[at]
        last = at
        if first := _FIRST.search(text, start, end):
            while last + 1 < len(spans) and _NEXT.match(text, spans[last + 1][0]):
                last += 1
            ordered = last > at or text.find(" then ", first.end(), end) >= 0
            if ordered and _is_order(text[first.end() : first.end() + 30].lstrip(", ").removeprefix("you ")):
                if at and first.start() == start and _ANNOUNCES_STEPS.search(text[slice(*spans[at - 1])][:200]):
                    start = max(spans[at - 1][0], procedures[-1][1] if procedures else 0)
                procedures.append((start, spans[last][1]))
        at = last + 1
    return procedures


def _is_order(step: str) -> bool:
    first, *rest = step.lower().removeprefix("we ").removeprefix("i ").split()[:2] or [""]
    return first in lexicon.BASE_VERBS or (rest in (["the"], ["a"], ["your"]) and not lexicon.is_past(first))


def _sentence_at(spans: list[Span], offset: int) -> Span:
    """The last sentence that starts at or before `offset`."""
    return spans[max(0, bisect_right(spans, offset, key=lambda span: span[0]) - 1)]


def _outside(spans: list[Span], taken: list[Span]) -> list[Span]:
    starts = [start for start, _ in taken]
    return [
        (start, end)
        for start, end in spans
        if not (before := bisect_left(starts, end)) or taken[before - 1][1] <= start
    ]
