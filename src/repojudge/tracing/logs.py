"""Log lines on stderr, as text or JSON, tagged with the evaluation and rule that they belong to."""

import json
import logging
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from repojudge.settings import Settings

_tags: ContextVar[Mapping[str, str]] = ContextVar("repojudge_log_tags")

# Their debug output holds prompts or request bodies, so they never follow our level.
_LIBRARIES = ("langfuse", "opentelemetry", "uvicorn")


@contextmanager
def log_context(**tags: str) -> Iterator[None]:
    """Adds tags, such as `evaluation_id`, to every line logged inside the block."""
    token = _tags.set({**_tags.get({}), **tags})
    try:
        yield
    finally:
        _tags.reset(token)


def configure_logging(settings: Settings, mask: Callable[[str], str] = str) -> None:
    """Safe to call again. `mask` is applied to each message and traceback."""
    handler = _Stderr(settings, mask)
    for name, level in {"repojudge": settings.log_level.upper(), **dict.fromkeys(_LIBRARIES, "ERROR")}.items():
        logger = logging.getLogger(name)
        logger.handlers = [handler]
        logger.propagate = False
        logger.setLevel(level)


class _Stderr(logging.Handler):
    """Looks up `sys.stderr` for each line, since a progress display replaces it."""

    def __init__(self, settings: Settings, mask: Callable[[str], str]) -> None:
        super().__init__()
        self.settings = settings
        self.mask = mask

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
        except Exception:  # the contract of a handler: a log line never raises
            self.handleError(record)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message, tags, trace = record.getMessage(), _tags.get({}), ""
        if record.exc_info and (error := record.exc_info[1]):
            message += f": {type(error).__name__}: {error}"
            if self.settings.log_level == "debug":
                trace = self.mask(logging.Formatter().formatException(record.exc_info))
        message, level = self.mask(message), record.levelname.lower()
        if self.settings.log_format == "json":
            line = {"time": time, "level": level, "logger": record.name, "message": message, **tags}
            return json.dumps(line | {"traceback": trace} if trace else line)
        text = " ".join([time, level, *(f"{name}={value}" for name, value in tags.items()), message])
        escaped = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
        return f"{escaped}\n{trace}".rstrip()
