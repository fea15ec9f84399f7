"""Finds a repository's package manifests, and reads each with its ecosystem's reader."""

import re

from repojudge import limits
from repojudge.analysis.core import Analysis, once
from repojudge.analysis.manifests.packages.model import Ecosystem, MalformedError, Manifest
from repojudge.analysis.manifests.packages.packaging import (
    FOLDER_OF_ECOSYSTEM,
    packaging_of,
)
from repojudge.analysis.tree import is_own

_TEMPLATE = re.compile(r"\{\{|\{%|<%|(^|/)(templates?|archetype-resources|blueprints?|stubs)/")


@once
def all_manifests(analysis: Analysis) -> tuple[Manifest, ...]:
    """Those of tests, examples and docs too, nearest the root first."""
    ecosystems = {name: each for each in FOLDER_OF_ECOSYSTEM for name in packaging_of(each).readers}
    is_manifest = re.compile(f"(^|/)({'|'.join(ecosystems)})$").search
    paths = [path for path, file in analysis.snapshot.files.items() if file.kind != "vendored" and is_manifest(path)]
    read = (_read(analysis, path, ecosystems) for path in sorted(paths, key=lambda path: path.count("/")))
    return tuple(manifest for manifest in read if manifest)


def manifests(analysis: Analysis) -> list[Manifest]:
    """The project's own."""
    return [manifest for manifest in all_manifests(analysis) if is_own(analysis, manifest.path)]


def _read(analysis: Analysis, path: str, ecosystems: dict[str, Ecosystem]) -> Manifest | None:
    name, ecosystem = next(entry for entry in ecosystems.items() if re.search(f"(^|/)({entry[0]})$", path))
    if analysis.snapshot.files[path].size > limits.FILE_BYTES:
        return Manifest(path, ecosystem, partial=True)
    try:
        return packaging_of(ecosystem).readers[name](analysis, path)
    except MalformedError as error:
        if _TEMPLATE.search(path):
            return None
        # A fresh error has no traceback, which would keep the snapshot alive.
        return Manifest(path, ecosystem, partial=True, fault=MalformedError(str(error), error.line))
