import pytest

from wellkept.integrations.echoes import without_recalled
from wellkept.integrations.turns import Turn, query_for
from wellkept.recall.lines import CLOSING, OPENING
from wellkept.recall.question import QUERY_CHARACTERS


def person(text):
    return Turn(text, by_person=True)


def agent(text):
    return Turn(text, by_person=False)


def fenced(*lines):
    return "\n".join((OPENING, *lines, CLOSING))


EARLIER = [
    person("Please plan my holiday in Peru."),
    agent("Cusco first."),
    person("My Kestrel printer jams on every page."),
    agent("Clean the rollers."),
]


@pytest.mark.parametrize(
    "said", ["still broken", "It didn't help.", "ok", "Any other ideas?", "What about Tuesday?", "The blue one", "👍"]
)
def test_a_follow_up_is_asked_with_the_turns_that_name_its_subject(said):
    assert query_for([*EARLIER, person(said)]) == f"My Kestrel printer jams on every page.\nClean the rollers.\n{said}"


@pytest.mark.parametrize(
    "said", ["What is my budget?", "where do I live", "Book a table for Friday evening", "我的预算是多少"]
)
def test_a_clear_new_question_is_asked_alone(said):
    assert query_for([*EARLIER, person(said)]) == said


def test_a_teammate_asks_about_the_task_and_the_latest_remark():
    turns = [person("Plan a dinner for my sister."), agent("First draft."), agent("How about satay?")]
    assert query_for(turns) == "How about satay?\nPlan a dinner for my sister."


def test_a_very_long_turn_keeps_both_of_its_ends():
    query = query_for([*EARLIER, person(f"Why does Kestrel fail? {'log line ' * 50_000} Is it ERR-5521?")])
    assert len(query) <= QUERY_CHARACTERS
    assert query.startswith("Why does Kestrel fail?")
    assert query.endswith("Is it ERR-5521?")


def test_only_recalled_text_is_taken_out_of_a_message():
    line = '[bcdfgh] 2026-03-02 ana: "I live in Lisbon."'
    assert without_recalled(f"I see:\n{fenced('Facts:', line)}\nand\n{line}\nso yes.") == "I see:\nand\nso yes."
    for own_words in ("Set <memory>512</memory> in the file.", '[worker] error: "disk full"'):
        assert without_recalled(own_words) == own_words
    assert without_recalled('[dbsrvr] error: "disk full"', by_person=True) == '[dbsrvr] error: "disk full"'
