"""A fact as an entry of a page, with the sources that it came from."""

import json
import re

from wellkept.errors import NotFound
from wellkept.records import Fact, Source
from wellkept.wiki.edits import line_end
from wellkept.wiki.sections import section_end

_SOURCES = 3
_QUOTED_CHARACTERS = 300
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&]|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|mine)\b")
_MARK = re.compile(r"\(fact ([a-z]{20})\)")


def entry_for(fact: Fact) -> str:
    """A list item, with a quotation under it for each source. Nothing that was said becomes markup."""
    said_by = f"{fact.sources[0].speaker}: " if _FIRST_PERSON.search(fact.text) else ""
    return "\n".join(
        (f"- {_plain(said_by + fact.text)}", *(f"  > {_cited(it, fact)}" for it in fact.sources[:_SOURCES]))
    )


def promoted_in(content: str) -> list[str]:
    """The ids of the facts that a page has entries for."""
    return list(dict.fromkeys(_MARK.findall(content)))


def with_entry(content: str | None, heading: str | None, entry: str, fact_id: str) -> str:
    """Add an entry at the end of a page, or of a section. A page or a heading that is missing is made."""
    content = content or f"---\nsources:\n  - {json.dumps(f'fact {fact_id}')}\n---\n"
    try:
        end = section_end(content, heading) if heading else len(content)
    except NotFound:
        end, entry = len(content), f"## {_plain(heading or '')}\n\n{entry}"
    newline, before, after = line_end(content), content[:end].rstrip("\r\n"), content[end:]
    return before + f"\n\n{entry}\n{chr(10) if after else ''}".replace("\n", newline) + after


def _cited(source: Source, fact: Fact) -> str:
    quote = source.quote if len(source.quote) <= _QUOTED_CHARACTERS else f"{source.quote[:_QUOTED_CHARACTERS]} …"
    where = f", {source.reference}" if source.reference else ""
    return _plain(f'{source.speaker}, {source.at.date()}{where}: "{quote}"') + f" (fact {fact.id})"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.replace("\0", " ").split()))
