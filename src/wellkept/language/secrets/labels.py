"""The words that join a label to its secret, and keys that are known by one: `api_key = …`, "Bearer …"."""

import re
from collections.abc import Iterator

from wellkept.language.secrets.placeholders import is_placeholder, is_variable
from wellkept.language.sentences import Span

LINK = r"""
    (?<!withheld:[ ]password) (?![a-z]) [\\"'`*\]]{0,3}+ (?:[ ]\([^()\n]{1,30}\))?
    (?: [ \t]{0,20}+ (?P<sign> :[ ]str(?:ing)?[ ]=|:=|=>|===?|[:=：] ) (?:\*\*(?=\s))?
      | (?P<verb>
          ['’]?s(?=[ ])
          | (?:[ ](?:for|to|on|of|at|in|I|we)(?:[ ](?!and[ ]|but[ ])[^\s,;:]{1,40}(?<![.?!])){1,5}?)??
            (?: :(?=\s) | [ ](?:is|was|to|ist|es|est|will[ ]be|should[ ]be|has[ ]been)\b
                (?:[ ](?:now|still|just|actually|currently|always|probably|(?:set|reset|changed)[ ]to)\b)?+ :? )
        )
      | (?:[ ]-)?(?=[ ])
    )
    (?: [^\S\n]{0,20}+ | (?<=:)[ ]?\r?\n\s{0,9}+(?=\S{1,200}+\s*?(?:\n|$))(?!\S{1,200}:) )
"""
"""A `sign`, a `verb`, or just a space."""

_OTHER_KEYS = ("CACHE", "IDEMPOTENCY", "S3", "OBJECT", "PUBLIC", "PARTITION", "PRIMARY", "FOREIGN", "SORT")
_KEY = re.compile(
    rf"""(?P<label>
        (?:api|access|secret|private|account|auth|app|master|signing|encryption|subscription)[ _-]?key(?:_base)?
      | secret | (?<!page)(?<!page_)token | credentials? | (?<=[?&])(?:key|sig|signature)(?==) | \bkey(?=[ ]is[ ])
      | (?<=_){"".join(f"(?<!{name}_)" for name in _OTHER_KEYS)}(?-i:KEY)
    ) {LINK}
    (?: \\?(?P<quote>["'])(?P<quoted>[^\s"'\\]{{8,200}}+)\\?(?P=quote)
      | (?:\\?["'`“‘]|\*\*)? (?P<bare>[a-z0-9+/_][a-z0-9+/_.~%|-]{{7,}}+=*+) (?P<code>[(\[])? )""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADER = re.compile(
    r"""(?:bearer|(?P<header>authorization)[\\"'\]]{0,3}[ ]?[:=][ \\"']{0,3}(?:basic|bearer|token))
    [ ]+(?P<value>[a-z0-9+/_.~|-]{8,}+=*+)""",
    re.VERBOSE | re.IGNORECASE,
)
_RANDOM = re.compile(
    r"[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[A-Za-z]\d{3}|\d{3}[A-Za-z]|\d{12}|(?:[a-z]{1,2}[A-Z]{1,3}){4}"
)
_PUBLIC = re.compile(
    r"0x[0-9a-fA-F]{40}$|pk_(?:live|test)_|~?/[a-z]+/|\w+://|[a-z_]+\.[A-Za-z_]+(?:\.|$)|[\w-]+\.[a-z]{3,4}$"
)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{12}")


def labelled_keys(text: str) -> Iterator[Span]:
    for found in _KEY.finditer(text):
        group = "quoted" if found["quoted"] else "bare"
        value, label = found[group].rstrip("."), found["label"].lower()
        # Without a sign, "key", "token" and "secret" are everyday words, and what follows may be a name.
        is_stated = found["sign"] or (found["verb"] and "key" in label and label != "key")
        if not found["code"] and _is_key(value) and (is_stated or (len(value) >= 16 and _UNBROKEN.search(value))):
            yield found.start(group), found.start(group) + len(value)


def bearer_tokens(text: str) -> Iterator[Span]:
    for found in _HEADER.finditer(text):
        value = found["value"].rstrip(".")
        is_encoded = found["header"] and not (is_placeholder(value) or is_variable(value))
        if _is_key(value) or (is_encoded and re.search(r"[a-z][A-Z].*[a-z][A-Z]|=$|^[a-z]{20}", value[:200])):
            yield found.start("value"), found.start("value") + len(value)


def _is_key(value: str) -> bool:
    return bool(_RANDOM.search(value[:200])) and not (is_placeholder(value) or _PUBLIC.match(value))
