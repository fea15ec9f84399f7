"""Are a linter and a type checker set up for each main language?"""

import re
from collections.abc import Iterator

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.languages import FOLDER_OF, FOLDERS
from repojudge.analysis.languages.profile import Tools, in_any_language, profile_of
from repojudge.analysis.manifests.ci import ci_commands
from repojudge.analysis.manifests.packages.packaging import ECOSYSTEM_OF
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.tasks import tasks
from repojudge.analysis.places import Place
from repojudge.analysis.tree import is_own, line_of, main_languages, named
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, not_assessed, probe

_LINTERS = {language: profile_of(language).linters for language in FOLDER_OF}
_TYPE_CHECKERS = {name: tools for folder in FOLDERS for name, tools in profile_of(folder).type_checkers.items()}
_TASK_FILES = (
    r"\.pre-commit-config\.ya?ml|(tox|hatch)\.(ini|toml)|(noxfile|tasks)\.py|magefile\.go|(\.?lefthook|taskfile)\.ya?ml"
    r"|(grunt|gulp)file\.js|scripts?/(lint|check)[^/]*"
)
_INSTALLS = re.compile(r"echo |.*\b(pip3?|npm|go|composer|uv|yarn|pnpm) (\S+ ){0,3}(install|add|require|get|i)\b")
_SILENCER = re.compile(in_any_language("silencers"))


@once
def _mentions(analysis: Analysis) -> list[tuple[str, Place]]:
    """Everything that could set a tool up or run it. To be installed is not enough."""
    mentions = [
        (tool, Place(manifest.path, line_of(analysis, manifest.path, f"[tool.{tool}", tool)))
        for manifest in manifests(analysis)
        for tool in manifest.tools
    ]
    lines = [(command.text, command.path, command.line) for command in ci_commands(analysis)]
    lines += [(line.text, line.path, line.number) for task in tasks(analysis).values() for line in task]
    for path in named(analysis, _TASK_FILES):
        lines += [
            (line.partition("#")[0], path, number) for number, line in enumerate(analysis.snapshot.lines(path), 1)
        ]
    kept = [
        (text[:500], path, number) for text, path, number in lines if is_own(analysis, path) and "repo:" not in text
    ]
    return mentions + [(text, Place(path, number)) for text, path, number in kept if not _INSTALLS.match(text)]


def _set_up(context: ProbeContext, tools: Tools) -> Iterator[Place]:
    yield from (
        Place(path) for path in named(context.analysis, rf"(.*/)?({tools.files})") if is_own(context.analysis, path)
    )
    name = re.compile(rf"(?<![A-Za-z])({tools.names})(?![A-Za-z]|-version)")
    yield from (place for text, place in _mentions(context.analysis) if name.search(text))


def _languages(context: ProbeContext) -> list[str]:
    """A second language counts if it has a manifest. Without one it is mostly a theme's scripts, or copied code."""
    ecosystems = {manifest.ecosystem for manifest in manifests(context.analysis)}
    main = main_languages(context.analysis)
    return [*main[:1], *(name for name in main[1:] if ECOSYSTEM_OF.get(name) in ecosystems)]


def _each_language(context: ProbeContext, table: dict[str, Tools], role: str) -> Observation:
    languages = _languages(context)
    if not languages:
        return not_applicable("There is no source code.")
    if not any(language in _LINTERS for language in languages):
        return not_assessed(f"The tools of {languages[0]} are not known to this check.")
    places = {name: next(_set_up(context, table[name]), None) for name in languages if name in table}
    if not places:
        return not_applicable(f"{languages[0].title()} code needs no separate {role}.")
    if missing := [name for name, place in places.items() if place is None]:
        if broken := next((manifest for manifest in manifests(context.analysis) if manifest.fault), None):
            return not_assessed(f"{broken.path} may set one up, but could not be parsed.")
        return found(f"No {role} is set up for the {' or '.join(missing)} code.")
    return clear(f"A {role} is set up for the {' and '.join(places)} code.", filter(None, places.values()))


@probe
def linter(context: ProbeContext) -> Observation:
    return _each_language(context, _LINTERS, "linter")


@probe
def type_checker(context: ProbeContext) -> Observation:
    return _each_language(context, _TYPE_CHECKERS, "type checker")


@probe
def enforcement(context: ProbeContext) -> Observation:
    tools = [table[name] for table in (_LINTERS, _TYPE_CHECKERS) for name in _languages(context) if name in table]
    set_up = [place for each in tools for place in [*_set_up(context, each)][:3]]
    if not set_up:
        return not_applicable("No linter or type checker is set up.")
    names = re.compile(rf"\b({'|'.join(each.names for each in tools)}|lint|pre-commit)\b")
    runs = [
        c.place("reached from CI", 2)
        for c in ci_commands(context.analysis)
        if names.search(c.text) and not _INSTALLS.match(c.text)
    ]
    silenced = [
        Place(facts.path, comment.line, note="switches a tool off for the whole file")
        for facts in context.syntax.select("source")
        for comment in facts.comments[:5]
        if _SILENCER.search(comment.text[:200])
    ]
    configs = [Place(place.path, place.start_line, place.start_line + 11, "set-up", rank=1) for place in set_up]
    summary = "Start from the tools' set-up." + ("" if runs else " No CI command names any of them.")
    return found(summary, [*runs[:6], *configs, *silenced[:6]])
