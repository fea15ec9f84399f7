"""Do the manifests parse, and do they say all that a clean install needs?"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from repojudge.analysis.imports.graph import External, import_graph
from repojudge.analysis.languages import FOLDERS
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.manifests.packages.locks import locks_of, missing_from
from repojudge.analysis.manifests.packages.model import Dependency, Ecosystem, Manifest
from repojudge.analysis.manifests.packages.packaging import (
    ECOSYSTEM_OF,
    packaging_of,
)
from repojudge.analysis.manifests.packages.reading import all_manifests, manifests
from repojudge.analysis.places import Place, as_one
from repojudge.analysis.tree import all_paths, ancestors, main_languages, named, word_lines
from repojudge.plural import count
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, not_assessed, probe

_FRAMEWORKS = {title: name for folder in FOLDERS for title, name in profile_of(folder).frameworks.items()}
_FROM_GIT = re.compile(r"git(\+\w+)?://|git[+@]|(github|gitlab|bitbucket):|[\w-]+/[\w.-]+(#|$)|https://\S+\.git(#|$)")
_FIXED_REF = re.compile(r"[@#]([0-9a-f]{7,40}|semver:.+|[\w/.-]*\d+\.\d+[\w.-]*|v\d+)(#.*|&.*)?$")
_LISTING = r'(?m)^[^#\n]{0,40}([dD]ependencies[]"> ]*[=:{\n]|"require")'
_MAINTAINERS_TOOL = re.compile(r"(scripts?|tools|hack|ci|benchmarks?|\.\w+)/|.*\.(ipynb|d\.ts)$")
_STANDS_ALONE = re.compile(r"^(# /// script|//(go:build| \+build) .*ignore)", re.MULTILINE)


def _places(context: ProbeContext, manifest: Manifest, dependencies: Sequence[Dependency], fault: str) -> list[Place]:
    lines = word_lines(context.analysis, manifest.path, after=_LISTING) if dependencies else {}
    return [
        Place(manifest.path, lines.get(word, lines.get(f"{word}.git", 1)), note=f"{name} {fault}", subject=name)
        for name in (dependency.name for dependency in dependencies)
        for word in [name.lower().rpartition(":")[2]]
    ]


@probe
def malformed(context: ProbeContext) -> Observation:
    own = manifests(context.analysis)
    if not own:
        return not_applicable("There is no package manifest of a kind that we read.")
    names = {each.name.lower() for manifest in own for each in manifest.dependencies if each.runtime}
    frameworks = [title for title, pattern in _FRAMEWORKS.items() if any(map(re.compile(pattern).fullmatch, names))]
    if places := [Place(each.path, each.fault.line, note=str(each.fault)) for each in own if each.fault]:
        return found(f"{count(len(places), 'manifest')} could not be parsed.", places, frameworks=[*frameworks])
    return clear(f"Parsed {count(len(own), 'manifest')}.", [Place(own[0].path)], frameworks=[*frameworks])


def _is_required(context: ProbeContext, external: External) -> bool:
    """Guarded and deferred imports are how code says that a package is optional."""
    imported, path = external.imported, external.path
    file = context.snapshot.files[path]
    if file.kind != "source" or imported.kind == "deferred" or imported.optional:
        return False
    # TypeScript drops an import that only types use, but the compiler still has to find the package.
    if imported.kind == "type" and (
        file.language != "typescript" or "type " in context.snapshot.lines(path)[imported.line - 1]
    ):
        return False
    return not _MAINTAINERS_TOOL.match(path) and not _STANDS_ALONE.search(context.snapshot.text(path)[:2000])


def _required_imports(context: ProbeContext) -> dict[tuple[Ecosystem, str], dict[str, External]]:
    """The first import of each package, by ecosystem and by the nearest folder that has a manifest."""
    homes = {"", *(manifest.folder for manifest in all_manifests(context.analysis))}
    imports: dict[tuple[Ecosystem, str], dict[str, External]] = {}
    for external in import_graph(context.analysis).external:
        if _is_required(context, external):
            ecosystem = ECOSYSTEM_OF[context.snapshot.files[external.path].language or ""]
            home = next(folder for folder in ancestors(external.path) if folder in homes)
            subject = packaging_of(ecosystem).declarations.subject_of(ecosystem, external.package)
            imports.setdefault((ecosystem, home), {}).setdefault(subject, external)
    return imports


class _Scopes:
    """Says which manifests speak for the code in a folder."""

    def __init__(self, context: ProbeContext, with_source: set[str]) -> None:
        self._listed: defaultdict[tuple[Ecosystem, str], list[Manifest]] = defaultdict(list)
        for manifest in all_manifests(context.analysis):
            is_shared = packaging_of(manifest.ecosystem).is_one_workspace(all_paths(context.analysis))
            # A list such as requirements/base.txt lies beside no code of its own, so it speaks for all.
            is_loose = not manifest.name and manifest.folder not in with_source
            self._listed[manifest.ecosystem, "" if is_shared or is_loose else manifest.folder].append(manifest)

    def around(self, ecosystem: Ecosystem, home: str) -> list[Manifest]:
        return [manifest for folder in {home, *ancestors(home)} for manifest in self._listed[ecosystem, folder]]


def _verdicts(context: ProbeContext, main: set[Ecosystem]) -> Iterator[tuple[str, External, bool | None]]:
    with_source = {folder for file in context.snapshot.select("source") for folder in ancestors(file.path)}
    scopes = _Scopes(context, with_source)
    folder_names = {posixpath.basename(folder) for folder in with_source}
    imported = {external.package for external in import_graph(context.analysis).external}
    archives = [file.path for file in context.snapshot.select("binary")]
    for (ecosystem, home), imports in _required_imports(context).items():
        declarations = packaging_of(ecosystem).declarations(ecosystem, scopes.around(ecosystem, home), imported)
        # A stray script in another language than the project's is not expected to have a manifest.
        for subject, external in imports.items() if declarations.manifests or ecosystem in main else ():
            verdict = declarations.account_for(subject)
            may_be_local = verdict is False and declarations.may_be_local(subject, folder_names, archives)
            yield subject, external, None if may_be_local else verdict


@probe
def undeclared(context: ProbeContext) -> Observation:
    languages = main_languages(context.analysis)
    if not languages:
        return not_applicable("There is no source code.")
    main = {ECOSYSTEM_OF[language] for language in languages if language in ECOSYSTEM_OF}
    if not main:
        return not_assessed(f"The imports of {languages[0]} code are not read.")
    verdicts = list(_verdicts(context, main))
    places = [
        Place(external.path, external.imported.line, note=f"no manifest declares {subject}", subject=subject)
        for subject, external, declared in verdicts
        if declared is False
    ]
    if places:
        return found(f"Production code imports {count(len(places), 'undeclared package')}.", places)
    matched = {subject for subject, _, declared in verdicts if declared}
    if not verdicts:
        return clear("Production code needs no third-party package to load.")
    if not matched:
        return not_assessed("The imports could not be matched to packages without installing them.")
    rest = "" if all(declared for *_, declared in verdicts) else " The rest cannot be matched without installing them."
    return clear(f"Matched {count(len(matched), 'imported package')} to the manifests.{rest}")


@probe
def stale_locks(context: ProbeContext) -> Observation:
    own = {manifest.name for manifest in all_manifests(context.analysis)}
    locks = {
        lock: manifest
        for manifest in manifests(context.analysis)
        for lock in locks_of(context.analysis, manifest)
        if posixpath.dirname(lock) == manifest.folder
    }
    if not locks:
        return not_applicable("There is no lock file.")
    missing = {lock: missing_from(context.analysis, lock, manifest, own) for lock, manifest in locks.items()}
    readable = [lock for lock in locks if missing[lock] is not None]
    places = [
        place
        for lock in readable
        for place in as_one(_places(context, locks[lock], missing[lock] or (), f"is not in {lock}"))
    ]
    if places:
        return found("A lock file is behind its manifest.", places)
    if not readable:
        return not_assessed(
            f"{min(locks)} or its manifest is empty, malformed, too large or in a format that is not read."
        )
    return clear(f"Compared {count(len(readable), 'lock file')} with the manifest beside it.", [Place(readable[0])])


def _is_moving(manifest: Manifest, dependency: Dependency) -> bool:
    constraint = dependency.constraint[:500]
    if _FROM_GIT.match(constraint):
        return not _FIXED_REF.search(constraint)
    return bool(re.fullmatch(packaging_of(manifest.ecosystem).moving_versions, constraint))


@probe
def moving_sources(context: ProbeContext) -> Observation:
    runtime = [each for manifest in manifests(context.analysis) for each in manifest.dependencies if each.runtime]
    places = []
    for manifest in manifests(context.analysis):
        moving = [each for each in manifest.dependencies if each.runtime and _is_moving(manifest, each)]
        if not locks_of(context.analysis, manifest):
            places += _places(context, manifest, moving, "follows a branch or the latest release")
    if places:
        return found("Some dependencies can change with no change to this repository.", places)
    if broken := next((manifest for manifest in manifests(context.analysis) if manifest.fault), None):
        return not_assessed(f"{broken.path} could not be parsed.")
    if not runtime:
        return not_applicable("No runtime dependencies are declared.")
    return clear(f"Read {count(len(runtime), 'runtime requirement')}: none follows a branch or `latest` unlocked.")


@probe
def locking(context: ProbeContext) -> Observation:
    declaring = [manifest for manifest in manifests(context.analysis) if manifest.dependencies or manifest.partial][:8]
    if not declaring:
        return not_applicable("No dependencies are declared.")
    places = []
    for manifest in declaring:
        locks = ", ".join(locks_of(context.analysis, manifest)) or "none"
        line = min((place.start_line for place in _places(context, manifest, manifest.dependencies, "")), default=1)
        places.append(Place(manifest.path, max(line - 1, 1), line + 10, f"lock file: {locks}"))
    deployed = named(context.analysis, r"Dockerfile|Procfile|(docker-)?compose\.ya?ml|fly\.toml|serverless\.ya?ml")
    places += [Place(path, 1, 12, "how it is installed") for path in deployed[:2]]
    return found("Start from the manifests.", places)
