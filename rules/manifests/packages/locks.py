"""Lock files, and the packages that they cover."""

import posixpath
import re
from collections.abc import Callable

from repojudge.rules.manifests.packages.model import Ecosystem, Manifest
from repojudge.rules.manifests.packages.providers import normal_name
from repojudge.rules.manifests.tree import ancestors
from repojudge.rules.probe import ProbeContext

# Programs write these files, in a fixed layout and up to megabytes long, so their entries are read by line.
_PYTHON = re.compile(r'^name = "([^"\n]+)"', re.MULTILINE).findall
_JSON_KEYS = re.compile(r'"(?:[^"\n]*node_modules/)?([^"\n]+)" ?: ?[{\["]').findall
_YAML_KEYS = re.compile(r"""(?:^ *|, )["']?/?(@?[\w.-]+(?:/[A-Za-z][\w.-]*)?)["']?[@:/]""", re.MULTILINE).findall

_LOCKS: dict[str, dict[str, Callable[[str], list[str]]]] = {
    "package.json": {
        "package-lock.json": _JSON_KEYS,
        "npm-shrinkwrap.json": _JSON_KEYS,
        "bun.lock": _JSON_KEYS,
        "yarn.lock": _YAML_KEYS,
        "pnpm-lock.yaml": _YAML_KEYS,
    },
    "pyproject.toml": {"uv.lock": _PYTHON, "poetry.lock": _PYTHON, "pdm.lock": _PYTHON},
    "Pipfile": {"Pipfile.lock": _JSON_KEYS},
    "go.mod": {"go.sum": re.compile(r"^\S+", re.MULTILINE).findall},
    "composer.json": {"composer.lock": re.compile(r'"([\w.-]+/[\w.-]+)"').findall},
}


def locks_of(context: ProbeContext, manifest: Manifest) -> list[str]:
    """Those beside the manifest or, for a member of a workspace, in the nearest folder that has any."""
    names = _LOCKS.get(posixpath.basename(manifest.path), {})
    for folder in ancestors(manifest.path):
        if paths := [path for name in names if (path := posixpath.join(folder, name)) in context.snapshot.files]:
            return paths
    return []


def locked_names(context: ProbeContext, ecosystem: Ecosystem, path: str) -> set[str]:
    read = next(readers[name] for readers in _LOCKS.values() if (name := posixpath.basename(path)) in readers)
    return {normal_name(ecosystem, name) for name in read(context.snapshot.text(path))}
