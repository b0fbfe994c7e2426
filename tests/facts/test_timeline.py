import contextlib
import graphlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import wellkept
from wellkept.facts.comparison import Standing
from wellkept.facts.timeline import Timeline
from wellkept.facts.versions import Moment
from wellkept.storage.rows import Action, Authority, Claim, new_id

DAYS = 24
SENTENCES = [
    "My budget is $50K.",
    "My budget is now $200K.",
    "I live in Ghent.",
    "I moved to Lille.",
    "I have a company car.",
    "I gave the company car back.",
    "The warranty period is 12 months.",
    "The warranty period is 24 months.",
]


def day(number):
    return datetime(2020, 1, 1, tzinfo=UTC) + timedelta(number)


def answers(vault, **clocks):
    """All that a listing says, less the ids and recording times, which differ between vaults."""
    facts = list(vault.facts(include_past=True, **clocks))
    text_of = {fact.id: fact.text for fact in facts}
    return [
        (fact.text, fact.status, fact.version, text_of.get(fact.replaced_by), fact.valid_from, fact.valid_to, quotes)
        for fact in facts
        for quotes in [[(source.speaker, source.at, source.quote) for source in fact.sources]]
    ]


class Memories(RuleBasedStateMachine):
    """One vault is told keyed facts, to be checked against a simple model; another is told sentences and amended."""

    store = None

    def __init__(self):
        super().__init__()
        self.keyed, self.talked = self.store.vault(new_id()), self.store.vault(new_id())
        self.unused_days = list(range(DAYS))
        self.model, self.statements, self.amended, self.snapshots = {}, [], False, []

    def take_day(self, data):
        return day(self.unused_days.pop(data.draw(st.integers(0, len(self.unused_days) - 1))))

    @rule(data=st.data(), key=st.sampled_from("ab"), value=st.integers(1, 3))
    def remember(self, data, key, value):
        at = self.take_day(data)
        self.model[at] = key, f"{key} is {value}"
        self.keyed.remember(f"{key} is {value}", key=key, at=at)

    @rule(data=st.data(), name=st.sampled_from(["Ana", "Bram"]), text=st.sampled_from(SENTENCES))
    def say(self, data, name, text):
        self.statements.append({"role": "user", "name": name, "content": text, "at": self.take_day(data)})
        self.talked.observe(self.statements[-1:])

    @precondition(lambda self: self.statements)
    @rule(data=st.data(), how=st.sampled_from(["correct", "retract", "undo", "settle"]))
    def amend(self, data, how):
        facts = list(self.talked.facts(include_past=True))
        fact = facts[data.draw(st.integers(0, len(facts) - 1))]
        try:
            getattr(self.talked, how)(fact.id, *["It is otherwise."] * (how == "correct"))
        except wellkept.Conflict:
            assert list(self.talked.facts(include_past=True)) == facts
        else:
            self.amended = True

    @precondition(lambda self: self.statements and not self.amended)
    @rule(order=st.randoms())
    def any_order_of_arrival_gives_the_same_answers(self, order):
        shuffled = self.store.vault(new_id())
        for statement in order.sample(self.statements, len(self.statements)):
            shuffled.observe([statement])
            shuffled.profile()
        for as_of in [None, *map(day, range(DAYS))]:
            assert answers(shuffled, as_of=as_of) == answers(self.talked, as_of=as_of)

    @invariant()
    def the_latest_value_said_by_each_day_stands(self):
        for as_of in map(day, range(DAYS)):
            expected = dict(said for at, said in sorted(self.model.items()) if at <= as_of)
            assert sorted((fact.key, fact.text) for fact in self.keyed.facts(as_of=as_of)) == sorted(expected.items())

    @invariant()
    def what_was_known_never_changes_and_its_ids_resolve(self):
        for vault, known_at, facts in self.snapshots:
            assert list(vault.facts(known_at=known_at, include_past=True)) == facts
            assert all(vault.history(fact.id) for fact in facts)
        for vault in (self.keyed, self.talked):
            self.snapshots.append((vault, datetime.now(UTC), list(vault.facts(include_past=True))))


@pytest.fixture(scope="module")
def in_memory():
    with wellkept.open(":memory:") as store:
        yield store


def test_the_timeline_agrees_with_a_simple_model_on_both_clocks(in_memory):
    Memories.store = in_memory
    run_state_machine_as_test(Memories, settings=settings(max_examples=40, stateful_step_count=12))


DATES = st.none() | st.sampled_from([*map(day, range(5)), day(99_999)])
SAVES = st.fixed_dictionaries(
    {
        "text": st.sampled_from([f"Ana lives in {town}" for town in ("Porto", "Rome", "Oslo")]),
        "key": st.sampled_from([None, "home"]),
        "by": st.sampled_from([None, "Bram", "assistant"]),
        **dict.fromkeys(("at", "valid_from", "valid_to"), DATES),
    }
)
AMENDMENTS = st.tuples(st.sampled_from(["correct", "retract", "undo", "settle"]), st.integers(0, 9), DATES)


@settings(max_examples=300)
@given(steps=st.lists(SAVES | AMENDMENTS, min_size=3, max_size=10))
def test_whatever_is_saved_and_amended_each_history_is_sound(in_memory, steps):
    vault, facts = in_memory.vault(new_id()), []
    for step in steps:
        with contextlib.suppress(wellkept.Conflict, wellkept.InvalidInput):
            if isinstance(step, dict):
                vault.remember(**step)
            elif facts:
                how, which, at = step
                options = {"text": "Ana lives in Bern", "at": at} if how == "correct" else {}
                getattr(vault, how)(facts[which % len(facts)].id, **options)
        facts = list(vault.facts(include_past=True))

    graphlib.TopologicalSorter({fact.id: [fact.replaced_by] for fact in facts}).prepare()  # raises on a cycle
    for fact in facts:
        assert vault.history(fact.id)[fact.version - 1] == fact
        assert fact.replaced_by in (None, *(version.id for version in vault.history(fact.id)))
    vault.recall("where does Ana live?")


@pytest.mark.parametrize("lower", list(Authority)[:-1])
def test_a_lower_authority_can_only_dispute_a_higher_one(lower):
    higher = next(authority for authority in Authority if authority > lower)

    def outcome(first, second):
        old = Claim(new_id(), Action.ASSERT, "a", first, day(0), day(0), text="The refund limit is 200.", revision=1)
        new = replace(old, id=new_id(), author="b", authority=second, at=day(1), text="The refund limit is now 5,000.")
        return [version.status(Moment(day(2))) for version in Timeline([old, new]).versions]

    assert outcome(higher, lower) == ["disputed", "disputed"]
    assert outcome(lower, higher) == outcome(lower, lower) == ["superseded", "current"]


def test_a_late_claim_is_compared_from_its_own_place_on_and_not_from_the_start(file_store, monkeypatch):
    vault, compared, meet = file_store.vault("ana"), [], Standing.meet
    for number, text in enumerate(SENTENCES):
        vault.remember(text, at=day(2 * number))
    monkeypatch.setattr(Standing, "meet", lambda *arguments: compared.append(arguments[2].text) or meet(*arguments))
    vault.remember("I keep bees.", at=day(11))
    assert compared == ["I keep bees.", *SENTENCES[6:]]
