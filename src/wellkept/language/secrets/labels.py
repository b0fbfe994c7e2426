"""Secrets that are known by the words before them: "my password is …", `api_key = …`, "Bearer …"."""

import re
from collections.abc import Iterator

from wellkept.language.secrets.placeholders import is_placeholder
from wellkept.language.sentences import Span
from wellkept.language.words import STOP_WORDS

PASSWORD_LABEL = r"pass(?:word|wd|phrase|code|wort)|pwd|contraseña|mot[ ]de[ ]passe|wachtwoord|kennwort"

_LINK = r"""
    (?<!withheld:[ ]password) (?![a-z]) [\\"'`*\]]{0,3}+
    (?: [ \t]{0,20}+ (?P<sign> :=|=>|===?|[:=：] ) (?:\*\*(?=\s))?
      | (?P<verb>
          ['’]?s(?=[ ])
          | (?:[ ](?:for|to|on|of|at|in|I|we)(?:[ ][^\s,;:]{1,40}(?<![.?!])){1,5}?)??
            (?: :(?=\s) | [ ](?:is|was|to|ist|es|est|will[ ]be|should[ ]be|has[ ]been)\b
                (?:[ ](?:now|still|just|actually|currently|always|(?:set|reset|changed)[ ]to)\b)?+ :? )
        )
      | (?:[ ]-)?(?=[ ])
    )
    (?: [^\S\n]{0,20}+ | (?<=:)[ ]?\r?\n\s{0,9}+(?=\S{1,200}+\s*?(?:\n|$))(?!\S{1,200}:) )
"""
_QUOTED = r"""(?:\\?["'`“‘«]|\*\*)(?P<quoted>[^\s"'`*\\][^\n]{0,200}?)(?:\\?["'`”’»]|\*\*)(?![^\W_])"""
_PASSWORD = re.compile(
    rf"""(?P<label>(?<!\b1)(?:{PASSWORD_LABEL})|(?<![a-z])(?:pw|pass|pin(?:[ ](?:code|number))?)) {_LINK}
    (?={_QUOTED}|["'`“‘]?(?P<bare>(?:(?!\\[nr])\S){{1,200}}+))""",
    re.VERBOSE | re.IGNORECASE,
)
_KEY = re.compile(
    rf"""(?P<label>(?:api|access|secret|private|account|auth|app|master|signing|encryption|subscription)[ _-]?key
    |secret|(?<!page)(?<!page_)token|(?<=[?&])(?:key|sig|signature)(?==)|(?<=_)(?-i:KEY)|credentials?) {_LINK}
    (?:\\?["'`“‘]|\*\*)? (?P<value>[a-z0-9+/_][a-z0-9+/_.~%|-]{{7,}}+=*+) (?P<code>[(\[])?""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADER = re.compile(
    r"""(?:bearer|(?P<header>authorization)[\\"'\]]{0,3}[ ]?[:=][ \\"']{0,3}(?:basic|bearer|token))
    [ ]+(?P<value>[a-z0-9+/_.~|-]{8,}+=*+)""",
    re.VERBOSE | re.IGNORECASE,
)

_NEXT_FIELD = re.compile(r"""[&;,]["']?[A-Za-z_ ]{1,30}["']?[=:]|["'][,;)}\]]|</""")
_CLAUSE_END = re.compile(r"""[.,;!&"')]|[ \t]*(?:\r|\n|\\n|$)| (?:and|but|so|if|btw|for now)\b""")
_CODE = re.compile(
    r"(?:[A-Za-z_$][\w$]*(?:\.|->|::))*[A-Za-z_$][A-Za-z_]*[(\[]|[a-z_]+(?:\.[A-Za-z_]+)+$|~?/\w+/|\w+://"
    r"|![A-Z][A-Za-z]+$"  # a YAML tag
)
_IDENTIFIER = re.compile(r"[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|(?i:[a-z_-]*(?:pass|pwd|secret)[a-z_-]*)")
_MEASURE = re.compile(
    r"\d{1,3}(?:[-–+]\d{0,3})?-?(?:char|digit|bit|byte|day|word|letter|factor|step)\w*|\d{1,3}[-–]\d{1,3}|\d+%"
    r"|(?:sha|aes|md|utf|base|argon|pbkdf|rsa|wpa|oauth)-?\d{1,3}(?:id|[/-][\w-]+)?|\d{4}-\d\d-\d\d|1password"
    r"|[$€£]\d[\d,.]*(?:/[a-z]+)?",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-/'’][^\W\d_]+)*[!?]*")
_DESCRIBES = re.compile(r".{2,}(?:ed|ing|ly|[ai]ble|ive|ous|ful|less|ant|ent|ary|ory|al|ic|er|est|ion|n['’]t)")
_TALK = """
    weak strong wrong right correct incorrect invalid valid bad good fine okay great safe unsafe secure insecure long
    short easy hard simple complex tough old new same fresh blank empty lost gone stolen forgotten unknown known broken
    hidden shown given sent set reset kept written taken chosen ready unique random private common null key below above
    attached here there somewhere elsewhere inside enough today tomorrow yesterday again overdue due stale obsolete mine
    yours case-sensitive out-of-date up-to-date default string str text varchar char bytes int integer bool boolean any
    number object hash value input field type example change update use work login continue proceed access unlock
    something anything nothing everything everyone anyone someone others awful garbage rubbish trash crap rough
"""
_TALK_WORDS = frozenset(_TALK.split()) | STOP_WORDS
_RANDOM = re.compile(
    r"[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[A-Za-z]\d{3}|\d{3}[A-Za-z]|\d{12}|(?:[a-z]{1,2}[A-Z]{1,3}){4}"
)
_PUBLIC = re.compile(r"0x[0-9a-fA-F]{40}$|pk_(?:live|test)_|~?/[a-z]+/|[a-z_]+\.[A-Za-z_]+(?:\.|$)|[\w-]+\.[a-z]{3,4}$")


def passwords(text: str) -> Iterator[Span]:
    reached = 0
    for found in _PASSWORD.finditer(text):
        if found.start() < reached:
            continue
        start, value = (found.start("quoted"), found["quoted"]) if found["quoted"] else _unquoted(found)
        if _is_password(found, value, start + len(value)):
            yield start, (reached := start + len(value))


def labelled_keys(text: str) -> Iterator[Span]:
    for found in _KEY.finditer(text):
        value = found["value"].rstrip(".")
        # Without a sign, "token" and "secret" are everyday words, and only something long is taken for a key.
        shortest = 8 if found["sign"] or "key" in found["label"].lower() else 16
        if len(value) >= shortest and not found["code"] and _is_key(value):
            yield found.start("value"), found.start("value") + len(value)


def bearer_tokens(text: str) -> Iterator[Span]:
    for found in _HEADER.finditer(text):
        value = found["value"].rstrip(".")
        is_encoded = found["header"] and not (is_placeholder(value) or _IDENTIFIER.fullmatch(value))
        if _is_key(value) or (is_encoded and re.search(r"[a-z][A-Z].*[a-z][A-Z]|=$|^[a-z]{20}", value[:200])):
            yield found.start("value"), found.start("value") + len(value)


def _is_key(value: str) -> bool:
    return bool(_RANDOM.search(value[:200])) and not (is_placeholder(value) or _PUBLIC.match(value))


def _unquoted(found: re.Match[str]) -> tuple[int, str]:
    """The value ends before the punctuation of its sentence, or the next field of its query or connection string."""
    value = _NEXT_FIELD.split(found["bare"], maxsplit=1)[0].rstrip(".,;:?\"'`”’\\")
    for opening, closing in ("()", "[]", "{}"):
        value = value if opening in value else value.rstrip(closing)
    return found.start("bare"), value


def _is_password(found: re.Match[str], value: str, end: int) -> bool:
    label, is_stated = found["label"].lower(), bool(found["sign"] or found["verb"])
    if label.startswith("pin"):
        return is_stated and value.isdigit() and 4 <= len(value) <= 8
    if len(value) < 4 or is_placeholder(value) or _MEASURE.fullmatch(value):
        return False
    if label == "pass":
        is_variable = found.string.endswith("_", 0, found.start())
        if not (found["sign"] and (is_variable or _has_digits_and_letters(value))):
            return False
    if found["quoted"]:
        if is_stated:
            return not _IDENTIFIER.fullmatch(value) and value.lower() not in _TALK_WORDS
        return " " not in value and _has_digits_and_letters(value)
    if _CODE.match(value) or _IDENTIFIER.fullmatch(value):
        return False
    if not is_stated or (found["verb"] or "").endswith(" to"):
        return len(value) >= 6 and _has_digits_and_letters(value)
    if not _WORDS.fullmatch(value):
        return any(map(str.isalnum, value))
    # A plain word is the password only if it is all that is said, and says nothing about one.
    word = value.rstrip("!?").lower()
    if word in _TALK_WORDS or (_DESCRIBES.fullmatch(word) and found["sign"] != "=" and word.count("-") < 2):
        return False
    return value.endswith("!") or bool(_CLAUSE_END.match(found.string, end))


def _has_digits_and_letters(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))
