"""Plainly worded scenarios, composed from a model-written table of attributes.

The written scenarios favour the subtle and the misleading. From those alone a classifier concludes that two statements
which look alike are a trap. These supply the everyday cases, in pairs that differ in one respect at a time.

A row of `attributes/*.txt` is `type|things|values|statements|changes|endings|asides`, with `;` between alternatives.
In a wording `@` is the thing, `{}` the value, `[]` the earlier value, and `~` marks a verb that takes an "s".
A `!` after the type marks an attribute that people often talk about, which gets more scenarios.
"""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks.extraction.scenarios import Line, Link, Scenario

COMPOSED = "composed"
"""What these scenarios have in place of a file's name."""

_FOLDER = Path(__file__).with_name("attributes")

_RELATIVES = ("my sister", "my brother", "my mum", "my dad", "my wife", "my husband", "my friend", "my colleague")
_CHANGED = (
    *("{} now", "{} now", "{} these days", "{} from now on", "{} as of today", "{} going forward", "Now {}"),
    *("Actually, {}", "Correction: {}", "Update: {}", "As of this week, {}", "Sorry, {}", "Scratch that, {}"),
)
_ADDED = ("{} too", "{} as well", "Also, {}", "{} now too", "{} now as well", "Oh, and {}", "{} now", "{}", "{}", "{}")
_REPEATED = ("{}", "{}", "As I said, {}", "Just a reminder that {}", "Like I mentioned, {}", "Remember, {}", "Yes, {}")
_OPENERS = ("By the way, {}", "FYI, {}", "Just so you know, {}", "Quick note: {}", "Good news, {}", "So {}", "Btw {}")
_THIRD_PERSON = {
    r"\bI(?:'m| am)\b": "<> is",
    r"\bI(?:'ve| have)\b": "<> has",
    r"\bI don't\b": "<> doesn't",
    r"\bI haven't\b": "<> hasn't",
    r"\bI'd\b": "<> would",
    r"\b(?:I|me)\b": "<>",
    r"\b[Mm]y\b": "<>'s",
    r"(?<=[hos])~": "es",
    r"(?<=[^aeiou])y~": "ies",
    "~": "s",
}


@dataclass(frozen=True, slots=True)
class Attribute:
    type: str
    """`one` value at a time, `many` values, or a `state` or `task` that can only end."""
    everyday: bool
    things: list[str]
    values: list[str]
    statements: list[str]
    changes: list[str]
    endings: list[str]
    asides: list[str]
    """Related remarks that leave the statement true."""


@dataclass(frozen=True, slots=True)
class Topic:
    """One attribute of one subject, with the value that it starts with and another."""

    attribute: Attribute
    who: str | None
    thing: str
    value: str
    other: str
    rng: random.Random

    def say(self, wordings: list[str], value: str, frames: tuple[str, ...] = ("{}",)) -> str:
        text = self.rng.choice(wordings)
        if self.who:
            for pattern, replacement in _THIRD_PERSON.items():
                text = re.sub(pattern, replacement, text)
            text = text.replace("<>", self.who, 1).replace("<>'s", "their").replace("<>", "they")
        text = text.replace("~", "").replace("@", self.thing).replace("{}", value).replace("[]", self.value)
        frame = self.rng.choice(frames)
        if frame == "{}" and self.rng.random() < 0.1:
            frame = self.rng.choice(_OPENERS)
        if not frame.startswith("{}"):
            text = re.sub(r"^(?:The|My|Our|We|Use|There)\b", lambda found: found[0].lower(), text)
        elif frame == "{} now" and self.rng.random() < 0.6:
            text, moved = re.subn(r"\b(is|are|I'm|^I|^We) ", r"\1 now ", text, count=1)
            frame = "{}" if moved else frame
        text = frame.replace("{}", text)
        return text[0].upper() + text[1:] + self.rng.choice((".", ".", ""))

    def state(self, value: str, frames: tuple[str, ...] = ("{}",)) -> str:
        return self.say(self.attribute.statements, value, frames)

    def change(self) -> str:
        if self.attribute.changes and (self.attribute.type != "one" or self.rng.random() < 0.6):
            return self.say(self.attribute.changes, self.other)
        return self.state(self.other, _CHANGED)

    def in_same_words(self) -> "Topic":
        return replace(self, attribute=replace(self.attribute, statements=[self.rng.choice(self.attribute.statements)]))


def plain_scenarios(rounds: int) -> list[list[Scenario]]:
    """Return, for each attribute, `rounds` scenarios of each shape that suits it."""
    rng = random.Random(0)
    pools = {f"${name}": values.split(";") for name, values in _rows("pools.txt")}
    attributes = [
        Attribute(kind.rstrip("!"), "!" in kind, *(pools.get(field) or _alternatives(field) for field in fields))
        for kind, *fields in (*_rows("personal.txt"), *_rows("work.txt"))
    ]
    people = pools["$person"]

    def shapes(attribute: Attribute) -> Iterator[tuple[Line, ...]]:
        draw = partial(_topic, attribute, people, rng)
        for _ in range(rounds * 7 if attribute.everyday else rounds):
            yield from _same_subject(draw)
            yield from _other_subject(draw, people)
            yield from _other_attribute(draw, attributes)
            yield from _named_speaker(draw, people)

    return [[Scenario(COMPOSED, lines) for lines in shapes(attribute)] for attribute in attributes]


def _rows(name: str) -> list[list[str]]:
    return [row.split("|") for row in (_FOLDER / name).read_text(encoding="utf-8").splitlines()]


def _alternatives(field: str) -> list[str]:
    return field.split(";") if field else []


def _topic(attribute: Attribute, people: list[str], rng: random.Random) -> Topic:
    value, other = rng.sample(attribute.values, 2) if len(attribute.values) > 1 else attribute.values * 2
    who = rng.choice((None, None, None, None, rng.choice(people), rng.choice(people), rng.choice(_RELATIVES)))
    topic = Topic(attribute, who, rng.choice(attribute.things or [""]), value, other, rng)
    return topic.in_same_words() if rng.random() < 0.4 else topic


def _pair(topic: Topic, later: str, link: Link | None = None, speaker: str | None = None) -> tuple[Line, Line]:
    earlier = topic.state(topic.value)
    if speaker is None:
        speaker = "B" if _is_shared(earlier) and _is_shared(later) and topic.rng.random() < 0.35 else "A"
    return Line("A", "fact", earlier), Line(speaker, "fact", later, link, (0,) if link else ())


def _is_shared(text: str) -> bool:
    return not re.search(r"\b(?:I|[Mm]y|me)\b", text)


def _same_subject(draw: Callable[[], Topic]) -> Iterator[tuple[Line, ...]]:
    attribute = draw().attribute
    yield _pair(topic := draw(), topic.state(topic.value, _REPEATED), "restates")
    if attribute.asides:
        yield _pair(topic := draw(), topic.say(attribute.asides, topic.other))
    if attribute.endings:
        yield _pair(topic := draw(), topic.say(attribute.endings, topic.value), "ends")
    if attribute.changes:
        yield _pair(topic := draw(), topic.change(), "replaces")
    if attribute.type == "one" and len(attribute.values) > 1:
        first, second = _pair(topic := draw(), topic.change(), "replaces")
        back = replace(topic, value=topic.other, other=draw().value)
        third = Line("A", "fact", back.change(), "replaces", (1,))
        yield (first, second, third) if back.other not in (topic.value, topic.other) else (first, second)
        yield _pair(topic := draw(), topic.state(topic.other), "disputes")
    if attribute.type in ("many", "state") and len(attribute.values) > 1:
        yield _pair(topic := draw(), topic.state(topic.other))
        first, second = _pair(topic := draw(), topic.state(topic.other, _ADDED), speaker="A")
        named = [ending for ending in attribute.endings if "{}" in ending]
        ending = [Line("A", "fact", topic.say(named, topic.value), "ends", (0,))] if named else []
        yield first, second, *ending


def _other_subject(draw: Callable[[], Topic], people: list[str]) -> Iterator[tuple[Line, ...]]:
    """The same attribute of another person or thing, which must touch nothing."""
    topic = draw()
    attribute = topic.attribute
    for _ in range(2):
        other = replace(topic, thing=draw().thing)
        if other.thing == topic.thing or topic.rng.random() < 0.3:
            other = replace(topic, who=topic.rng.choice((None, *people[:8], *_RELATIVES)))
        first, second = _pair(topic, _anything(other))
        if other.thing != topic.thing:
            if topic.thing.lower() in first.text.lower() and other.thing.lower() in second.text.lower():
                yield first, second
        elif _names(first.text, topic.who) and _names(second.text, other.who) and other.who != topic.who:
            yield first, second
    first, second = _pair(mine := replace(topic, who=None), _anything(mine), speaker="B")
    if not _is_shared(first.text) and not _is_shared(second.text) and attribute.type != "task":
        yield first, second


def _named_speaker(draw: Callable[[], Topic], people: list[str]) -> Iterator[tuple[Line, ...]]:
    """What was said about someone, and what they then say of themselves."""
    mine = replace(draw(), who=None)
    name, attribute = mine.rng.choice(people), mine.attribute
    first = Line("A", "fact", replace(mine, who=name).state(mine.value))
    if name not in first.text:
        return
    choice = mine.rng.random()
    if attribute.endings and choice < 0.3:
        yield first, Line(name, "fact", mine.say(attribute.endings, mine.value), "ends", (0,))
    elif attribute.changes and choice < 0.55:
        yield first, Line(name, "fact", mine.change(), "replaces", (0,))
    elif attribute.type == "one" and mine.other != mine.value:
        yield first, Line(name, "fact", mine.state(mine.other), "disputes", (0,))
    elif attribute.type == "many":
        yield first, Line(name, "fact", mine.state(mine.other))


def _anything(topic: Topic) -> str:
    attribute, choice = topic.attribute, topic.rng.random()
    if choice < 0.35 and attribute.type == "one":
        return topic.change()
    if choice < 0.55 and attribute.endings:
        return topic.say(attribute.endings, topic.value)
    return topic.state(topic.rng.choice((topic.value, topic.other, topic.other)))


def _names(text: str, who: str | None) -> bool:
    return who.lower() in text.lower() if who else not _is_shared(text)


def _other_attribute(draw: Callable[[], Topic], attributes: list[Attribute]) -> Iterator[tuple[Line, ...]]:
    """Something else about the same person or thing."""
    topic = draw()
    others = [other for other in attributes if not set(other.values) & set(topic.attribute.values)]
    of_same_things = [other for other in others if other.things and other.things == topic.attribute.things]
    for choices in (others, of_same_things or others):
        other = _topic(topic.rng.choice(choices), [""], topic.rng)
        other = replace(other, who=topic.who, thing=topic.thing if choices is of_same_things else other.thing)
        yield _pair(topic, _anything(replace(other, attribute=replace(other.attribute, endings=[]))))
