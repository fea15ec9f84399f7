"""Limits on how much, and how often, one client may send. Reading is not counted, so that clients can poll."""

import time
from collections import Counter

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from repojudge import limits


class RequestLimits:
    def __init__(self, app: ASGIApp) -> None:
        self.webhooks = RequestBodyLimitMiddleware(app, limits.WEBHOOK_BODY_BYTES)
        self.others = RequestBodyLimitMiddleware(app, limits.API_BODY_BYTES)
        self.counts: Counter[str] = Counter()
        self.window_ends = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self.webhooks if scope.get("path", "").startswith("/webhooks/") else self.others
        if scope["type"] == "http" and scope["method"] not in ("GET", "HEAD") and (wait := self._wait(scope)):
            detail = f"One address may send {limits.REQUESTS_PER_MINUTE} POST requests a minute. Try again in {wait} s."
            app = JSONResponse({"detail": detail}, 429, {"Retry-After": str(wait)})
        await app(scope, receive, send)

    def _wait(self, scope: Scope) -> int:
        """Counts the request, and gives the seconds that its sender must wait: 0 within the limit."""
        now = time.monotonic()
        if now >= self.window_ends:
            self.counts.clear()
            self.window_ends = now + 60
        address = scope["client"][0] if scope.get("client") else ""
        self.counts[address] += 1
        return int(self.window_ends - now) + 1 if self.counts[address] > limits.REQUESTS_PER_MINUTE else 0
