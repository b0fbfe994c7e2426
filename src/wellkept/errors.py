"""Every error that wellkept raises. Each message names the cause and, where there is one, the remedy."""


class Error(Exception):
    """The base of all wellkept errors."""


class InvalidInput(Error, ValueError):
    """An argument or a file cannot be used as given. Nothing of that call was written."""


class LimitExceeded(InvalidInput):
    """The input is past one of the documented limits."""


class NotFound(Error, LookupError):
    """This vault has no such record. A record in another vault gives the same answer."""


class Conflict(Error):
    """The write contradicts what is stored, such as a known message id with other content."""


class Unavailable(Error):
    """The store cannot be opened or reached."""


class IncompatibleStore(Error):
    """The store was written by a newer release, or indexed with another embedder. It was left unchanged."""


class ModelError(Error):
    """An embedder or a language model failed, or gave an unusable answer."""


class MissingExtra(Error, ImportError):
    """A feature needs an optional dependency that is not installed."""

    @classmethod
    def named(cls, extra: str, feature: str) -> "MissingExtra":
        return cls(f'{feature} needs the "{extra}" extra. In a clone of wellkept, run: pip install ".[{extra}]"')
