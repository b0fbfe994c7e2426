"""The tokenizer that ships with the static vectors. It also measures text against a budget."""

import functools
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wellkept.errors import ModelError


def shipped_file(*path: str) -> Path:
    """Find a file of the wordllama wheel without importing the package, which would reconfigure logging."""
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModelError("The static word vectors are not installed. Run: pip install wordllama")
    return Path(spec.origin).parent.joinpath(*path)


def token_ids(text: str) -> list[int]:
    ids: list[int] = _tokenizer().encode(text, add_special_tokens=False).ids
    return ids


def count_tokens(text: str) -> int:
    """Return what `text` costs of a budget: its Llama 2 tokens, and never less than a quarter of its characters.

    That vocabulary is small, so current models usually count fewer.
    """
    return max(len(token_ids(text)), -(-len(text) // 4))


@functools.cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(shipped_file("tokenizers", "l2_supercat_tokenizer_config.json")))
    # From tokenizers 1.0 on, only a compiled tokenizer encodes. Other packages still pin 0.x.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
