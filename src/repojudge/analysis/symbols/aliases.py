"""Reads what a name for a type stands for, as in `Direction = Literal["asc", "desc"]`."""

import re
from collections.abc import Callable
from functools import cache

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.symbols.model import Declaration, Module
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts

_BRACKETS = r"\[(?:[^][]|\[[^][]*+\])*+\]"
_MEANING = rf"NewType\([^,\n]*, *(?P<base>\w+)\)|(?P<written>[\w.]++(?:{_BRACKETS})?) *(?:#.*)?$"
_ALIAS = re.compile(rf"^(?:type +)?(?P<name>[A-Z]\w*+) *(?:: *TypeAlias *)?= *(?:{_MEANING})", re.MULTILINE)


def aliased_type(analysis: Analysis, file: FileFacts, name: str) -> str:
    """Returns the type as the alias writes it, or empty text if the name is no alias of the project."""
    table, short = symbols(analysis), name.rpartition(".")[2]
    if not short[:1].isupper():
        return ""
    imported = (each for item in file.imports for each in item.targets if each.rpartition(".")[2] == short)
    start = table.modules.follow(table.modules.find(table.units.of(file), next(imported, name))).start
    home = start.unit.file if isinstance(start, Declaration | Module) else file
    return _aliases_by_file(analysis)(home.path).get(short, "")


@once
def _aliases_by_file(analysis: Analysis) -> Callable[[str], dict[str, str]]:
    @cache
    def aliases(path: str) -> dict[str, str]:
        return {each["name"]: each["base"] or each["written"] for each in _ALIAS.finditer(analysis.snapshot.text(path))}

    return aliases
