"""Do the commands and paths that the README names exist?

A README speaks of two trees: this one, and the reader's own project. Only claims about this one are checked.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from repojudge.results.verdict import count
from repojudge.rules.manifests.packages import manifests
from repojudge.rules.manifests.pages import Page, Span, readme
from repojudge.rules.manifests.shell import split_commands
from repojudge.rules.manifests.tasks import MAKEFILE, TaskCall, task_calls, tasks
from repojudge.rules.manifests.tree import all_paths, may_exist, named
from repojudge.rules.probe import Observation, Place, ProbeContext, clear, found, not_applicable, probe
from repojudge.source.globs import globs

_SHELLS = frozenset({"", "sh", "bash", "zsh", "shell", "console", "shell-session", "shellsession", "terminal", "text"})
_INTERPRETER = re.compile(r"python[\d.]*|node|tsx|ts-node|php|bash|sh|zsh|source")
_PATH = re.compile(r"[\w.@-]+(/[\w.@-]+)*/?")
_SCRIPT = re.compile(r".*\.(py|[cm]?[jt]s|php|sh|go)")
_PLACEHOLDER = re.compile(
    r"(^|[/_.-])(your|my|foo|bar|some|name|path/to|xxx?|example\.[a-z]+$)|\.\.\.|[A-Z]{3,}_[A-Z]{3,}"
)
_LEAVES_THIS_TREE = re.compile(
    r"(npm|yarn|pnpm|bun) (create|init)|npx .*create|create-project|startproject| new |generator|cookiecutter|mkdir "
)
_ABOUT_THE_READERS_FILES = re.compile(
    r"\b(your|creat\w+|add|new|generat\w+|sav\w+|writ\w+|output\w*|produc\w+|e\.g|example|such as|like|say|suppose|if"
    r"|default\w*|will|would|cop(y|ies)|put|place\w*|built|build\w*|was|were|remov\w+|renam\w+|mov\w+|former\w*|not?)\b",
    re.IGNORECASE,
)
_BUILT = re.compile(r"(^|/)(dist|build|out|target|bin|vendor|node_modules|\.?v?env|tmp|coverage)(/|$)|(^|/)configure$")
_FETCHES = frozenset({"curl", "wget", "touch", "tee", "cat", "echo", "mv", "cp", "gcc", "cc", "go", "chmod"})
_NO_README = "There is no README to read."


def _exists(context: ProbeContext, path: str) -> bool:
    """Anywhere, since a command may follow a `cd`. What a build makes, or git ignores, cannot be missed."""
    path = posixpath.normpath(path)
    if may_exist(context, path) or _BUILT.search(path) or _PLACEHOLDER.search(path):
        return True
    ignored = globs(context.snapshot.lines(".gitignore")[:2000] if ".gitignore" in context.snapshot.files else ())
    return ignored.match_file(f"{path}/") or any(known.endswith(f"/{path}") for known in all_paths(context))


def _commands(page: Page) -> Iterator[tuple[Span, list[str]]]:
    """In order, up to the first that starts a project of the reader's own under the same heading."""
    spans = [span for span in page.literals if " " in span.text or span.text.startswith("./")]
    for block in (block for block in page.blocks if block.language in _SHELLS):
        prompted = [Span(line.text.lstrip()[2:], line.line) for line in block.lines if line.text.lstrip()[:2] == "$ "]
        spans += prompted or block.lines
    headings, elsewhere = {heading.line for heading in page.headings}, False
    for span in sorted([*spans, *page.headings], key=lambda span: span.line):
        is_elsewhere = _LEAVES_THIS_TREE.search(span.text[:500])
        elsewhere = span.line not in headings and (elsewhere or bool(is_elsewhere))
        if not elsewhere and span.line not in headings:
            yield from ((span, words) for words in split_commands(span.text[:500]))


def _file_run(words: Sequence[str]) -> str:
    """The file or folder that a command needs to find."""
    while words[1:2] == ["run"] and words[0] in ("uv", "poetry", "pipenv", "pdm") and words[2:]:
        words = words[2:]
    program, first = words[0], words[1] if words[1:] else ""
    for option in {"pip": ("-r", "--requirement"), "compose": ("-f", "--file"), "docker": ("-f", "--file")}.get(
        next(
            (
                word.removeprefix("docker-").rstrip("3")
                for word in words[:3]
                if re.fullmatch(r"pip3?|docker(-compose)?", word)
            ),
            "",
        ),
        (),
    ):
        if option in words[:-1] and not {"logs", "rm", "rmi", "prune", "run", "exec"} & set(
            words[: words.index(option)]
        ):
            return words[words.index(option) + 1]
    if _INTERPRETER.fullmatch(program) and (_SCRIPT.fullmatch(first) or "/" in first):
        return first
    if program == "go" and first in ("run", "build") and (words[-1].startswith("./") or words[-1].endswith(".go")):
        return words[-1]
    if program == "cp" and re.search(r"[.-](example|sample|dist|template)\b", first):
        return first
    is_script = (
        _SCRIPT.fullmatch(program) or program in ("./gradlew", "./mvnw") or re.match(r"(\./)?scripts?/", program)
    )
    return program if "/" in program and is_script else ""


def _is_the_readers(context: ProbeContext, page: Page, span: Span, path: str) -> bool:
    """A file that the reader was just shown and told to save, or that an earlier command makes."""
    name, lines = posixpath.basename(path), context.snapshot.lines(page.path)
    before = [line for line in lines[max(span.line - 200, 0) : span.line - 1] if name in line]
    if any(
        _ABOUT_THE_READERS_FILES.search(line) or _FETCHES & set(line.split()[:2]) or line.lstrip()[:1] in "#/"
        for line in before
    ):
        return True
    shown = [block for block in page.blocks if block.language not in _SHELLS and block.lines]
    return (
        "/" not in posixpath.normpath(path)
        and bool(_SCRIPT.fullmatch(name))
        and not name.endswith(".sh")
        and any(
            abs(span.line - block.lines[-1].line) < 12 or abs(span.line - block.lines[0].line) < 12 for block in shown
        )
    )


def _is_defined(context: ProbeContext, page: Page, call: TaskCall) -> bool | None:
    """None where we cannot tell."""
    defined = tasks(context)
    if (call.runner, call.name) in defined:
        return True
    if (
        not call.certain
        or not re.fullmatch(r"[\w:./-]*", call.name)
        or f'"{call.name}":' in context.snapshot.text(page.path)
    ):
        return None
    if call.runner == "make":
        texts = [context.snapshot.text(path) for path in named(context, MAKEFILE)]
        is_generated = named(context, r"CMakeLists\.txt|configure(\.ac)?|Makefile\.(am|in|PL)")
        is_open = any(re.search(r"^(-?include |%\s*:|\$[({][^=\n]*:(?!=))", text, re.MULTILINE) for text in texts)
        return None if is_generated or is_open or may_exist(context, call.name or "Makefile") else False
    ecosystem = {"npm": "node", "composer": "php"}.get(call.runner)
    readable = [manifest.fault is None for manifest in manifests(context) if manifest.ecosystem == ecosystem]
    # npm has a default for `start`.
    return (
        False if readable and all(readable) and not (call.name == "start" and may_exist(context, "server.js")) else None
    )


@probe
def missing_commands(context: ProbeContext) -> Observation:
    page = readme(context)
    if page is None:
        return not_applicable(_NO_README)
    checked: dict[Place, bool] = {}
    for span, words in _commands(page):
        for call in task_calls(words):
            is_prose = call.runner in ("make", "just") and len(words) > 3
            if not is_prose and (defined := _is_defined(context, page, call)) is not None:
                note = f"there is no {call.runner} task named `{call.name}`" if call.name else "there is no Makefile"
                checked[Place(page.path, span.line, note=note)] = defined
        if _PATH.fullmatch(path := _file_run(words)) and not _is_the_readers(context, page, span, path):
            checked[Place(page.path, span.line, note=f"{path} does not exist")] = _exists(context, path)
    return _verdict(page, checked, "command")


@probe
def missing_paths(context: ProbeContext) -> Observation:
    page = readme(context)
    if page is None:
        return not_applicable(_NO_README)
    checked: dict[Place, bool] = {}
    lines = context.snapshot.lines(page.path)
    for span in page.literals:
        path = span.text.removeprefix("./")
        is_path = _PATH.fullmatch(path[:300]) and re.search(r"/.*(\.[a-z]{1,5}|/)$", path[:300])
        top = path.partition("/")[0]
        if is_path and (top in all_paths(context) or top in ("src", "docs", "scripts", "tests")):
            sentence = re.sub(r"`[^`]*`", "", " ".join(lines[max(span.line - 2, 0) : span.line])[-600:]).rpartition(
                ". "
            )[2]
            exists = _exists(context, path)
            if exists or not _ABOUT_THE_READERS_FILES.search(sentence):
                checked[Place(page.path, span.line, note=f"{path} does not exist", subject=path)] = exists
    return _verdict(page, checked, "path")


def _verdict(page: Page, checked: dict[Place, bool], noun: str) -> Observation:
    if not checked:
        return not_applicable(f"{page.path} names no {noun} of this repository's own.")
    if missing := [place for place, exists in checked.items() if not exists]:
        return found(f"{page.path} names {count(len(missing), noun)} that the repository does not have.", missing)
    return clear(f"Found {count(len(checked), noun)} that {page.path} names.")


@probe
def claims(context: ProbeContext) -> Observation:
    page = readme(context)
    if page is None or not context.snapshot.select("source"):
        return not_applicable("It takes a README and source code to compare.")
    samples = [Place(page.path, b.lines[0].line, b.lines[-1].line, "a sample") for b in page.blocks if b.lines]
    wanted = re.compile(r"config|option|setting|environment|usage|api|flag|endpoint|feature", re.IGNORECASE)
    sections = [Place(page.path, head.line, head.line + 11) for head in page.headings if wanted.search(head.text)]
    return found(f"Take the claims from {page.path}.", [Place(page.path, 1, 12), *sections[:4], *samples[:5]])
