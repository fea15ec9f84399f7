"""Can a user tell what changed, and is there one answer to "which version is this"?"""

import posixpath
import re
from collections.abc import Iterator

from repojudge.analysis.manifests.ci import ci_commands
from repojudge.analysis.manifests.packages.packaging import ECOSYSTEM_OF
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.pages import readme
from repojudge.analysis.manifests.versions import Stated, read_changelog, stated_versions
from repojudge.analysis.places import Place
from repojudge.analysis.tree import COMMUNITY, PROSE, is_own, main_languages, named, unread, written
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, probe

_NAMES = r"(change[-_]?log|changes|history|news|release[-_]?notes|releases|whats[-_]?new)"
_CHANGELOG = rf"(doc\w*/([^/]+/){{0,2}}|\.github/|(packages|apps)/[^/]+/)?{_NAMES}([-_.]v?\d[\w.]*)?{PROSE}"
_KEPT_IN_PIECES = (
    r"(docs?/([^/]+/)?|src/)?(change[-_]?logs?|changes|release[-_]?notes|releases|changelog\.d|newsfragments)/.+"
    r"|\.change(s|set)/.+|\.github/release(-drafter)?\.ya?ml|\.goreleaser\.ya?ml|\.releaserc(\.\w+)?"
    r"|release-please-config\.json|cliff\.toml"
)
_IN_README = re.compile(r"(^|/)(change[-_ ]?log|changes|release[-_ ]?(notes|history)|releases)(\.\w+|/)?$", re.I)
_RELEASE_GUIDE = (
    rf"({COMMUNITY}|docs?/.*/)(how[-_]?to[-_]?)?(releas(e|ing)|publishing|deploy(ing|ment)?)([-_](?!notes)\w+)?{PROSE}"
)
_RELEASE_SCRIPT = r"(scripts?|bin|tools|hack)/[^/]*(release|publish|bump|deploy)[^/]*|\.goreleaser\.ya?ml"
_RELEASE_SECTION = re.compile(r"(#+ .{0,30})?(releas|publish)", re.IGNORECASE)
_PUBLISHES = re.compile(r"\b(publish|twine|goreleaser|semantic-release|release-please|gh.release|deploy|docker push)")
_CI_FILE = r"\.(github|gitea|forgejo)/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml"
_WRITES_NOTES = re.compile(
    r"^[^#]*(--generate-notes|--notes-(file|from-tag)|(generate_release_notes|generateReleaseNotes): *['\"]?true"
    r"|uses: *\S*(release-drafter|release-please|changelog-builder)|\bsemantic-release\b)"
)
_ABOUT_PAGE = r"(.*/)?(about|footer|version)[^/]*\.(html?|tmpl|twig|erb|php|vue|svelte|[jt]sx)"
_NOTES_OF_THIS_VERSION = re.compile(r"https://[\w.-]+/[\w.-]+/[\w.-]+/(-/)?releases/(tag/)?v?[{$<#]")
# These make a package whose version may be a tag alone, or are of ecosystems whose versions we do not read.
_PACKAGE_FILE = (
    r"(.*/)?(go\.mod|composer\.json|setup\.(py|cfg)|pyproject\.toml|pom\.xml|build\.(gradle(\.kts)?|sbt)|cargo\.toml"
    r"|mix\.exs|package\.swift|pubspec\.yaml|chart\.yaml|cmakelists\.txt|configure\.ac|meson\.build|debian/control"
    r"|[^/]+\.(gemspec|csproj|nuspec|podspec|cabal|rockspec))|action\.ya?ml"
)
_VERSION_FILE = r"version(\.txt)?"
_SHIPS = re.compile(r"\b(publish|twine|goreleaser|gh.release|docker push|build-push)")
_ON_A_RELEASE = re.compile(r"^\s*(tags|release):|^on:.*\brelease\b|CI_COMMIT_TAG", re.MULTILINE)


@probe
def changelog(context: ProbeContext) -> Observation:
    candidates = (*written(context.analysis, _CHANGELOG), *written(context.analysis, _KEPT_IN_PIECES))
    paths = [path for path in candidates if not context.snapshot.files[path].language]
    if paths := paths or unread(context.analysis, _CHANGELOG):
        return clear(f"Changes are recorded through {paths[0]}.", [Place(paths[0])])
    page = readme(context.analysis)
    if page and (span := next((span for span in (*page.headings, *page.links) if _IN_README.search(span.text)), None)):
        return clear("The README holds the release notes, or links to them.", [Place(page.path, span.line)])
    if place := _notes_on_the_forge(context):
        return clear("The release notes are kept with the repository's releases.", [place])
    if not _is_released(context):
        return not_applicable("Nothing is versioned, packaged or published from this repository.")
    return found("There is no changelog, no release notes and no tool that writes them.")


def _notes_on_the_forge(context: ProbeContext) -> Place | None:
    """Finds a step that writes a release's notes, or a page that links to the notes of the running version."""
    for path in named(context.analysis, _CI_FILE):
        for number, line in enumerate(context.snapshot.lines(path), 1):
            if _WRITES_NOTES.search(line):
                return Place(path, number)
    for path in named(context.analysis, _ABOUT_PAGE):
        for number, line in enumerate(context.snapshot.lines(path), 1):
            if is_own(context.analysis, path) and _NOTES_OF_THIS_VERSION.search(line):
                return Place(path, number)
    return None


def _is_released(context: ProbeContext) -> bool:
    """Says whether anything suggests that others install this. A site that only its owners run has no releases."""
    analysis = context.analysis
    return bool(
        any(stated for manifest in manifests(analysis) for stated in stated_versions(analysis, manifest))
        or any(is_own(analysis, path) for path in named(analysis, _PACKAGE_FILE))
        or any(_SHIPS.search(command.text) for command in ci_commands(analysis))
        or any(_ON_A_RELEASE.search(context.snapshot.text(path)) for path in named(analysis, _CI_FILE))
        or written(analysis, _VERSION_FILE)
    )


def _comparisons(context: ProbeContext) -> Iterator[tuple[Stated, Stated, bool]]:
    """Each project's first statement of its version, another statement, and whether the two fit."""
    projects: dict[tuple[str, str], list[Stated]] = {}
    for manifest in manifests(context.analysis):
        projects.setdefault((manifest.folder, manifest.ecosystem), []).extend(
            stated_versions(context.analysis, manifest)
        )
    main = {ECOSYSTEM_OF.get(language) for language in main_languages(context.analysis)[:1]}
    changelogs = {posixpath.dirname(path): path for path in written(context.analysis, rf"(.*/)?{_NAMES}{PROSE}")}
    for (folder, ecosystem), stated in projects.items():
        distinct = list(dict.fromkeys(stated))
        yield from ((distinct[0], other, other.version == distinct[0].version) for other in distinct[1:])
        # A package.json that only holds a Python project's front-end tools has a version of its own.
        is_described = stated and folder in changelogs and (folder or ecosystem in main)
        if is_described and (log := read_changelog(context.analysis, changelogs[folder])):
            yield stated[0], log.newest, log.fits(stated[0].version)


@probe
def version_conflicts(context: ProbeContext) -> Observation:
    comparisons = list(_comparisons(context))
    if not comparisons:
        return not_applicable("No version is stated in more than one place.")
    places = [
        other.place(f"{other.version} here, {first.version} in {first.path}")
        for first, other, fits in comparisons
        if not fits
    ]
    if places:
        return found("The project states different versions in different places.", places)
    proof = {stated.path: stated.place() for *pair, _ in comparisons[:3] for stated in pair}
    return clear(f"The version agrees between {', '.join(proof)}.", proof.values())


@probe
def release_process(context: ProbeContext) -> Observation:
    places = [
        Place(path, 1, 12, "may describe releases", rank=2) for path in written(context.analysis, _RELEASE_GUIDE)[:3]
    ]
    publishing = [command for command in ci_commands(context.analysis) if _PUBLISHES.search(command.text)]
    places += [command.place("may publish", rank=1) for command in publishing[:5]]
    places += [Place(path, 1, 12) for path in named(context.analysis, _RELEASE_SCRIPT)[:3]]
    for path in written(context.analysis, rf"{COMMUNITY}(readme|contributing|maintain\w+|develop\w+){PROSE}")[:3]:
        starts = [number for number, line in enumerate(context.snapshot.lines(path), 1) if _RELEASE_SECTION.match(line)]
        places += [Place(path, start, start + 8, rank=2) for start in starts[:2]]
    places += [Place(manifest.path, 1, 12) for manifest in manifests(context.analysis)[:3] if manifest.version]
    if not places:
        return not_applicable("Nothing is versioned, published or deployed from this repository.")
    return found("Start from what mentions releases, and from where the version is set.", places)
