"""Whether declared packages account for an import."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from repojudge.documents import read_yaml_file
from repojudge.rules.manifests.packages.model import Ecosystem
from repojudge.rules.manifests.values import table, text

# These come with the interpreter, its installer or the host that runs the code.
_AMBIENT = frozenset({"setuptools", "pkg_resources", "pip", "uwsgi", "bpy", "vscode", "electron", "k6", "pnpapi", "C"})
_AFFIXES = re.compile(r"^(python-?|py-?|django-)|(-?python|-?py|-binary|-sdk|-client|-lib|\d)$")


@dataclass(frozen=True, slots=True)
class _Known:
    provides: Mapping[str, list[str]]
    brings: Mapping[str, list[str]]
    plain: frozenset[str]


@cache
def _known() -> Mapping[str, _Known]:
    data = read_yaml_file(Path(__file__).with_name("known.yaml")).data
    return {
        ecosystem: _Known(
            {name: text(packages).split() for name, packages in table(data, ecosystem, "provides").items()},
            {name: text(imports).split() for name, imports in table(data, ecosystem, "brings").items()},
            frozenset(text(data, ecosystem, "plain").split()),
        )
        for ecosystem in ("python", "node", "go", "java", "php")
    }


def normal_name(ecosystem: Ecosystem, name: str) -> str:
    return (
        re.sub(r"[-_.]+", "-", name.lower()) if ecosystem == "python" else name if ecosystem == "go" else name.lower()
    )


def subject_of(ecosystem: Ecosystem, imported: str) -> str | None:
    """What to call the missing package. None for a Java or PHP name whose package we do not know."""
    if ecosystem in ("java", "php"):
        return next((name for name in _known()[ecosystem].provides if f"{imported}.".startswith(f"{name}.")), None)
    return imported


def is_provided(ecosystem: Ecosystem, imported: str, declared: Collection[str]) -> bool:
    """`imported` is a subject, and `declared` holds normal names."""
    known = _known()[ecosystem]
    brought = (name for framework, names in known.brings.items() for name in names if _has(declared, framework))
    if imported in _AMBIENT or any(name == "*" or imported.startswith(name) for name in brought):
        return True
    if ecosystem == "node":
        return imported.lower() in declared
    if ecosystem == "go":
        return any(f"{imported}/".startswith(f"{module}/") for module in declared)
    if any(part in name for part in known.provides.get(imported, ()) for name in declared):
        return True
    return ecosystem == "python" and any(_is_named_for(name, imported) for name in declared)


def _has(declared: Collection[str], prefix: str) -> bool:
    return any(name.startswith(prefix) for name in declared)


def _is_named_for(package: str, imported: str) -> bool:
    """A plugin such as flask-login also accounts for its host."""
    wanted = normal_name("python", imported.strip("_"))
    if package.startswith("types-") or package.endswith("-stubs"):
        return False
    short = _AFFIXES.sub("", package)
    return f"-{wanted}-" in f"-{package}-" or wanted.replace("-", "") in (
        name.replace("-", "") for name in (package, short)
    )


def could_be_renamed(imported: str, declared: Collection[str], all_imports: Collection[str]) -> bool:
    """A Python package may install any name. So an unfamiliar import may be that of an unfamiliar, unused package."""
    known = _known()["python"]
    if imported in known.provides or normal_name("python", imported) in known.plain:
        return False
    familiar = known.plain | {name for names in known.provides.values() for name in names}
    return any(
        name not in familiar and not any(_is_named_for(name, other) for other in all_imports) for name in declared
    )
