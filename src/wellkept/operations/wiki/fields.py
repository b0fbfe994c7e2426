"""The kinds of value that a wiki's requests carry."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictInt, StrictStr

from wellkept import limits
from wellkept.errors import InvalidInput
from wellkept.language.secrets import find_secrets, withhold
from wellkept.operations.fields import checked_text
from wellkept.wiki.paths import page_path

_LINES_NAMED = 10


def page_text(text: str) -> str:
    if "\0" in checked_text(text, limits.PAGE_CHARACTERS, "Divide it into several pages."):
        raise ValueError("It holds a NUL character, so it is not text. Check how it was decoded.")
    return text


def free_of_secrets(text: str) -> str:
    """A page is refused and not redacted, so that it always equals what its author wrote, and their file."""
    if not (secrets := find_secrets(text)[:_LINES_NAMED]):
        return text
    first, *others = dict.fromkeys(text.count("\n", 0, it.start) + 1 for it in secrets)
    also = f" Look at line {', '.join(map(str, others))} too." if others else ""
    raise InvalidInput(
        f"Line {first} holds what looks like a {secrets[0].kind}, and secrets are not stored. "
        f"Write a placeholder such as <{secrets[0].kind}>, or reword it if it is no secret.{also}"
    )


def _note(text: str | None) -> str | None:
    return withhold(checked_text(text or "", limits.NAME_CHARACTERS))[: limits.NAME_CHARACTERS] or None


_MOST = 2**31 - 2  # what the column holds, less room for one more

PagePath = Annotated[StrictStr, AfterValidator(page_path)]
PageText = Annotated[StrictStr, AfterValidator(page_text), AfterValidator(free_of_secrets)]
PastPageText = Annotated[StrictStr, AfterValidator(page_text), AfterValidator(withhold)]
"""A version that is imported, which nobody could mend if it were refused."""
Note = Annotated[StrictStr | None, AfterValidator(_note)]
BaseVersion = Annotated[StrictInt, Field(ge=0, le=_MOST)]
VersionNumber = Annotated[StrictInt, Field(ge=1, le=_MOST)]
