import pytest

from tests.talk import say, texts
from wellkept.models.tokens import count_tokens

pytestmark = pytest.mark.large_too


def test_a_profile_groups_what_stands_about_the_owner(vault):
    say(vault, "I live in Ghent.", at="2026-01-01")
    say(vault, "I live in Lille now.", at="2026-02-01", id="moved")
    say(vault, "I live in Oslo.", name="Bram", at="2026-03-01")
    vault.remember("Ana prefers window seats", kind="preference")
    vault.remember("Priya owns billing")

    profile = vault.profile()
    assert {kind: texts(group) for kind, group in profile.groups.items()} == {
        "fact": ["I live in Lille now."],
        "preference": ["Ana prefers window seats"],
    }
    assert profile.groups["fact"][0].sources[0].message_id == "moved"
    assert [word for word in ("Lille", "window", "Ghent", "Oslo", "Priya") if word in profile.text] == [
        "Lille",
        "window",
    ]


def test_a_profile_keeps_to_its_budget_and_no_kind_crowds_out_another(file_store):
    vault = file_store.vault("ana")
    vault.remember("I am allergic to sesame", kind="constraint")
    for number in range(100):
        vault.remember(f"I must ship crate C{number}", kind="task")

    profile = vault.profile(budget=200)
    assert count_tokens(profile.text) <= 200
    assert "sesame" in profile.text
    assert "C99" in profile.text
    assert len(profile.facts) + profile.omitted == 101 == len(vault.profile(budget=None).facts)


def test_a_procedure_keeps_its_steps_in_order(vault):
    steps = "To deploy our app:\n1. Run the tests.\n2. Tag the release.\n3. Push the image.\n4. Restart the workers."
    say(vault, steps)
    (procedure,) = vault.facts(kind="procedure")
    assert procedure.text == steps
    assert steps.replace("\n", "\\n") in vault.recall("how do I restart the workers?").text


def test_a_plan_whose_day_has_passed_leaves_the_profile(vault):
    vault.remember("I fly to Oslo", kind="event", at="2021-01-01", valid_from="2021-02-01")
    vault.remember("I fly to Mars", kind="event", at="2021-01-01", valid_from="2999-02-01")
    assert texts(vault.profile().facts) == ["I fly to Mars"]
