"""What stands where a secret would, and is none."""

import re

_SHAPE = re.compile(
    r"""
    \\?\[withheld | \\?<.*> | \[.*\]$ | \{.*\} | [<\[{(][a-z_ -]*$    # <your-key>, [REDACTED], {{ token }}
    | \$[{(] | \$[a-z_]+$ | (?-i:\$[A-Z_][A-Z_0-9]*$) | \$env: | %\(?\w+[%)] | %s$
    | [\W_x]*$ | .*(?:\*{3}|x{6}|•{3}|\.{3}|…)                        # masked or shortened
    | (?:your|insert|enter|replace|put)(?:[\W_]|(?-i:[A-Z])|pass|api|secret|token|key)[a-z_ -]*$
    | .*[_ -]here$ | (?:redacted|placeholder|hidden|none|null|nil|undefined|true|false|yes|no|n/a|tbd|todo)$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|(?i:[a-z_-]*(?:pass|pwd|secret)[a-z_-]*)")
_LONGEST_READ = 200


def is_placeholder(value: str) -> bool:
    return bool(_SHAPE.match(value[:_LONGEST_READ]))


def is_variable(value: str) -> bool:
    return bool(_VARIABLE.fullmatch(value[:_LONGEST_READ]))
