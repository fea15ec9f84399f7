"""Does the repository hold only what belongs in one?"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from repojudge.analysis.languages.profile import in_any_language
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.places import Place
from repojudge.analysis.tree import all_paths, is_own, line_of, named, unread, written
from repojudge.plural import count
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, probe

# Each pattern's match ends where the thing to delete ends, so a folder is one finding.
_BUILD_OUTPUT = {
    "installed packages": r"(^|/)(node_modules|bower_components|\.?venv(?=/(pyvenv\.cfg|lib/python))|\.tox)/",
    "a tool's cache": r"(^|/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.gradle|\.next|\.nuxt|\.parcel-cache)/",
    "a coverage report": r"(^|/)(htmlcov/|\.nyc_output/|coverage/(?=lcov)|\.coverage$)",
    "build output": r"(^|/)(target/(?=classes/|[^/]+\.[jw]ar$)|build/(?=(classes|libs|bdist[^/]*)/))|\.egg-info/",
    "a compiled file": r"\.(py[cod]|class|o|a|so|dylib|dll|exe|[jwe]ar|whl|egg|phar)$",
    "desktop litter": r"(^|/)(\.DS_Store|Thumbs\.db)$",
}
_DUMPS = {
    "a database file": r"(?<!Thumbs)\.(sqlite3?|db|mdb|rdb)$",
    "a dump": r"(\.(dump|dmp|hprof|heapsnapshot|sql\.(gz|bz2|xz|zip))|(^|/)core\.\d+)$",
    "a log": r"(?<!change)(?<!changes)(\.log(\.\d+)?|(^|/)nohup\.out)$",
    "a backup": r"(\.(bak|orig|rej|sw[op])|~)$",
}
_BUNDLE_FOLDER = re.compile(r"(.*?/)??(dist|build)/")
_MEANT_TO_BE_THERE = re.compile(r"(gradle|maven)-wrapper\.jar$|(^|/)(\.yarn|vendor|third[-_]?party)/")
_FIXTURE = re.compile(r"(^|/)_*(tests?|test[-_]?data|spec|e2e|fixtures?|examples?|samples?|demos?|docs?)_*/")
_SQL_DUMP = re.compile(r"^-- (PostgreSQL database|MySQL|MariaDB|phpMyAdmin SQL) dump", re.IGNORECASE | re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} .*$", re.MULTILINE)
_IGNORE_FILE = r"\.(git|hg|bzr|p4)ignore"
_ENTRY_POINT = rf"((src|app|bin|public|cmd)/)?([^/]+/)?({in_any_language('entry_points')})"


def _stray(context: ProbeContext, kinds: Mapping[str, str]) -> dict[str, Place]:
    """One place for each file or folder to delete."""
    anything = re.compile("|".join(kinds.values()))
    places: dict[str, Place] = {}
    for path in filter(anything.search, context.snapshot.files):
        kind, match = next((kind, match) for kind, pattern in kinds.items() if (match := re.search(pattern, path)))
        subject = path[: match.end()]
        if context.snapshot.text(path) and kind in ("a compiled file", "a database file"):
            continue
        if not _FIXTURE.search(subject) and not _MEANT_TO_BE_THERE.search(subject):
            places.setdefault(subject, Place(path, note=f"{subject} is {kind}", subject=subject))
    return places


@probe
def build_output(context: ProbeContext) -> Observation:
    files = context.snapshot.files
    places = _stray(context, _BUILD_OUTPUT)
    # A GitHub Action runs from its committed bundle, and a source archive carries its own metadata.
    for file in () if named(context.analysis, r"action\.ya?ml") else context.snapshot.select("generated"):
        match = _BUNDLE_FOLDER.match(file.path)
        if match and is_own(context.analysis, subject := match[0]) and f"{match[1] or ''}package.json" in files:
            places.setdefault(subject, Place(file.path, note=f"{subject} is build output", subject=subject))
    kept = [place for subject, place in places.items() if "PKG-INFO" not in files or ".egg-info/" not in subject]
    if kept:
        return found(f"Found {count(len(kept), 'path')} that a build or a tool makes.", kept)
    return clear(f"None of {count(len(files), 'file')} is build output, a cache or a compiled program.")


@probe
def dumps(context: ProbeContext) -> Observation:
    places = list(_stray(context, _DUMPS).values())
    for path in named(context.analysis, r".*\.sql"):
        content = context.snapshot.text(path)
        has_rows = "\nINSERT INTO " in content or "\nCOPY " in content
        is_seed = re.search(r"(?i)seed|schema|structure|migrat|init", path)
        if has_rows and _SQL_DUMP.search(content[:500]) and not is_seed and not _FIXTURE.search(path):
            places.append(Place(path, 1, 2, note=f"{path} is a database dump with rows", subject=path))
    if places:
        return found(f"Found {count(len(places), 'file')} of data, logs or backups.", places)
    return clear(f"None of {count(len(context.snapshot.files), 'file')} is a database, a dump, a log or a backup.")


@probe
def conflict_markers(context: ProbeContext) -> Observation:
    files = [*context.snapshot.select("source", "config")]
    if not files:
        return not_applicable("There are no source or configuration files.")
    places = []
    parsed = context.syntax.files.keys() - {entry.path for entry in context.syntax.unparsed}
    for file in files:
        content = context.snapshot.text(file.path)
        start = _CONFLICT.search(content) if "<<<<<<< " in content else None
        # In code that still parses, the markers are inside a string or a comment.
        if start and file.path not in parsed and "\n>>>>>>> " in content[start.end() :]:
            places.append(Place(file.path, content.count("\n", 0, start.start()) + 1, note="an unresolved merge"))
    if places:
        return found(f"Found merge conflict markers in {count(len(places), 'file')}.", places)
    return clear(f"Looked for merge conflict markers in {count(len(files), 'file')}.")


@probe
def ignore_file(context: ProbeContext) -> Observation:
    if paths := written(context.analysis, _IGNORE_FILE) or unread(context.analysis, _IGNORE_FILE):
        return clear(f"{paths[0]} keeps local files out.", [Place(paths[0])])
    if "PKG-INFO" in all_paths(context.analysis):
        return not_applicable("This is a source archive, which leaves out the repository's ignore file.")
    return found("The root has no .gitignore.")


@probe
def outline(context: ProbeContext) -> Observation:
    sources = context.snapshot.select("source")
    if not sources:
        return not_applicable("There is no source code.")
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for file in sources:
        folders[posixpath.dirname(file.path)].append(file.path)
    nearest = sorted(folders, key=lambda folder: (folder.count("/"), folder))[:30]
    entries = [path for path in named(context.analysis, _ENTRY_POINT) if context.snapshot.files[path].kind == "source"]
    places = [Place(path, 1, 12, "a likely entry point") for path in entries[:6]]
    places += [
        Place(manifest.path, line := line_of(context.analysis, manifest.path, "scripts"), line + 8, "manifest")
        for manifest in manifests(context.analysis)[:3]
    ]
    return found(f"The folders with source code nearest the root: {', '.join(f or '.' for f in nearest)}.", places)
