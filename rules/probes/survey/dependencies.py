"""Do the manifests parse, and do they say all that a clean install needs?"""

import posixpath
import re
from collections.abc import Iterator

from repojudge.results.verdict import count
from repojudge.rules.imports import External, import_graph
from repojudge.rules.manifests.packages import ECOSYSTEM_OF, Dependency, Ecosystem, Manifest, all_manifests, manifests
from repojudge.rules.manifests.packages.locks import locked_names, locks_of
from repojudge.rules.manifests.packages.providers import could_be_renamed, is_provided, normal_name, subject_of
from repojudge.rules.manifests.tree import all_paths, ancestors, line_of, main_languages, named
from repojudge.rules.probe import Observation, Place, ProbeContext, clear, found, not_applicable, not_assessed, probe

_FRAMEWORKS = {
    "Django": "django",
    "Flask": "flask",
    "FastAPI": "fastapi",
    "Starlette": "starlette",
    "aiohttp": "aiohttp",
    "Celery": "celery",
    "Prefect": "prefect",
    "SQLAlchemy": "sqlalchemy",
    "PyTorch": "torch",
    "Express": "express",
    "Fastify": "fastify",
    "Koa": "koa",
    "Hono": "hono",
    "NestJS": "@nestjs/core",
    "Next.js": "next",
    "Nuxt": "nuxt",
    "React": "react",
    "Vue": "vue",
    "Svelte": "svelte",
    "Angular": "@angular/core",
    "Prisma": "@prisma/client",
    "Gin": "github.com/gin-gonic/gin",
    "Echo": r"github.com/labstack/echo(/v\d+)?",
    "chi": r"github.com/go-chi/chi(/v\d+)?",
    "Fiber": r"github.com/gofiber/fiber(/v\d+)?",
    "Cobra": "github.com/spf13/cobra",
    "GORM": "gorm.io/gorm",
    "Spring": r"org.springframework[.:].*",
    "Quarkus": "io.quarkus:.*",
    "Micronaut": "io.micronaut:.*",
    "Hibernate": "org.hibernate.*:hibernate-core",
    "Laravel": "laravel/framework",
    "Symfony": "symfony/framework-bundle",
    "Slim": "slim/slim",
    "Doctrine": "doctrine/orm",
}
_FROM_GIT = re.compile(r"git(\+\w+)?://|git[+@]|(github|gitlab|bitbucket):|[\w-]+/[\w.-]+(#|$)|https://\S+\.git(#|$)")
_FIXED_REF = re.compile(r"[@#]([0-9a-f]{7,40}|semver:.+|[\w/.-]*\d+\.\d+[\w.-]*|v\d+)(#.*|&.*)?$")
_NO_MANIFEST = "There is no package manifest of a kind that we read."


def _place(context: ProbeContext, manifest: Manifest, dependency: Dependency, note: str) -> Place:
    name = f'"{dependency.name}"' if manifest.path.endswith(".json") else dependency.name
    after = '"require"' if manifest.ecosystem == "php" else "require" if manifest.ecosystem == "go" else "ependencies"
    return Place(manifest.path, line_of(context, manifest.path, after, name), note=note, subject=dependency.name)


@probe
def malformed(context: ProbeContext) -> Observation:
    own = manifests(context)
    if not own:
        return not_applicable(_NO_MANIFEST)
    names = {each.name.lower() for manifest in own for each in manifest.dependencies if each.runtime}
    frameworks = [title for title, pattern in _FRAMEWORKS.items() if any(map(re.compile(pattern).fullmatch, names))]
    if places := [Place(each.path, each.fault.line, note=str(each.fault)) for each in own if each.fault]:
        return found(f"{count(len(places), 'manifest')} could not be parsed.", places, frameworks=[*frameworks])
    return clear(f"Parsed {count(len(own), 'manifest')}.", [Place(own[0].path)], frameworks=[*frameworks])


def _always_imported(context: ProbeContext) -> Iterator[tuple[Ecosystem, External]]:
    """Guarded and deferred imports are how code says that a package is optional."""
    for external in import_graph(context).external:
        file, imported = context.snapshot.files[external.path], external.imported
        if file.kind == "source" and imported.kind == "load" and not imported.optional:
            opening = context.snapshot.text(file.path)[:2000]
            declares_its_own = "# /// script" in opening or re.search(r"//(go:build| \+build) .*ignore", opening)
            if not declares_its_own and not file.path.endswith(".ipynb"):
                yield ECOSYSTEM_OF[file.language or ""], external


def _governing(context: ProbeContext, ecosystem: Ecosystem, folder: str, with_source: set[str]) -> list[Manifest]:
    """The manifests around a folder, and lists such as requirements/base.txt that lie beside no code of their own.

    A Java module also compiles against what its sibling modules declare.
    """
    around = set(ancestors(f"{folder}/"))
    return [
        manifest
        for manifest in all_manifests(context)
        if manifest.ecosystem == ecosystem
        and (manifest.folder in around or ecosystem == "java" or not (manifest.name or manifest.folder in with_source))
    ]


def _is_declared(
    context: ProbeContext, ecosystem: Ecosystem, subject: str, governing: list[Manifest], seen: set[str]
) -> bool | None:
    """None where we cannot tell."""
    declared = {normal_name(ecosystem, each.name) for manifest in governing for each in manifest.dependencies}
    if is_provided(
        ecosystem, subject, declared | {normal_name(ecosystem, each.name) for each in manifests(context) if each.name}
    ):
        return True
    lists = [manifest for manifest in governing if manifest.path.endswith((".txt", ".in"))]
    if any(manifest.fault or (manifest.partial and not lists) for manifest in governing):
        return None
    if ecosystem == "python":
        runtime = {normal_name(ecosystem, each.name) for m in governing for each in m.dependencies if each.runtime}
        return None if could_be_renamed(subject, runtime, seen) else False
    # A bundler's alias, or a jar that is committed.
    is_local = named(
        context, rf"(.*/)?{re.escape(subject.lstrip('@'))}/.*" if ecosystem == "node" else r"(.*/)?libs?/.*\.jar"
    )
    return None if is_local or (ecosystem == "go" and "go.work" in all_paths(context)) else False


@probe
def undeclared(context: ProbeContext) -> Observation:
    main = {ECOSYSTEM_OF.get(language) for language in main_languages(context)}
    if not context.syntax.select("source") or main == {None}:
        return (
            not_assessed("The imports of this language are not read.")
            if main
            else not_applicable("There is no source code.")
        )
    with_source = {folder for file in context.snapshot.select("source") for folder in ancestors(file.path)}
    homes = {manifest.folder for manifest in all_manifests(context)} | {""}
    seen = {external.package for external in import_graph(context).external}
    first: dict[tuple[Ecosystem, str, str], External] = {}
    for ecosystem, external in _always_imported(context):
        home = next(folder for folder in ancestors(external.path) if folder in homes)
        first.setdefault((ecosystem, home, subject_of(ecosystem, external.package) or ""), external)
    verdicts, places = [], []
    for (ecosystem, home, subject), external in first.items():
        governing = _governing(context, ecosystem, home, with_source)
        # A helper script in another language than the project's is not expected to have a manifest.
        if governing or ecosystem in main:
            verdicts.append(_is_declared(context, ecosystem, subject, governing, seen) if subject else None)
            if verdicts[-1] is False:
                note = f"{subject} is not declared in {governing[0].path if governing else 'any manifest'}"
                places.append(Place(external.path, external.imported.line, note=note, subject=subject))
    if places:
        return found(f"No manifest declares {count(len(places), 'imported package')}.", places)
    if verdicts and not any(verdicts):
        return not_assessed("The imports could not be matched to packages without installing them.")
    unsure = " Some others could not be matched to a package." if None in verdicts else ""
    return clear(
        f"Production code always imports {count(verdicts.count(True), 'third-party package')}, none undeclared.{unsure}"
    )


def _needs_an_entry(context: ProbeContext, manifest: Manifest, dependency: Dependency) -> bool:
    """Not the platform, nor a package of this repository or from a folder."""
    if manifest.ecosystem == "php" and "/" not in dependency.name:
        return False
    is_local = re.match(r"(workspace|file|link|portal):|v0\.0\.0(-00010101.*)?$", dependency.constraint)
    is_replaced = manifest.ecosystem == "go" and re.search(
        rf"{re.escape(dependency.name)}( \S+)? +=>", context.snapshot.text(manifest.path)
    )
    return dependency.runtime and not (
        is_local or is_replaced or any(each.name == dependency.name for each in all_manifests(context))
    )


@probe
def stale_locks(context: ProbeContext) -> Observation:
    pairs = [
        (manifest, lock)
        for manifest in manifests(context)
        for lock in locks_of(context, manifest)
        if posixpath.dirname(lock) == manifest.folder and not manifest.fault
    ]
    readable = [(manifest, lock) for manifest, lock in pairs if context.snapshot.text(lock)]
    places = []
    for manifest, lock in readable:
        locked = locked_names(context, manifest.ecosystem, lock)
        places += [
            _place(context, manifest, dependency, f"{dependency.name} is missing from {lock}")
            for dependency in manifest.dependencies
            if normal_name(manifest.ecosystem, dependency.name) not in locked
            and _needs_an_entry(context, manifest, dependency)
        ]
    if places:
        return found("A lock file is behind its manifest.", places)
    if not readable:
        return (
            not_assessed(f"{pairs[0][1]} is empty or too large to read.")
            if pairs
            else not_applicable("There is no lock file.")
        )
    return clear(f"Compared {count(len(readable), 'lock file')} with the manifest beside it.", [Place(readable[0][1])])


def _is_moving(manifest: Manifest, dependency: Dependency) -> bool:
    constraint = dependency.constraint[:500]
    if _FROM_GIT.match(constraint):
        return not _FIXED_REF.search(constraint)
    if manifest.ecosystem == "php":
        return bool(re.fullmatch(r"dev-[\w/.-]+", constraint))
    return constraint in ("latest", "LATEST", "RELEASE", "latest.release", "+")


@probe
def moving_sources(context: ProbeContext) -> Observation:
    runtime = [(manifest, each) for manifest in manifests(context) for each in manifest.dependencies if each.runtime]
    if not runtime:
        return not_applicable("No runtime dependencies are declared.")
    places = [
        _place(context, manifest, dependency, f"{dependency.name} follows a branch or the latest release")
        for manifest, dependency in runtime
        if _is_moving(manifest, dependency) and not locks_of(context, manifest)
    ]
    if places:
        return found("Some dependencies can change with no change to this repository.", places)
    return clear(f"Read {count(len(runtime), 'runtime requirement')}: none follows a branch or `latest` unlocked.")


@probe
def locking(context: ProbeContext) -> Observation:
    declaring = [manifest for manifest in manifests(context) if manifest.dependencies][:8]
    if not declaring:
        return not_applicable("No dependencies are declared.")
    places = []
    for manifest in declaring:
        locks = ", ".join(locks_of(context, manifest)) or "none"
        line = _place(context, manifest, manifest.dependencies[0], "").start_line
        places.append(Place(manifest.path, max(line - 1, 1), line + 10, f"lock file: {locks}"))
    deployed = named(context, r"Dockerfile|Procfile|(docker-)?compose\.ya?ml|fly\.toml|serverless\.ya?ml")
    return found(
        "Start from the manifests.", [*places, *(Place(path, 1, 12, "how it is installed") for path in deployed[:2])]
    )
