"""What every operation has in common."""

from abc import abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wellkept.errors import InvalidInput, LimitExceeded
from wellkept.operations.backend import Backend
from wellkept.operations.fields import Also, Name
from wellkept.records.access import Key
from wellkept.records.access import Role as Role

Result = TypeVar("Result")


class Request(BaseModel):
    """Arguments that have been checked."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise explain(error) from None  # pydantic's own message would repeat the input


class NamedVault(Request):
    vault: Name


class Scope(NamedVault):
    """What a handle on a vault reaches."""

    also: Also = ()
    share_to: Name | None = None


class Operation(Request, Generic[Result]):
    """Every way in builds one of these and hands it to a transport."""

    role: ClassVar[Role]
    """What a caller must be granted to run it."""
    route: ClassVar[str]
    """Its method and path under `/v1`. The fields of a GET are query parameters, and any other's are a JSON body.

    One that declares none cannot be run with a key.
    """
    ordered_by: ClassVar[str | None] = None
    """For a listing whose items never change places, the field that tells them apart. Its pages survive any write."""
    waits_for_jobs: ClassVar[bool] = False
    """Whether it takes as long as the jobs do, which see to it themselves that none is done twice."""

    @classmethod
    def is_repeatable(cls) -> bool:
        """Whether running it twice does no more than running it once."""
        return cls.role == "read" or cls.route.startswith("GET ") or cls.waits_for_jobs

    def reaches(self) -> list[tuple[str, Role]]:
        """Each vault that it touches, with the role needed there. With none, it needs its role on the whole store."""
        return []

    @abstractmethod
    def run(self, backend: Backend) -> Result: ...

    def run_as(self, backend: Backend, caller: Key | None) -> Result:
        """Run it for a key that has been authorised, or with None for someone who has opened the database."""
        return self.run(backend)


class CallerOperation(Operation[Result], Generic[Result]):
    """An operation that keeps within its caller's grants by itself, so its role on any one vault is enough."""

    def run(self, backend: Backend) -> Result:
        return self.run_as(backend, None)

    @abstractmethod
    def run_as(self, backend: Backend, caller: Key | None) -> Result: ...


class VaultOperation(NamedVault, Operation[Result], Generic[Result]):
    """An operation on one vault."""

    def reaches(self) -> list[tuple[str, Role]]:
        return [(self.vault, self.role)]


def explain(error: ValidationError) -> InvalidInput:
    """Name the first bad field and what is wrong with it."""
    problem = error.errors(include_input=False, include_url=False)[0]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"]).lstrip(".")
    cause = problem.get("ctx", {}).get("error")
    error_class = LimitExceeded if isinstance(cause, LimitExceeded) else InvalidInput
    message = str(cause) if isinstance(cause, ValueError) else f"{problem['msg']}."
    return error_class(f"{place}: {message}" if place else message)
