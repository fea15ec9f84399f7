"""Named tasks that a command can start: Make targets, just recipes and the scripts of package manifests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.manifests.packages.packaging import (
    packaging_of,
)
from repojudge.analysis.manifests.packages.reading import all_manifests
from repojudge.analysis.tree import is_own, named, word_lines

MAKEFILE = r"(.*/)?((gnu)?makefile|[^/]+\.mk)"
_JUSTFILE = r"\.?justfile"
_RULE = re.compile(r"@?([^\s:=#][^:=#]*)::?(?![:=])([^#;]*)(?:;(.*))?")
_RUNNERS = frozenset({"make", "npm", "yarn", "pnpm", "bun", "composer", "turbo", "lerna"})
_WRAPPERS = frozenset({"nyc", "c8", "npx", "corepack", "dotenv", "timeout", "uv", "poetry", "pipenv", "pdm"})
_OPTIONS_WITH_VALUE = frozenset({"-C", "-f", "-j", "-w", "-F", "--prefix", "--filter", "--workspace", "--cwd", "--dir"})


@dataclass(frozen=True, slots=True)
class Line:
    """Shell text, and where it is written."""

    path: str
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class TaskCall:
    runner: str
    name: str
    certain: bool
    """False where the name may be one of the runner's own commands, or an installed program: `yarn build`."""


@once
def tasks(analysis: Analysis) -> Mapping[tuple[str, str], Sequence[Line]]:
    """The lines of each task, by runner and name."""
    found: defaultdict[tuple[str, str], list[Line]] = defaultdict(list)
    for manifest in all_manifests(analysis):
        runner = packaging_of(manifest.ecosystem).script_runner
        scripts = manifest.scripts if runner else {}
        numbers = word_lines(analysis, manifest.path, after='"scripts"') if scripts else {}
        for name, script in scripts.items():
            number = numbers.get(name.lower(), 1)
            found[runner, name] += [Line(manifest.path, number, text) for text in script.split("\n")]
    for runner, pattern in (("make", MAKEFILE), ("just", _JUSTFILE)):
        for path in named(analysis, pattern):
            if runner == "make" or is_own(analysis, path):
                for name, line in _recipes(runner, path, analysis.snapshot.lines(path)):
                    found[runner, name].append(line)
    return dict(found)


def _recipes(runner: str, path: str, lines: Sequence[str]) -> Iterator[tuple[str, Line]]:
    """A rule's prerequisites read as one more call of the runner."""
    targets: list[str] = []
    default: list[str] = [""]
    for number, line in enumerate(lines, 1):
        if line.startswith(("\t", " ")):
            recipe = line.strip().lstrip("@-+")
            # Variables that name a program are nearly always named after it: $(MAKE), $(GO), $(PYTHON).
            recipe = re.sub(r"\$[({](\w+)[)}]", lambda variable: variable[1].lower(), recipe)
            yield from ((name, Line(path, number, recipe)) for name in targets)
        elif (rule := _RULE.match(line)) and not line.startswith("."):
            targets, default = [*rule[1].split()[:20], *default], []
            text = f"{runner} {rule[2]}; {rule[3] or ''}" if rule[2].strip() else rule[3] or ""
            yield from ((name, Line(path, number, text)) for name in targets)


def task_calls(words: Sequence[str]) -> list[TaskCall]:
    """The tasks that one command starts, also through a wrapper: `nyc npm test`, `poetry run make lint`."""
    if words[0] in _WRAPPERS:
        words = words[next((index for index, word in enumerate(words) if word in _RUNNERS), 0) :]
    program = words[0]
    plain = [
        word
        for before, word in pairwise(words)
        if not word.startswith("-") and "=" not in word and before not in _OPTIONS_WITH_VALUE
    ]
    if program in ("make", "gmake", "just"):
        return [TaskCall(program.removeprefix("g"), name, certain=True) for name in plain or [""]]
    if program in ("run-s", "run-p", "npm-run-all"):
        return [TaskCall("npm", name, certain=False) for name in plain]
    if program not in _RUNNERS or not plain:
        return []
    runner = "composer" if program == "composer" else "npm"
    if plain[0] in ("run", "run-script"):
        return [TaskCall(runner, name, certain=program in ("npm", "pnpm", "composer")) for name in plain[1:2]]
    is_shorthand = plain[0] in ("test", "start") and program != "bun"
    return [TaskCall(runner, plain[0], is_shorthand)] if is_shorthand or program != "npm" else []
