"""Finding the declared operations. The server's routes and the remote client both come from here."""

import functools
import pkgutil
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

from wellkept import operations
from wellkept.operations.base import Operation

OperationType: TypeAlias = type[Operation[Any]]


@functools.cache
def routed_operations() -> tuple[OperationType, ...]:
    """Every operation that a key can run, in order of path."""
    modules = pkgutil.walk_packages(operations.__path__, f"{operations.__name__}.")
    members = (member for module in modules for member in vars(import_module(module.name)).values())
    found = {it for it in members if isinstance(it, type) and issubclass(it, Operation) and route_of(it)}
    return tuple(sorted(found, key=lambda it: it.route.split()[::-1]))


def route_of(declared: OperationType) -> str | None:
    """A route is not inherited, so that a subclass is never served by accident."""
    return vars(declared).get("route")


def result_type(declared: OperationType) -> Any:
    """The `X` of the `Operation[X]` that it derives from."""
    generics = (getattr(base, "__pydantic_generic_metadata__", {}) for base in declared.__mro__)
    return next(it for generic in generics for it in generic.get("args", ()) if not isinstance(it, TypeVar))
