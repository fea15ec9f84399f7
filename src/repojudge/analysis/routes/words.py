"""Recognises guards, callers and records by the words in their names, which `languages/routes.yaml` lists."""

import functools
import re

from repojudge.analysis.languages import table_of

_WORD = re.compile(r"OAuth2?|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_FILE_SUFFIX = re.compile(r"\.[cm]?[jt]sx?(?=\.|\Z)")


@functools.lru_cache(maxsize=1 << 16)
def words(name: str) -> str:
    """Returns the name as lower-case words between underscores: `_jwt_auth_guard_`."""
    return f"_{'_'.join(_WORD.findall(name)).lower()}_"


@functools.cache
def pattern(kind: str) -> re.Pattern[str]:
    return re.compile(table_of("", "routes.yaml")[kind].replace(" ", ""))


@functools.lru_cache(maxsize=1 << 16)
def says(kind: str, name: str) -> bool:
    """Returns whether the name holds a word of this kind."""
    return pattern(kind).search(words(name)) is not None


@functools.lru_cache(maxsize=1 << 16)
def last(name: str, count: int = 1) -> str:
    """Returns the end of a dotted name, with no module path, call or subscript."""
    folder, _, end = name.replace("()", "").replace("[]", "").rpartition("/")
    return ".".join((_FILE_SUFFIX.sub("", end) if folder else end).split(".")[-count:])
