"""Gitignore-style patterns, matched in linear time whoever wrote them."""

import contextlib
import functools
from collections.abc import Iterable

import re2
from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from repojudge.errors import UsageError

RE2_OPTIONS = re2.Options()
RE2_OPTIONS.log_errors = False


def globs(patterns: Iterable[str]) -> GitIgnoreSpec:
    """As in git, a malformed pattern matches nothing."""
    return _compiled(tuple(patterns))


@functools.lru_cache(maxsize=512)
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    valid = []
    for text in patterns:
        with contextlib.suppress(ValueError, re2.error):
            pattern = GitIgnoreSpecPattern(text)
            if pattern.regex is not None:
                re2.compile(pattern.regex.pattern, RE2_OPTIONS)
                valid.append(pattern)
    try:
        return GitIgnoreSpec(valid, backend="re2")
    except re2.error:
        raise UsageError(f"{len(valid):,} file patterns are too many to match at once. Use fewer.") from None
