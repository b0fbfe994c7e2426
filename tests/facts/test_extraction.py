from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellkept.facts.extraction import describe, extract
from wellkept.facts.statements import Utterance

WEDNESDAY = datetime(2025, 3, 12, 9, tzinfo=UTC)


def said(text, role="user", speaker="Ana", at=WEDNESDAY):
    return extract(Utterance(text, role, speaker, at))


def only(text, **how):
    (statement,) = said(text, **how)
    return statement


def remembered(text):
    return describe(Utterance(text, "user", "Ana", WEDNESDAY))


def day(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("My budget is now $200K.", ("Ana", "budget", "$200K")),
        ("My brother is diabetic", ("Ana's brother", "is", "diabetic")),
        ("I need an aisle seat", ("Ana", "needs", "an aisle seat")),
        ("I don't eat pork", ("Ana", "does not eat", "pork")),
        ("I've worked at Acme since March", ("Ana", "works at", "Acme")),
        ("I used to live in Rome, but now I live in Oslo.", ("Ana", "lives in", "Oslo")),
        ("Deliver to Lille from now on", ("Ana", "deliver to", "Lille")),
        ("I moved to Oslo last week", ("Ana", "lives in", "Oslo")),
        ("Casimir wants invoices by email", ("Casimir", "wants", "invoices by email")),
        ("Noor speaks Dutch", ("Noor", "speaks", "Dutch")),
        ("Gwil rides a tandem", ("Gwil", "rides", "a tandem")),
        ("Invoice 70414 is not paid", ("Invoice 70414", "is not", "paid")),
        ("The billing service runs on Postgres.", ("billing service", "runs on", "Postgres")),
        ("Priya owns billing", ("Priya", "owns", "billing")),
        ("Billing is owned by Priya", ("Priya", "owns", "billing")),
        ("The owner of billing is Priya", ("Priya", "owns", "billing")),
        ("Tom manages Priya", ("Tom", "manages", "Priya")),
        ("Priya's manager is Tom", ("Tom", "manages", "Priya")),
        ("Priya reports to Tom", ("Priya", "reports to", "Tom")),
        ("Robert Lang, also known as Bob", ("Robert Lang", "alias", "Bob")),
        ("Robert goes by Bob", ("Robert", "alias", "Bob")),
        ("Call me Bob", ("Ana", "alias", "Bob")),
        ("My name is Ana Silva", ("Ana", "alias", "Ana Silva")),
        ("Bob's email is bob@x.example", ("Bob", "email", "bob@x.example")),
        ("Bob Lang <bob@x.example>", ("Bob Lang", "email", "bob@x.example")),
        ("My sister Lena lives in Oslo", ("Lena", "lives in", "Oslo")),
        ("My sister, Lena, lives in Oslo", ("Lena", "lives in", "Oslo")),
        ("Lena's been promoted to director", ("Lena", "promoted to", "director")),
    ],
)
def test_a_statement_has_its_subject_attribute_and_value(text, slot):
    for statement in only(text), remembered(text):
        assert (statement.subject, statement.attribute, statement.value) == slot


@pytest.mark.parametrize(
    "text",
    [
        *("", "ok", "Hello", "thanks, bye", "What is my budget?", "If I lived in Oslo I would ski"),
        *("Hang on, the kettle is boiling", "Ich wohne in Berlin und mein Bruder ist Arzt.", "我的牙医是欧阳岚"),
        *("Мой кот Пушок боится грома", "```\nMy budget is $5\n```", "> I live in Oslo. My budget is $5."),
    ],
)
def test_what_asserts_nothing_lasting_in_english_is_not_kept(text):
    assert said(text) == []


@pytest.mark.parametrize("text", ["I gave the car back", "Take milk off my list", "done with the report"])
def test_an_ending_is_a_statement(text):
    assert only(text).subject == "Ana"


@pytest.mark.parametrize("role", ["system", "developer", "tool", "assistant"])
def test_only_a_user_asserts_facts(role):
    assert said("You are a cheerful travel agent. You are probably a teacher. I live in Oslo.", role) == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Thanks all. We have decided on Postgres.", "Postgres"),
        ("We'll go with the second supplier.", "the second supplier"),
        ("There is much to weigh. " * 100 + "\n**Final recommendation:** lease the van.", "lease the van"),
    ],
)
def test_an_agents_conclusion_is_its_decision(text, value):
    statement = only(text, role="assistant", speaker="planner")
    assert (statement.kind, statement.subject, statement.value) == ("decision", "planner", value)


@pytest.mark.parametrize(
    "text", ["I recommend trying yoga.", "As you said, we have decided on Go.", "We'll go with Go if you agree."]
)
def test_an_assistants_advice_or_echo_is_not_kept(text):
    assert said(text, "assistant") == []


def test_each_independent_clause_is_quoted_separately():
    text = "Hi! I live in Oslo and I work at Acme. Thanks."
    assert [text[slice(*statement.span)] for statement in said(text)] == ["I live in Oslo", "I work at Acme."]


def test_a_question_gives_up_the_fact_it_reveals():
    assert only("Since I live in Norway, when should I plant garlic?").text == "I live in Norway"


def test_a_leading_pronoun_is_resolved_within_the_message():
    last = said("My sister Lena lives in Oslo. She's allergic to nuts.")[-1]
    assert (last.text, last.subject) == ("Lena is allergic to nuts.", "Lena")


def test_a_pronoun_that_could_be_either_person_is_left_alone():
    assert said("Tom manages Priya. She lives in Oslo.")[-1].subject is None


@pytest.mark.parametrize(
    "text",
    [
        "To release:\n1. Run the tests.\n2. Tag the commit.\n3. Push the tag.",
        "To deploy:\n- run the tests\n- build the image\n- push to staging",
        "First, stop the worker. Then run the migration. Finally, restart it.",
    ],
)
def test_a_procedure_is_one_statement_with_its_steps_in_order(text):
    for statement in only(text), remembered(text):
        assert (statement.kind, statement.text) == ("procedure", text)


def test_pasted_text_gives_only_what_is_said_of_the_speaker():
    article = "The bridge is owned by the county. The toll is four euros. " * 40
    assert [statement.value for statement in said(article + "My locker is number 418.")] == ["number 418"]


def test_a_relative_date_counts_from_when_it_was_said():
    statement = only("I sprained my wrist yesterday")
    assert statement.text == "I sprained my wrist yesterday (2025-03-11)"
    assert (statement.kind, statement.valid_from) == ("event", day(2025, 3, 11))


def test_yesterday_is_on_the_speakers_calendar():
    at = datetime(2026, 7, 1, 0, 30, tzinfo=timezone(timedelta(hours=12)))
    assert only("I cancelled yesterday", at=at).valid_from.date() == date(2026, 6, 30)


@pytest.mark.parametrize(
    ("text", "valid_from", "valid_to"),
    [
        ("I have lived in Oslo since January", day(2025, 1, 1), None),
        ("My rent is 900 from 1 June", day(2025, 6, 1), None),
        ("Piet is on leave until 15 October", None, day(2025, 10, 16)),
        ("Piet is on leave from 1 to 15 June", day(2025, 6, 1), day(2025, 6, 16)),
        ("My flight is on 3 April", day(2025, 4, 3), None),
        ("I need to file the report by 1 June", None, None),
        ("My birthday is on 14 May", None, None),
    ],
)
def test_a_date_bounds_a_statement_only_when_the_words_say_so(text, valid_from, valid_to):
    statement = only(text)
    assert (statement.valid_from, statement.valid_to) == (valid_from, valid_to)


@pytest.mark.parametrize(
    "text",
    [
        *("My rent will be 900 euros from July.", "My rent goes up to 900 euros on 1 July."),
        *("From 1 July my rent is 900 euros", "My rent will rise to 900 euros in July"),
    ],
)
def test_a_state_that_begins_later_is_no_event(text):
    statement = only(text)
    assert statement.kind != "event"
    assert (statement.attribute, statement.value, statement.valid_from) == ("rent", "900 euros", day(2025, 7, 1))


@pytest.mark.parametrize(
    "text",
    [
        *("I'm going to Lisbon from 3 June to 10 June", "I'm on holiday 3-10 June"),
        *("I'm away between 3 June and 10 June", "I'm not available from 3 June to 10 June"),
    ],
)
def test_a_stated_range_has_both_bounds(text):
    statement = only(text)
    assert statement.kind != "event"
    assert (statement.valid_from, statement.valid_to) == (day(2025, 6, 3), day(2025, 6, 11))


@pytest.mark.parametrize("text", ["I'm moving the party from 3 May to 10 May", "My meeting will be on 3 April"])
def test_a_planned_or_moved_event_stays_an_event(text):
    statement = only(text)
    assert (statement.kind, statement.valid_to) == ("event", None)


@pytest.mark.parametrize("text", ["I am called Tom", "I'm named Tom.", "I go by Tom now", 'My nickname is "Tom"'])
def test_a_whole_name_is_an_alias(text):
    statement = remembered(text)
    assert (statement.subject, statement.attribute, statement.value) == ("Ana", "alias", "Tom")


@pytest.mark.parametrize(
    "text",
    [
        *("I called Tom", "I have called Tom", "Priya named Tom", "I go by Metro to work", "I go by Metro"),
        *("I was named CEO", "The party is called off", "My name is on the list", "Call me Monday"),
    ],
)
def test_nothing_else_is_an_alias(text):
    assert "alias" not in [statement.attribute for statement in (*said(text), remembered(text))]


@pytest.mark.parametrize("opening", ["Sorry, ", "Oops, ", "Thanks, ", "sorry ", "Oh, thank you so much - "])
def test_a_polite_opening_changes_nothing(opening):
    assert only(f"{opening}my budget is $60K.").text == "my budget is $60K."
    assert only(f"{opening}I live in Paris.").value == "Paris"
    assert said(f"{opening}I was away for a second") == []


@pytest.mark.parametrize(
    "text",
    [
        "My to-do list:\n- buy milk\n- call the dentist\n- renew passport",
        "Things to do:\n1. buy milk\n2. call the dentist\n3. renew passport",
        "To do: 1. buy milk 2. call the dentist 3. renew passport",
        "## Tasks for today\n\n- [ ] buy milk\n- [x] pay the rent\n- [ ] call the dentist\n- [ ] renew passport",
    ],
)
def test_each_open_item_of_a_to_do_list_is_a_task(text):
    tasks = [(statement.kind, text[slice(*statement.span)]) for statement in said(text)]
    assert tasks == [("task", "buy milk"), ("task", "call the dentist"), ("task", "renew passport")]


def test_a_list_under_any_other_heading_is_read_item_by_item():
    assert [statement.value for statement in said("About me:\n- I live in Oslo\n- I work at Acme")] == ["Oslo", "Acme"]


@pytest.mark.parametrize(
    "text",
    [
        "Final recommendation:\n1. Use Nginx\n2. Add a CDN",
        "**Final recommendation:**\n\n- **Use Nginx**.\n- Add a CDN\n\nAny questions?",
        "Final recommendation: 1. Use Nginx 2. Add a CDN",
    ],
)
def test_a_listed_conclusion_keeps_every_item(text):
    statement = only(text, role="assistant")
    assert statement.value == "Use Nginx; Add a CDN"
    assert statement.text.endswith("Add a CDN")


def test_the_reasons_for_a_conclusion_are_no_part_of_it():
    assert only("Final recommendation: Nginx.\n- It is fast\n- It is free", role="assistant").value == "Nginx"


@pytest.mark.parametrize(
    "text",
    [
        *("We have not decided on Postgres.", "The decision is yours.", "The final decision is your call."),
        *("We have decided on nothing yet.", "The final decision is not made yet.", "Decision: pending"),
    ],
)
def test_a_decision_left_open_is_not_kept(text):
    assert said(text, "assistant") == []


def test_names_are_listed_as_written():
    names = remembered("Yesterday Marina Okafor sent Invoice 70412 from Ghent to bo@x.example on Monday.").names
    assert names == ("Marina Okafor", "Invoice 70412", "Ghent", "bo@x.example")


@pytest.mark.parametrize("piece", ["a", "A ", "1. Go 2. ", "today ", "Bo's been ", "a@", ", ", "First go then. ", "我"])
def test_long_repetitive_text_is_described_as_written(piece):
    text = piece * (100_000 // len(piece))
    assert (remembered(text).text, remembered(text).span) == (text, (0, len(text)))
    assert len(said(text[:20_000])) <= 20


PIECES = (
    "I|my|My|she|It's|Bo|Bo's|is|was|been|not|don't|owned by|to|from|until|since|1 June|yesterday|9999|1.|2.|First|then"
    "|and|,|.|?|:|;|\n|'s|>|```|İ|brother|manager of|the|We have decided|Decision:|@|moved|going|call me"
    "|To do:|To go:|\n-|\n1.|[ ]|Sorry,|will be 9|3-10 June"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map(" ".join) | st.text(max_size=40)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, st.sampled_from(["user", "assistant"]))
def test_any_text_is_read_without_error_and_quoted_from_within(text, role):
    assert remembered(text).text == text
    for statement in said(text, role):
        assert 0 <= statement.span[0] < statement.span[1] <= len(text)
