"""Secrets that are known by their own form: providers' keys, private keys, and passwords in URLs."""

import re
from collections.abc import Iterator

from wellkept.language.secrets.placeholders import is_placeholder
from wellkept.language.sentences import Span

_KEY = re.compile(
    r"""
    (?: (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%[0-9A-F]{2}) )
    (?: wk_[0-9a-f]{32,}                                              # wellkept
      | sk-(?=[\w-]{0,80}?[A-Za-z0-9]{16})[\w-]{20,}                  # OpenAI, Anthropic and those that follow them
      | (?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}                # Stripe
      | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{40,}
      | gl(?:pat|rt|dt|ptt)-[\w-]{20,}(?:\.\w{2}\.\w{9})?             # GitLab
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b | ABSK[A-Za-z0-9+/]{100,}=*       # AWS
      | AIza[\w-]{35,} | GOCSPX-[\w-]{24,} | ya29\.[\w.-]{30,}[\w-]   # Google
      | [\w~.]{3}\dQ~[\w~.-]{30,}[\w~-]                               # Microsoft Entra
      | (?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{18,}                      # Slack
      | (?<=hooks\.slack\.com/services/)[A-Za-z0-9/]{40,}
      | (?<=discord\.com/api/webhooks/)\d{17,20}/[\w-]{60,}
      | (?:bot)?\d{8,10}:AA[\w-]{32,}                                 # Telegram
      | SG\.[\w-]{22}\.[\w-]{43,}                                     # SendGrid
      | (?:hf|gsk|r8|npm|ntn|lin_api|sbp|do[opr]_v1|shp(?:at|ca|pa|ss))_[A-Za-z0-9]{30,}
      | (?:xai|pplx)-[A-Za-z0-9]{40,}
      | (?:pypi-Ag|dckr_pat_|hvs\.|nvapi-|glsa_|lsv2_(?:pt|sk)_|pcsk_|sntry[su]_)[\w-]{24,}
      | dapi[0-9a-f]{32,} | ATATT3[\w=-]{100,} | AKCp[A-Za-z0-9]{60,} | pat[A-Za-z0-9]{14}\.[0-9a-f]{64,}
      | AGE-SECRET-KEY-1[A-Z0-9]{50,}
      | (?<![_-])eyJ[\w-]{8,}+\.[\w-]*+(?:\.[\w-]+){1,3}              # a JSON Web Token, signed or encrypted
    )
    """,
    re.VERBOSE | re.ASCII,
)
_MASKED = re.compile(r"[xX]{12}|(?i:your[_-])")

_ARMOUR = re.compile(
    r"(?:[-–—]{1,5} ?)?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?(?: ?[-–—]{1,5})?|Private-Lines: \d+"
)
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]{0,200}"
_BETWEEN_LINES = r"""(?:[\s>"',#]|\\{1,2}[nr]){0,40}+"""
_LAST_LINE = r"(?:(?:\r?\n|\\n)[A-Za-z0-9+/=]{1,15}(?=[\r\n\"'\\]|\.\.\.|…|$))?"
_BODY = re.compile(rf"(?:{_BETWEEN_LINES}{_HEADER})*+(?:{_BETWEEN_LINES}[A-Za-z0-9+/=]{{16,}}+)++{_LAST_LINE}")
_BODY_BACKWARDS = re.compile(
    r"(?:\s|[nr]\\){0,9}+(?:[A-Za-z0-9+/=]++(?:\s|\\){1,9}+)?(?:[A-Za-z0-9+/=]{40,}+[\s\\]{0,9})+"
)
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/=]{16}|^[A-Za-z0-9+/=]{4,}\r?$", re.MULTILINE)
_LONGEST_KEY = 20_000

_URL_PASSWORD = re.compile(r"://[^\s/:\[]{0,100}+:(?!\d+[/?#,\"'])((?:[^\s/\"<>]|/(?!/)){1,200})@(?=[\w\[])")
_URL_TOKEN = re.compile(r"://([A-Za-z0-9]{30,200})@(?=\w)")
_CURL_PASSWORD = re.compile(r"curl [^\n]{0,200}?(?<= )(?:-u|--user) [\"']?[^\s:]{1,100}+:([^\s\"']{1,200})")
_NAMES_ITSELF = re.compile(r"(?:my|db|user)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)", re.IGNORECASE)


def provider_keys(text: str) -> Iterator[Span]:
    return (found.span() for found in _KEY.finditer(text) if not _MASKED.search(found[0]))


def private_keys(text: str) -> Iterator[Span]:
    """Yield each block with its armour, even if its beginning or its end was cut off."""
    marks, reached = list(_ARMOUR.finditer(text)), 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark.start() < reached:
            continue
        if mark[1] == "END":
            body = _BODY_BACKWARDS.match(text[reached : mark.start()][::-1])
            if body:
                yield mark.start() - len(body[0].rstrip()), mark.end()
            reached = mark.end()
        elif following and _encloses_a_key(text, mark, following):
            yield mark.start(), (reached := following.end())
        elif body := _BODY.match(text, mark.end()):
            yield mark.start(), (reached := body.end())


def address_passwords(text: str) -> Iterator[Span]:
    for pattern in (_URL_PASSWORD, _URL_TOKEN, _CURL_PASSWORD):
        for found in pattern.finditer(text):
            if not (is_placeholder(found[1]) or _NAMES_ITSELF.fullmatch(found[1])):
                yield found.span(1)


def _encloses_a_key(text: str, begin: re.Match[str], end: re.Match[str]) -> bool:
    is_block = end[1] == "END" and end.start() - begin.end() <= _LONGEST_KEY
    return is_block and bool(_KEY_MATERIAL.search(text[begin.end() : end.start()].replace("\\n", "\n")))
