"""Runs the application and its engine until a signal stops them."""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress

import uvicorn
from filelock import FileLock, Timeout

from repojudge.errors import UsageError
from repojudge.flows.supervisor import Supervisor
from repojudge.settings import Settings
from repojudge.source.fetch import without_credentials
from repojudge.store.database import open_database
from repojudge.store.tokens import first_token
from repojudge.web.app import create_app

SHUTDOWN_SECONDS = 5


def serve(settings: Settings, tell: Callable[[str], None]) -> None:
    """Requests are taken from the first moment: the outbox holds their work until the engine is up."""
    # uvicorn handles both signals while it runs, and then raises the one that it caught again.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGTERM, before)
        listener = stack.enter_context(_listen(settings.host, settings.port, "--port"))
        database = stack.enter_context(open_database(settings))
        prefect_listener = None
        if not os.environ.get("PREFECT_API_URL"):
            stack.enter_context(_sole_owner(settings))
            prefect_listener = stack.enter_context(_listen("127.0.0.1", settings.prefect_port, "--prefect-port"))
        engine = stack.enter_context(Supervisor(settings, prefect_listener))
        app = create_app(settings, database, engine.ready.is_set)
        with database.write() as connection:
            token = first_token(connection, settings.tenant)
        tell(_welcome(settings, listener, prefect_listener, token))
        config = uvicorn.Config(
            app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=SHUTDOWN_SECONDS
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "the host is unknown"
        raise UsageError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another {flag}; 0 finds a free one."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own
    return listener


def _sole_owner(settings: Settings) -> AbstractContextManager[object]:
    try:
        return FileLock(settings.home / "serve.lock").acquire(timeout=2)
    except Timeout:
        raise UsageError(
            f"Another `repojudge serve` is using {settings.home}. Stop it, or give both one PREFECT_API_URL."
        ) from None


def _welcome(settings: Settings, listener: socket.socket, prefect: socket.socket | None, token: str | None) -> str:
    url = settings.public_url or _url(listener)
    hooks = f"{url}/webhooks/github and {url}/webhooks/gitlab"
    lines = [
        f"Dashboard  {_url(listener)}",
        f"Prefect    {_url(prefect) if prefect else without_credentials(os.environ['PREFECT_API_URL'])}",
        f"Webhooks   {hooks if settings.webhook_secret else 'off until REPOJUDGE_WEBHOOK_SECRET is set'}",
    ]
    if token:
        lines.append(f"Sign in at {url}/sign-in with this admin token, which is shown only once: {token}")
    return "\n".join(lines)


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
