"""Passwords, which have no form of their own. What follows a label is one, unless it reads as something else."""

import re
from collections.abc import Iterator

from wellkept.language.secrets.labels import LINK
from wellkept.language.secrets.placeholders import is_placeholder, is_variable
from wellkept.language.sentences import Span
from wellkept.language.words import STOP_WORDS

LABEL = r"pass(?:word|wd|phrase|code|wort)|pwd|contraseña|mot[ ]de[ ]passe|wachtwoord|kennwort"

_LABEL = rf"(?<!\b1)(?<!\$(?=pwd))(?:{LABEL})"  # neither 1Password nor the shell's $PWD
_QUOTED = r"""(?:\\?["'`“‘«]|\*\*)(?P<quoted>[^\s"'`*\\][^\n]{0,200}?)(?:\\?["'`”’»]|\*\*)(?![^\W_])"""
_AFTER_A_LABEL = re.compile(
    rf"""(?P<label>{_LABEL}|(?<![a-z])(?:pw|pass|pin(?:[ ](?:code|number))?)) {LINK}
    (?={_QUOTED}|["'`“‘]?(?P<bare>(?:(?!\\[nr])\S){{1,200}}+))""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_A_LABEL = re.compile(r" is (?:my|our|the) (?:\w+ )?password(?=[.,!]|$| for | and )", re.IGNORECASE)
_LAST_WORD = re.compile(r"(?<![^\s\"'(])([^\s\"'(]{6,60})[\"']?$")
_NEAR_A_LABEL = re.compile(rf"{_LABEL}(?!\])(?=(.{{1,80}}))", re.IGNORECASE | re.DOTALL)
# Letters, a digit and a symbol, as sites demand. Little else in a sentence has all three.
_UNMISTAKABLE = re.compile(
    r"(?<![\w!#$%^&*@/.?-])(?=\w*[a-z]{2})(?=[\w!#$%^&*@]*\d)[A-Za-z]\w*[!#$%^&*@][\w!#$%^&*@]*+(?![\w/=-]|\.\w)",
    re.ASCII,
)

_NEXT_FIELD = re.compile(r"""[&;,]["']?[A-Za-z_ ]{1,30}["']?[=:]|["'][,;)}\]]|</""")
_CLAUSE_END = re.compile(r"""[.,;!&"')]|[ \t]*(?:\r|\n|\\n|$)| (?:and|but|so|if|btw|for now|please)\b""")
_IN_A_CALL = re.compile(r"(?:\(|, )\w*$")
_CODE = re.compile(
    r"(?:[A-Za-z_$][\w$]*(?:\.|->|::))*[A-Za-z_$][A-Za-z_]*[(\[](?!\d)|[a-z_]+(?:\.[A-Za-z_]+)+$"
    r"|![A-Z][A-Za-z]+$"  # a YAML tag
)
_POINTER = re.compile(r"\w+://|\[\[|\[[^\]]+\]\(|~?/[a-z]+(?:/|$)|[a-z-]+(?:/[a-z-]+){2}|[\w.+-]+@[\w-]+\.[a-z]{2}")
_MEASURE = re.compile(
    r"\d{1,3}(?:[-–+]\d{0,3})?-?(?:char|digit|bit|byte|day|word|letter|factor|step)\w*|\d{1,3}[-–]\d{1,3}|\d+%"
    r"|(?:sha|aes|md|utf|base|argon|pbkdf|rsa|wpa|oauth)-?\d{1,3}(?:id|[/-][\w-]+)?|\d{4}-\d\d-\d\d"
    r"|[$€£]\d[\d,.]*(?:/[a-z]+)?",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-/'’][^\W\d_]+)*[!?]*")
_DESCRIBES = re.compile(r".{2,}(?:ed|ing|[ai]ble|ive|ous|ful|less|ant|ent|ary|ory|al|ic|est|ion|n['’]t)")
_TALK = """
    weak strong wrong right correct incorrect invalid valid bad good fine okay great safe unsafe secure insecure long
    short easy hard simple complex tough old new same fresh blank empty lost gone stolen forgotten unknown known broken
    hidden shown given sent set reset kept written taken chosen ready unique random private common null key below above
    attached here there somewhere elsewhere inside enough today tomorrow yesterday again overdue due stale obsolete mine
    yours case-sensitive out-of-date up-to-date default string str text varchar char bytes int integer bool boolean any
    number object hash value input field type example change update use work login continue proceed access unlock
    something anything nothing everything everyone anyone someone others awful garbage rubbish trash crap rough length
    longer shorter stronger weaker better safer easier harder simpler older newer silly ugly password secret
    monday tuesday wednesday thursday friday saturday sunday 1password bitwarden lastpass keepass dashlane vault
"""
_TALK_WORDS = frozenset(_TALK.split()) | STOP_WORDS


def passwords(text: str) -> Iterator[Span]:
    reached = 0
    for found in _AFTER_A_LABEL.finditer(text):
        if found.start() >= reached:
            start, value = (found.start("quoted"), found["quoted"]) if found["quoted"] else _unquoted(found)
            if _is_password(found, value, start + len(value)):
                yield start, (reached := start + len(value))
    for found in _BEFORE_A_LABEL.finditer(text):
        if (word := _LAST_WORD.search(text, max(found.start() - 62, 0), found.start())) and _is_mixed(word[1]):
            yield word.span(1)
    for found in _NEAR_A_LABEL.finditer(text):
        words = _UNMISTAKABLE.finditer(text, found.end(), found.end(1) + 40)
        yield from (word.span() for word in words if word.start() < found.end(1) and len(word[0]) >= 8)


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
    if len(value) < 4 or value.rstrip("!?").lower() in _TALK_WORDS:
        return False
    if is_placeholder(value) or _MEASURE.fullmatch(value) or _POINTER.match(value):
        return False
    if label == "pass" and not _is_short_for_password(found, value):
        return False
    if not is_stated:
        return label != "passwd" and _is_mixed(value)  # that one is a command, and a user's name follows it
    if found["quoted"]:
        return not _is_constant(value) and not re.search(r"(?i)password(?!\d)", value)
    if (found["verb"] or "").endswith(" to"):
        return _is_mixed(value) or (value.isdigit() and len(value) >= 6)
    if found["sign"] and _is_code(found, value):
        return False
    if not _WORDS.fullmatch(value):
        return any(map(str.isalnum, value))
    # A plain word is the password only if it is all that is said, and says nothing about one.
    word = value.rstrip("!?").lower()
    if _DESCRIBES.fullmatch(word) and found["sign"] != "=" and word.count("-") < 2:
        return False
    return value.endswith("!") or bool(_CLAUSE_END.match(found.string, end))


def _is_short_for_password(found: re.Match[str], value: str) -> bool:
    """As against a boarding pass, or a test that passed."""
    in_a_variable = found.string.endswith("_", 0, found.start()) and found["sign"] == "="
    return in_a_variable or bool(
        found["sign"] and found["label"] != "PASS" and _is_mixed(value) and not value.isupper()
    )


def _is_code(found: re.Match[str], value: str) -> bool:
    if _CODE.match(value):
        return True
    if found["label"].isupper():  # an environment file, where a bare word is the value itself
        return _is_constant(value)
    is_argument = found["sign"] == "=" and _IN_A_CALL.search(found.string, max(found.start() - 30, 0), found.start())
    return is_variable(value) or bool(is_argument and value.isalpha())


def _is_constant(value: str) -> bool:
    return value.isupper() and "_" in value


def _is_mixed(value: str) -> bool:
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return has_both and len(value) >= 6 and " " not in value and not (_CODE.match(value) or _MEASURE.fullmatch(value))
