"""The facts of a whole snapshot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from repojudge.results import SkippedFile
from repojudge.source.snapshot import FileClass, Snapshot
from repojudge.source.syntax.facts import FileFacts, Function

Match = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class SyntaxIndex:
    files: Mapping[str, FileFacts]
    found: Mapping[tuple[str, str], list[Match]]
    unparsed: tuple[SkippedFile, ...]

    def facts(self, path: str) -> FileFacts | None:
        return self.files.get(path)

    def select(self, *kinds: FileClass) -> list[FileFacts]:
        return [facts for facts in self.files.values() if not kinds or facts.kind in kinds]

    def enclosing(self, path: str, line: int) -> Function | None:
        facts = self.files.get(path)
        return facts.enclosing(line) if facts else None

    def matches(self, language: str, pattern: str) -> list[Match]:
        return self.found[language, pattern]


def index_syntax(
    snapshot: Snapshot, *, cache_dir: Path | None = None, patterns: Iterable[tuple[str, str]] = ()
) -> SyntaxIndex:
    return SyntaxIndex({}, {key: [] for key in patterns}, ())
