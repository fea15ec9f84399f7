"""Can a user tell what changed, and is there one answer to "which version is this"?"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from repojudge.rules.manifests.ci import ci_commands
from repojudge.rules.manifests.packages import ECOSYSTEM_OF, Manifest, manifests
from repojudge.rules.manifests.pages import read_page, readme
from repojudge.rules.manifests.tree import COMMUNITY, PROSE, is_own, line_of, main_languages, named, unread, written
from repojudge.rules.probe import Observation, Place, ProbeContext, clear, found, not_applicable, probe

_NAMES = r"(change[-_]?log|changes|history|news|release[-_]?notes|releases|whats[-_]?new)"
_CHANGELOG = (
    rf"((docs?|documentation)/([^/]+/){{0,2}}|\.github/|(packages|apps)/[^/]+/)?{_NAMES}([-_.]v?\d[\w.]*)?{PROSE}"
)
_KEPT_IN_PIECES = (
    rf"(docs?/([^/]+/)?|src/)?({_NAMES}|changelogs|changelog\.d|newsfragments|\.changes|\.changeset|releasenotes/notes)/.+"
    r"|\.github/release(-drafter)?\.ya?ml|\.goreleaser\.ya?ml|\.releaserc(\.\w+)?|release-please-config\.json|cliff\.toml"
)
_RELEASE_GUIDE = rf"({COMMUNITY}|docs?/.*/)(how[-_]?to[-_]?)?(releas(e|ing)|publishing|deploy(ing|ment)?)([-_](process|guide|checklist|\w+))?{PROSE}"
_PUBLISHES = re.compile(
    r"\b(publish|twine|goreleaser|semantic-release|release-please|gh-release|gh release|deploy|docker push)"
)
_VERSION = re.compile(r"(?<![\w.])v?(\d+\.\d+(?:\.\d+)?(?:[-.]?(?:a|b|rc|alpha|beta|dev|post)[-.]?\d*)?)(?![\w.]*\d)")
_VERSION_FILE = r"(.*/)?(__init__|__about__|_*version_*)\.(py|[cm]?[jt]s|go|php|java)"
_UNRELEASED = re.compile(r"unreleased|upcoming|develop|\b(next|tbd|tba|wip|main|master)\b|xx|\?\?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Stated:
    version: Version
    path: str
    line: int

    def place(self, note: str = "") -> Place:
        return Place(self.path, self.line, note=note, subject="version")


def _stated(text: str, path: str, line: int) -> list[_Stated]:
    """Nothing for a placeholder such as 0.0.0, or for a version in a scheme of its own."""
    try:
        version = Version(text[:100].replace("-SNAPSHOT", ".dev0"))
    except InvalidVersion:
        return []
    return [_Stated(version, path, line)] if any(version.release) else []


@probe
def changelog(context: ProbeContext) -> Observation:
    paths = [
        path
        for path in written(context, f"{_CHANGELOG}|{_KEPT_IN_PIECES}")
        if context.snapshot.files[path].kind != "source"
    ]
    if paths := paths or unread(context, _CHANGELOG):
        return clear(f"Changes are recorded through {paths[0]}.", [Place(paths[0])])
    page = readme(context)
    for span in [*page.headings, *page.links] if page else []:
        if page and re.search(rf"(?i)(^|/)(?!news|history){_NAMES}(\.html|/)?$", span.text.replace(" ", "-")):
            return clear("The README holds the release notes, or links to them.", [Place(page.path, span.line)])
    return found("There is no changelog, no release notes and no tool that writes them.")


def _constants(context: ProbeContext, manifest: Manifest) -> Iterator[_Stated]:
    """The version that the package itself reports."""
    package = re.sub(r"[-.]", "_", manifest.name.lower()).rpartition("/")[2]
    homes = {
        posixpath.join(manifest.folder, *parts)
        for parts in [("",), ("src", ""), ("lib", ""), (package, ""), ("src", package, "")]
    }
    for path in named(context, _VERSION_FILE):
        facts = context.syntax.facts(path)
        is_home = posixpath.join(posixpath.dirname(path), "") in homes
        if facts and is_home and ECOSYSTEM_OF.get(facts.language) == manifest.ecosystem:
            for assignment in facts.assignments:
                if (
                    assignment.target.strip("_").lower() == "version"
                    and assignment.scope != "local"
                    and not assignment.within
                ):
                    yield from _stated(
                        assignment.value.text if assignment.value.kind == "string" else "", path, assignment.line
                    )


def _against_changelog(context: ProbeContext, current: _Stated, folder: str) -> tuple[_Stated, bool] | None:
    """The newest released entry, and whether it fits the current version."""
    path = next(iter(written(context, re.escape(posixpath.join(folder, "")) + _NAMES + PROSE)), None)
    headings = read_page(context, path, chars=20_000).headings if path else []
    pending = [heading for heading in headings[:3] if _UNRELEASED.search(heading.text)]
    entries = [
        (entry, bool(re.search(r"\b(19|20)\d\d\b", heading.text.replace(match[1], ""))))
        for heading in headings
        if heading not in pending and (match := _VERSION.search(heading.text[:200]))
        for entry in _stated(match[1], path or "", heading.line)
    ]
    if not entries:
        return None
    newest, is_dated = max(entries, key=lambda entry: entry[0].version)
    if current.version > newest.version:
        is_only_minor = len(newest.version.release) == 2 and current.version.release[:2] == newest.version.release
        return newest, bool(pending) or current.version.is_prerelease or is_only_minor
    is_listed = any(entry.version == current.version for entry, _ in entries)
    return newest, current.version == newest.version or (not is_dated and (is_listed or current.version.is_prerelease))


@probe
def version_conflicts(context: ProbeContext) -> Observation:
    projects: dict[tuple[str, str], list[_Stated]] = {}
    for manifest in manifests(context):
        own = _stated(manifest.version, manifest.path, line_of(context, manifest.path, "version", manifest.version))
        stated = projects.setdefault((manifest.folder, manifest.ecosystem), [])
        stated += [entry for entry in (*own, *_constants(context, manifest)) if entry not in stated]
    main = {ECOSYSTEM_OF.get(language) for language in main_languages(context)}
    compared, places = [], []
    for (folder, ecosystem), (first, *others) in ((key, stated) for key, stated in projects.items() if stated):
        pairs = [(other, other.version == first.version) for other in others]
        if (folder or ecosystem in main) and (entry := _against_changelog(context, first, folder)):
            pairs.append(entry)
        compared += [first.place(), *(other.place() for other, _ in pairs)] if pairs else []
        places += [
            other.place(f"{other.version} here, {first.version} in {first.path}") for other, fits in pairs if not fits
        ]
    if places:
        return found("The project states different versions in different places.", places)
    if not compared:
        return not_applicable("No version is stated in more than one place.")
    return clear(f"The version agrees between {', '.join(place.path for place in compared[:4])}.", compared[:4])


@probe
def release_process(context: ProbeContext) -> Observation:
    guides = [path for path in written(context, _RELEASE_GUIDE) if not re.search(r"(?i)notes", path)]
    places = [Place(path, 1, 12, "may describe releases", rank=2) for path in guides[:3]]
    places += [command.place("may publish", 1) for command in ci_commands(context) if _PUBLISHES.search(command.text)][
        :5
    ]
    scripts = named(context, r"(scripts?|bin|tools|hack)/[^/]*(release|publish|bump|deploy)[^/]*|\.goreleaser\.ya?ml")
    places += [Place(path, 1, 12) for path in scripts[:3] if is_own(context, path)]
    for path in written(context, rf"{COMMUNITY}(readme|contributing|maintain\w+|develop\w+){PROSE}")[:3]:
        lines = enumerate(context.snapshot.lines(path), 1)
        places += [
            Place(path, n, n + 8, rank=2) for n, line in lines if re.match(r"(?i)(#+ .{0,30})?(releas|publish)", line)
        ][:2]
    versioned = [Place(manifest.path, 1, 12) for manifest in manifests(context) if manifest.version][:2]
    if not places and not versioned:
        return not_applicable("Nothing is versioned, published or deployed from this repository.")
    return found("Start from what mentions releases, and from where the version is set.", [*places, *versioned])
