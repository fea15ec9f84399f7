"""The places where a project states its own version."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.languages.profile import any_extension
from repojudge.analysis.manifests.packages.model import Manifest
from repojudge.analysis.manifests.packages.packaging import ECOSYSTEM_OF
from repojudge.analysis.manifests.pages import read_page
from repojudge.analysis.places import Place
from repojudge.analysis.tree import line_of, named

_VERSION = re.compile(r"(?<![\w.])v?(\d+\.\d+(?:\.\d+)?(?:[-.]?(?:a|b|rc|alpha|beta|dev|post)[-.]?\d*)?)(?![\w.]*\d)")
_VERSION_FILE = rf"(.*/)?(__init__|__about__|_*version_*)\.({any_extension()})"
_UNRELEASED = re.compile(r"unreleased|upcoming|develop|\b(next|tbd|tba|wip|main|master)\b|xx|\?\?", re.IGNORECASE)
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_CHANGELOG_CHARS = 20_000


@dataclass(frozen=True, slots=True)
class Stated:
    version: Version
    path: str
    line: int

    def place(self, note: str = "") -> Place:
        return Place(self.path, self.line, note=note, subject="version")


@dataclass(frozen=True, slots=True)
class Changelog:
    newest: Stated
    """The highest version that has a heading."""
    is_dated: bool
    has_unreleased: bool
    versions: frozenset[Version]

    def fits(self, current: Version) -> bool:
        """Either may run ahead of the other while a release is being prepared, if it shows that it does."""
        newest = self.newest.version
        if current > newest:
            return self.has_unreleased or current.is_prerelease or current.release[:2] == newest.release
        return current == newest or (not self.is_dated and (current in self.versions or current.is_prerelease))


def _stated(text: str, path: str, line: int) -> list[Stated]:
    """Nothing for a placeholder such as 0.0.0, or for a version in a scheme of its own."""
    try:
        version = Version(text[:100].replace("-SNAPSHOT", ".dev0"))
    except InvalidVersion:
        return []
    return [Stated(version, path, line)] if any(version.release) else []


def stated_versions(analysis: Analysis, manifest: Manifest) -> Iterator[Stated]:
    """The manifest's own, then the constants by which its package reports its version."""
    yield from _stated(manifest.version, manifest.path, line_of(analysis, manifest.path, "version", manifest.version))
    package = re.sub(r"[-.]", "_", manifest.name.lower()).rpartition("/")[2]
    for home in dict.fromkeys(("", "src", "lib", package, f"src/{package}")):
        yield from _constants(analysis).get((posixpath.join(manifest.folder, home).rstrip("/"), manifest.ecosystem), ())


@once
def _constants(analysis: Analysis) -> dict[tuple[str, str], list[Stated]]:
    constants: dict[tuple[str, str], list[Stated]] = {}
    for facts in filter(None, map(analysis.syntax.facts, named(analysis, _VERSION_FILE))):
        for each in facts.assignments:
            # One inside a `try` or a branch is a fallback.
            is_constant = each.value.kind == "string" and each.scope != "local" and not each.within
            if is_constant and each.target.strip("_").lower() == "version":
                home = posixpath.dirname(facts.path), ECOSYSTEM_OF[facts.language]
                constants.setdefault(home, []).extend(_stated(each.value.text, facts.path, each.line))
    return constants


def read_changelog(analysis: Analysis, path: str) -> Changelog | None:
    headings = read_page(analysis, path, _CHANGELOG_CHARS).headings
    pending = [heading for heading in headings[:3] if _UNRELEASED.search(heading.text)]
    is_dated = {
        entry: bool(_YEAR.search(heading.text.replace(match[1], "")))
        for heading in headings
        if heading not in pending and (match := _VERSION.search(heading.text[:200]))
        for entry in _stated(match[1], path, heading.line)
    }
    if not is_dated:
        return None
    newest = max(is_dated, key=lambda entry: entry.version)
    return Changelog(newest, is_dated[newest], bool(pending), frozenset(entry.version for entry in is_dated))
