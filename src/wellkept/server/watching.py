"""What an operator sees of each request: a line in the log, and metrics. Neither holds a caller's words."""

import logging
import time
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_log = logging.getLogger("wellkept.server")


class Watch:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._requests = Counter("wellkept_requests", "Requests answered.", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "wellkept_request_seconds", "Time to answer a request.", ["route"], buckets=_BUCKETS, registry=registry
        )
        ProcessCollector(registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), 500

        async def noting_the_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_the_status)
        finally:
            self._record(scope, status, time.perf_counter() - began)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The path as declared, never as asked for, which is a stranger's text.
        declared = (it for it in scope["app"].routes if isinstance(it, Route | Mount))
        path = next((it.path for it in declared if getattr(it, "endpoint", it.app) is scope.get("endpoint")), None)
        route = f"{scope['method']} {path}" if path and scope["method"] in HTTPMethod.__members__ else "other"
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
        # A request without a key is only counted, so that strangers cannot fill the disk.
        if key_id := scope.get("state", {}).get("key_id"):
            _log.info("%s %d %.1f ms key=%s", route, status, seconds * 1000, key_id)
