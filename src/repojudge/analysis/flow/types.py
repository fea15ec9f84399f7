"""Declared types that leave no room for free text."""

import re
from functools import lru_cache

from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import KEYS, Followed, Query, tamed
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.syntax.facts import FileFacts

_LITERAL = re.compile(r"""Literal\[[^\]]*\]|"[^"]*"(?=\s*\|)|(?<=\|)\s*"[^"]*"|'[^']*'(?=\s*\|)|(?<=\|)\s*'[^']*'""")
_OPTIONS = re.compile(r"(?:,\s*[\w.]+|(?<=int)|(?<=float)|(?<=decimal))\(.*\)", re.DOTALL)
"""Calls that only constrain a type: `Annotated[int, Field(gt=0)]`, `conint(gt=0)`."""
_NAME = re.compile(r"[A-Za-z_][\w./]*")


@lru_cache(maxsize=1 << 12)
def names_in(language: str, written: str) -> tuple[str, ...]:
    """The types in an annotation, without lists and the like. A choice of literals counts as a number."""
    names = _NAME.findall(_OPTIONS.sub("", _LITERAL.sub("int", written.partition("`")[0])))
    return tuple(name for name in names if not listed(language, "container_types", name))


def holds_no_text(query: Query, file: FileFacts, written: str) -> bool:
    """Says whether the part in question of a value of this type is made of numbers, dates, truth values and enums."""
    if written.startswith("[]") and query.path[:1] == (KEYS,):
        return True  # the keys of a slice are its positions

    def is_closed(name: str) -> bool:
        if listed(file.language, "number_types", name):
            return True
        if not (name[0].isupper() or "." in name):
            return False
        meant = names_in(file.language, definitions.alias(query.project, file, name))
        is_alias = bool(meant) and all(listed(file.language, "number_types", each) for each in meant)
        return is_alias or definitions.names_an_enum(query.project, file, name)

    names = names_in(file.language, written)
    return bool(names) and all(map(is_closed, names))


def as_typed(query: Query, written: str, origins: Followed) -> Followed:
    """Returns the origins of a value of this type. Where nothing enforces types, a request can still send text."""
    if not written or not query.to.needs_text or not holds_no_text(query, query.unit.file, written):
        return (yield from origins)
    return () if query.unit.grammar.enforces_types else tamed((yield from origins))
