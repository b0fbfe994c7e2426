"""Running a check, and reporting how it went."""

from dataclasses import dataclass

from wellkept.drill.checks import CHECKS, Failed
from wellkept.drill.scratch import Scratch
from wellkept.errors import Error


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    claim: str
    passed: bool
    evidence: tuple[str, ...]
    problem: str | None


def run_check(name: str, url: str) -> Outcome:
    """Any error inside the check fails it, since the property was then not shown."""
    check, evidence, problem = CHECKS[name], [], None
    with Scratch(url) as scratch:
        try:
            for line in check(scratch):
                evidence.append(line)
        except Failed as failure:
            problem = str(failure)
        except Error as error:
            problem = f"{type(error).__name__}: {error}"
    return Outcome(name, check.__doc__ or name, problem is None, tuple(evidence), problem)
