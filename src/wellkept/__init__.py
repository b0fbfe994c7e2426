"""Long-term memory for AI agents that you can check."""

from importlib import import_module
from typing import TYPE_CHECKING

from wellkept.errors import (
    Conflict,
    Error,
    Forbidden,
    IncompatibleStore,
    InvalidInput,
    LimitExceeded,
    MissingExtra,
    ModelError,
    NotFound,
    Unauthenticated,
    Unavailable,
)
from wellkept.records import (
    Entity,
    Fact,
    Imported,
    Item,
    JobReport,
    JobTrouble,
    Nomination,
    Observed,
    Preview,
    Profile,
    Recall,
    Receipt,
    Relation,
    Run,
    Skipped,
    Source,
    StoreInfo,
    Summary,
    Usage,
    VaultInfo,
)

__all__ = [
    "Conflict",
    "Embedder",
    "Entity",
    "Error",
    "Fact",
    "Forbidden",
    "Imported",
    "IncompatibleStore",
    "InvalidInput",
    "Item",
    "JobReport",
    "JobTrouble",
    "LLMExtractor",
    "LimitExceeded",
    "MissingExtra",
    "ModelError",
    "Nomination",
    "NotFound",
    "Observed",
    "Preview",
    "Profile",
    "Recall",
    "Receipt",
    "Relation",
    "Run",
    "Skipped",
    "Source",
    "Store",
    "StoreInfo",
    "Summary",
    "Unauthenticated",
    "Unavailable",
    "Usage",
    "Vault",
    "VaultInfo",
    "open",
]

if TYPE_CHECKING:
    from wellkept.models.embedder import Embedder
    from wellkept.models.llm import LLMExtractor
    from wellkept.store import Store, open
    from wellkept.vault import Vault
else:
    # These bring in NumPy, SQLAlchemy and Pydantic, so they wait until they are used.
    _LAZY = {
        "Embedder": "models.embedder",
        "LLMExtractor": "models.llm",
        "Store": "store",
        "open": "store",
        "Vault": "vault",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'wellkept' has no attribute {name!r}")
        return getattr(import_module(f"wellkept.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
