"""Runs git so that a repository's own configuration cannot run a command, and nothing waits for a person."""

import contextlib
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.source.secrets import mask

# A repository that is not ours meets only commands that list and read objects, which use no filter or pager.
_CONFIG = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "safe.directory=*",
    "gc.auto=0",
    "maintenance.auto=0",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # or a partial clone would fetch missing objects with a command of its choosing
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
# Set inside git hooks, where they would point every command at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
_CHUNK_BYTES = 65_536
_CAUSE_CHARS = 300


class GitError(UsageError):
    """Git's own words, with secrets masked."""


@contextlib.contextmanager
def git_pipes(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Git's input and output. Leaving the block waits for git and raises GitError if it failed; an error ends it."""
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _ENVIRONMENT
    command = ["git", *(part for setting in _CONFIG for part in ("-c", setting)), "-C", str(folder), *arguments]
    with tempfile.TemporaryFile() as errors, _started(command, {**environment, **env}, errors) as process:
        assert process.stdin and process.stdout
        watchdog = threading.Timer(limits.GIT_SECONDS, _kill, [process])
        watchdog.daemon = True
        watchdog.start()
        try:
            yield process.stdin, process.stdout
            process.stdin.close()
            process.wait()
        finally:
            watchdog.cancel()
            _kill(process)
        if process.returncode == -signal.SIGKILL:
            raise GitError(f"git was killed, or took more than {limits.GIT_SECONDS} s")
        if process.returncode:
            errors.seek(0)
            raise GitError(_cause(errors.read(_CHUNK_BYTES).decode(errors="replace")))


def _started(command: list[str], env: Mapping[str, str], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        # A session of its own has no terminal on which ssh could ask for a password.
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, env=env, start_new_session=True)
    except FileNotFoundError:
        raise GitError("git is not installed") from None


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # it has just ended
            os.killpg(process.pid, signal.SIGKILL)


def _cause(errors: str) -> str:
    lines = (
        line for line in errors.splitlines() if line.strip() and not line.lower().startswith(("warning:", "hint:"))
    )
    cause = next(lines, "").removeprefix("fatal: ").rstrip(".")
    return mask(cause)[:_CAUSE_CHARS] if cause else "git failed"


def git(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> str:
    with git_pipes(folder, *arguments, env=env) as (_, output):
        return os.fsdecode(output.read())


def records(output: IO[bytes]) -> Iterator[str]:
    """The output of a `-z` command as it arrives: a few small objects can describe billions of files."""
    rest = b""
    while chunk := output.read(_CHUNK_BYTES):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from map(os.fsdecode, whole)


def ask_git(folder: Path, *arguments: str) -> str | None:
    """For questions to which "this is no repository" and "there is no such thing" are answers."""
    try:
        return git(folder, *arguments).removesuffix("\n")
    except GitError:
        return None


def resolve_commit(folder: Path, ref: str) -> str | None:
    return ask_git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
