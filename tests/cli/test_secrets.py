import json

from tests.dummies import API_KEY, PASSWORD, traces_in


def test_remember_says_what_it_withheld(shell):
    printed = shell.text("remember", f"Staging uses {API_KEY}", "--vault", "ana")
    assert "Withheld, since secrets are not stored: 1 key." in printed
    assert traces_in(printed) == []


def test_an_import_names_the_line_and_derives_no_id_from_the_secret(shell):
    def imported(password, vault):
        said = ["Hello", f"My password is {password}."]
        lines = "\n".join(json.dumps({"role": "user", "content": it, "at": "2026-03-02T09:00Z"}) for it in said)
        assert "Line 2: a password" in shell.text("import", "-", "--vault", vault, input=lines)
        return [episode["message_id"] for episode in shell.episodes(vault)]

    assert imported(PASSWORD, "ana") == imported("hunter2", "bram")


def test_an_error_does_not_quote_a_secret(shell):
    line = f'{{"role": "user", "content": "My password is {PASSWORD}" oops}}'
    error = shell.error("import", "-", "--vault", "ana", input=line)
    assert ("not valid JSON" in error, traces_in(error)) == (True, [])
