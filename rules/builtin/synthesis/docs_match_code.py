"""Do the commands and paths that the README names exist?"""

import posixpath
import re

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.manifests.instructions import ABOUT_OTHER_FILES, commands, file_needed, is_the_readers
from repojudge.analysis.manifests.packages.packaging import (
    FOLDER_OF_ECOSYSTEM,
    packaging_of,
)
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.pages import Page, readme
from repojudge.analysis.manifests.tasks import MAKEFILE, TaskCall, task_calls, tasks
from repojudge.analysis.places import Place
from repojudge.analysis.tree import all_paths, may_exist, named
from repojudge.plural import count
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, probe
from repojudge.source.globs import globs

_PATH = re.compile(r"(?!-)[\w.@-]{1,100}(/[\w.@-]{1,100}){0,20}/?")
_PLACEHOLDER = re.compile(r"(^|[/_.-])(your|my|foo|bar|some|name|path/to|xxx?)(?![a-z])|\.\.\.|[A-Z]{3}_[A-Z]{3}\w*/")
_BUILT = re.compile(r"(^|/)(dist|build|out|target|bin|vendor|node_modules|\.?v?env|tmp|coverage)(/|$)")
_USUAL_FOLDERS = ("src", "docs", "scripts", "tests")
_TAKES_ANY_TARGET = re.compile(r"^(-?include |%\s*:|\$[({][^=:\n]*:(?!=))", re.MULTILINE)
_STATES_BEHAVIOUR = re.compile(r"config|option|setting|environment|usage|api|flag|endpoint|feature", re.IGNORECASE)
_IGNORE_LINES = 2000
_NO_README = "There is no README to read."


@once
def _tails(analysis: Analysis) -> frozenset[str]:
    """Each path as it reads from any folder above it, since a command may follow a `cd`."""
    return frozenset(path[slash.end() :] for path in all_paths(analysis) for slash in re.finditer("/", path))


def _exists(context: ProbeContext, path: str) -> bool | None:
    """None for a placeholder, and for what a build makes or git ignores."""
    path = posixpath.normpath(path)
    if may_exist(context.analysis, path) or path in _tails(context.analysis):
        return True
    ignored = context.snapshot.lines(".gitignore")[:_IGNORE_LINES] if ".gitignore" in context.snapshot.files else ()
    return None if _BUILT.search(path) or _PLACEHOLDER.search(path) or globs(ignored).match_file(f"{path}/") else False


@once
def _closed_runners(analysis: Analysis) -> frozenset[str]:
    """The task runners of which we know every task."""
    runners = set()
    is_generated = named(analysis, r"CMakeLists\.txt|configure(\.ac)?|Makefile\.(am|in|PL)")
    if not is_generated and not any(
        _TAKES_ANY_TARGET.search(analysis.snapshot.text(p)) for p in named(analysis, MAKEFILE)
    ):
        runners.add("make")
    for ecosystem in FOLDER_OF_ECOSYSTEM:
        runner = packaging_of(ecosystem).script_runner
        if runner and {manifest.partial for manifest in manifests(analysis) if manifest.ecosystem == ecosystem} == {
            False
        }:
            runners.add(runner)
    return frozenset(runners)


def _is_defined(context: ProbeContext, page: Page, call: TaskCall) -> bool | None:
    if (call.runner, call.name) in tasks(context.analysis):
        return True
    # The README may show the reader a script to add, and npm has a default for `start`.
    is_shown = f'"{call.name}":' in context.snapshot.text(page.path)
    is_implied = (call.runner, call.name) == ("npm", "start") and may_exist(context.analysis, "server.js")
    is_knowable = (
        call.certain and call.runner in _closed_runners(context.analysis) and re.fullmatch(r"[\w:-]*", call.name)
    )
    return False if is_knowable and not is_shown and not is_implied else None


@probe
def missing_commands(context: ProbeContext) -> Observation:
    page = readme(context.analysis)
    if page is None:
        return not_applicable(_NO_README)
    checked: dict[Place, bool | None] = {}
    for span, words in commands(page):
        # "make sure that ..." in a block of text is no command.
        for call in task_calls(words) if words[0] != "make" or len(words) < 4 else ():
            note = f"there is no {call.runner} task named `{call.name}`" if call.name else "there is no Makefile"
            checked[Place(page.path, span.line, note=note)] = _is_defined(context, page, call)
        path = file_needed(words)
        if _PATH.fullmatch(path):
            exists = _exists(context, path)
            if exists or not is_the_readers(page, context.snapshot.lines(page.path), span, path):
                checked[Place(page.path, span.line, note=f"{path} does not exist")] = exists
    return _verdict(page, checked, "command")


@probe
def missing_paths(context: ProbeContext) -> Observation:
    page = readme(context.analysis)
    if page is None:
        return not_applicable(_NO_README)
    checked: dict[Place, bool | None] = {}
    lines = context.snapshot.lines(page.path)
    for span in page.literals:
        path = span.text.removeprefix("./")
        top, _, rest = path.partition("/")
        is_path = _PATH.fullmatch(path) and re.search(r"(\.[a-z]{1,5}|/)$", rest)
        if is_path and (top in all_paths(context.analysis) or top in _USUAL_FOLDERS):
            before, _, after = " ".join(lines[max(span.line - 2, 0) : span.line]).rpartition(span.text)
            sentence = before[-300:].rpartition(". ")[2] + after[:300].partition(". ")[0]
            exists = _exists(context, path)
            if exists or not ABOUT_OTHER_FILES.search(sentence):
                checked[Place(page.path, span.line, note=f"{path} does not exist", subject=path)] = exists
    return _verdict(page, checked, "path")


def _verdict(page: Page, checked: dict[Place, bool | None], noun: str) -> Observation:
    if missing := [place for place, exists in checked.items() if exists is False]:
        return found(f"{page.path} names {count(len(missing), noun)} that the repository does not have.", missing)
    if existing := [place for place, exists in checked.items() if exists]:
        return clear(f"Found {count(len(existing), noun)} that {page.path} names.")
    return not_applicable(f"{page.path} names no {noun} of this repository's own.")


@probe
def claims(context: ProbeContext) -> Observation:
    page = readme(context.analysis)
    if page is None or not context.snapshot.select("source"):
        return not_applicable("It takes a README and source code to compare.")
    blocks = [block.lines for block in page.blocks if block.lines]
    samples = [Place(page.path, lines[0].line, lines[-1].line, "a sample") for lines in blocks[:5]]
    headings = [heading for heading in page.headings if _STATES_BEHAVIOUR.search(heading.text)]
    sections = [Place(page.path, heading.line, heading.line + 11) for heading in headings[:4]]
    return found(f"Take the claims from {page.path}.", [Place(page.path, 1, 12), *sections, *samples])
