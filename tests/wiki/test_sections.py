import pytest

from tests.wiki.notes import UNFINISHED
from wellkept import InvalidInput

PAGE = "# Ops\n\n## Build\n\nRun make.\n\n## Rollback\n\n```sh\nundo\n```\n\n## Owner\n\nAna\n"


@pytest.mark.parametrize("heading", ["Build", "Owner"])
@pytest.mark.parametrize("text", ["```sh\nmake", "<!-- draft", "Run it.\n\n## Rollback\n\nNever.", "# Other"])
def test_a_text_that_would_change_other_sections_is_refused(filed, heading, text):
    filed.write("ops", PAGE, base_version=0)
    with pytest.raises(InvalidInput, match="headings outside"):
        filed.write_section("ops", heading, text, base_version=1)
    assert filed.read("ops").content == PAGE


@pytest.mark.parametrize("repeated", ["", "## Build\n\n", "\n# build\n", "Build\n-----\n"])
def test_a_text_that_repeats_its_heading_does_not_double_it(filed, repeated):
    filed.write("ops", PAGE, base_version=0)
    text = "```sh\n# all of it\nmake\n```\n\n### Flags\n\nNone."
    assert filed.write_section("ops", "Build", repeated + text, base_version=1).content == PAGE.replace(
        "Run make.", text
    )


def test_sections_that_an_open_code_block_hides_are_not_replaced(filed):
    filed.write("ops", PAGE.replace("undo\n```", "undo"), base_version=0)
    with pytest.raises(InvalidInput, match="never closed"):
        filed.write_section("ops", "Rollback", "Undo it.", base_version=1)


def test_a_section_that_holds_an_unfinished_merge_is_not_replaced(wiki):
    wiki.write("gateway", UNFINISHED.replace("30 s", "30 s\n# Retries") + "\n# Owner\nAna\n", base_version=0)
    with pytest.raises(InvalidInput, match="unfinished merge"):
        wiki.write_section("gateway", "Gateway", "It is fast.", base_version=1)
    assert wiki.write_section("gateway", "Owner", "Bram", base_version=1).conflicted
