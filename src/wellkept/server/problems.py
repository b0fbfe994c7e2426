"""Errors as problem+json (RFC 9457)."""

import json
import logging
import traceback
from dataclasses import asdict, dataclass, replace
from http import HTTPStatus
from typing import Any

from starlette.responses import Response

from wellkept.errors import Error, RateLimited, Unavailable
from wellkept.transports.wire import PROBLEM, STATUSES, public_class

_log = logging.getLogger("wellkept.server")


@dataclass(frozen=True, slots=True)
class Problem:
    title: str
    status: int
    error: str
    """The name of the error's class in the Python library."""
    detail: str
    details: dict[str, Any]
    shortened: bool = False
    """Whether `details`, and perhaps the end of `detail`, were left out to keep within `max_characters`."""


def problem_response(error: Exception, max_characters: int | None = None, status: int | None = None) -> Response:
    shown = fit_to_show(error)
    kind = public_class(shown)
    status = status or STATUSES[kind]
    problem = Problem(HTTPStatus(status).phrase, status, kind.__name__, str(shown), shown.details)
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if isinstance(shown, RateLimited):
        headers["Retry-After"] = str(shown.details["retry_after"])
    return Response(_within(problem, max_characters), status, headers, PROBLEM)


def fit_to_show(error: Exception) -> Error:
    if not isinstance(error, Error):
        # Its message could quote what was remembered, so only its class and its frames are logged.
        _log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        return Error("The server failed. This is a bug, and its log has the traceback.")
    # Its message says where the database is. One with details is meant for the caller, such as what was saved.
    if public_class(error) is Unavailable and not error.details:
        _log.error("%s", error)
        return Unavailable("The server cannot use its store just now, and its log says why. Try again later.")
    return error


def _within(problem: Problem, max_characters: int | None) -> str:
    text = json.dumps(asdict(problem))
    if max_characters is None or len(text) <= max_characters:
        return text
    detail = problem.detail[: min(len(problem.detail) // 2, max_characters)] if problem.shortened else problem.detail
    return _within(replace(problem, detail=detail, details={}, shortened=True), max_characters)
