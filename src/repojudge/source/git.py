"""Runs git so that a repository's own configuration cannot run a command, and nothing waits for a person."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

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


class GitError(UsageError):
    """Git's own words, with secrets masked."""


@contextlib.contextmanager
def git_process(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> Iterator[subprocess.Popen[bytes]]:
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _ENVIRONMENT
    command = ["git", *(part for setting in _CONFIG for part in ("-c", setting)), "-C", str(folder), *arguments]
    pipe = subprocess.PIPE
    try:
        # A session of its own has no terminal on which ssh could ask for a password.
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env={**environment, **env}, start_new_session=True
        )
    except FileNotFoundError:
        raise GitError("git is not installed; install it and put it on PATH") from None
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def git(folder: Path, *arguments: str, env: Mapping[str, str] = {}) -> str:
    with git_process(folder, *arguments, env=env) as process:
        try:
            output, errors = process.communicate(timeout=limits.GIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise GitError(f"git took more than {limits.GIT_SECONDS} s") from None
    if process.returncode:
        first = errors.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(mask(first.removeprefix("fatal: ").rstrip(".\r")))
    return os.fsdecode(output)


def ask_git(folder: Path, *arguments: str) -> str | None:
    """For questions to which "this is no repository" and "there is no such thing" are answers."""
    try:
        return git(folder, *arguments).removesuffix("\n")
    except GitError:
        return None


def resolve_commit(folder: Path, ref: str) -> str | None:
    return ask_git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
