"""Reads what a name for a type stands for, as in `Direction = Literal["asc", "desc"]`."""

import re

from repojudge.analysis.core import Analysis
from repojudge.analysis.symbols.model import Declaration, Module
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts

_BRACKETS = r"\[(?:[^][]|\[[^][]*+\])*+\]"
_ALIAS = rf"(?:: *TypeAlias *)?= *(?:NewType\([^,\n]*, *(?P<base>\w+)\)|(?P<written>[\w.]+(?:{_BRACKETS})?) *(?:#.*)?$)"


def aliased_type(analysis: Analysis, file: FileFacts, name: str) -> str:
    """Returns the type as the alias writes it, or empty text if the name is no alias of the project."""
    table, short = symbols(analysis), name.rpartition(".")[2]
    imported = (each for item in file.imports for each in item.targets if each.rpartition(".")[2] == short)
    start = table.modules.follow(table.modules.find(table.units.of(file), next(imported, name))).start
    home = start.unit.file if isinstance(start, Declaration | Module) else file
    found = re.search(rf"^(?:type +)?{re.escape(short)} *{_ALIAS}", analysis.snapshot.text(home.path), re.MULTILINE)
    return (found["base"] or found["written"]) if found else ""
