import pytest

from wellkept.facts.scope_rule import is_organisational


@pytest.mark.parametrize(
    "text",
    [
        "The staging database runs on Postgres 16.",
        "Priya owns the billing service.",
        "Refunds above 200 euros need a manager.",
        "We deploy on Tuesdays.",
        "The tech lead for search is Obinna.",
    ],
)
def test_the_organisations_things_are_proposed(text):
    assert is_organisational(text, "fact")


@pytest.mark.parametrize(
    "text",
    [
        "I own the billing service.",
        "I’m on call this week.",
        "Priya from the platform team has diabetes.",
        "Priya's husband works in the warehouse.",
        "The CTO's salary is 200k.",
        "The staging database PASSWORD is hunter2.",
        "The API takes 4eC39HqLyjWDarjtT1zdp7dc.",
        "The tech lead is on a performance improvement plan.",
        "The CFO goes to church.",
        "Mark slept through the incident.",
        "Priya owns billing but wants out.",
        "The offsite must allow for leukaemia.",
        "Customer Ana Marques is in the gold tier.",
        "The client is at ana@example.test.",
        "The budget for the sofa is 900.",
        "Die Datenbank läuft auf dem alten Rechner.",
        "The staging database is slow. " * 40,
    ],
)
def test_private_matters_and_doubtful_ones_stay_personal(text):
    assert not is_organisational(text, "fact")


def test_a_private_quote_or_a_personal_kind_keeps_any_wording_personal():
    text = "Priya is off the release rota."
    assert is_organisational(text, "fact", text)
    assert not is_organisational(text, "fact", "Priya is off the release rota after surgery.")
    assert not any(is_organisational(text, kind) for kind in ("preference", "task"))
