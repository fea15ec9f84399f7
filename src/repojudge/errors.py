"""Errors that reach a person. Each message says what happened, where, and what to do next."""


class RepojudgeError(Exception):
    """Shown as one message with no traceback."""

    exit_code = 3


class UsageError(RepojudgeError):
    """The user must act: bad usage, settings, rules or source. Nothing was evaluated."""

    exit_code = 2


class ServiceError(RepojudgeError):
    """The operator must act: a service that the work needs cannot be reached."""


def explained(error: BaseException) -> str:
    """Our own errors speak for themselves; any other is a fault of ours."""
    return str(error) if isinstance(error, RepojudgeError) else f"Internal error: {error!r}"
