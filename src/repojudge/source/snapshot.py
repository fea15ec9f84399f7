"""An immutable view of one commit or working tree, identified by content."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pathspec

from repojudge.errors import UsageError
from repojudge.results import SkippedFile
from repojudge.source.classes import FileClass, classify
from repojudge.source.secrets import SecretHit, mask_file

__all__ = ["File", "FileClass", "SecretHit", "Snapshot", "snapshot_of", "take_snapshot"]


@dataclass(frozen=True, slots=True)
class File:
    path: str
    kind: FileClass
    language: str | None
    size: int
    digest: str


class Snapshot:
    def __init__(
        self,
        files: Iterable[File],
        texts: Mapping[str, str],
        skipped: Iterable[SkippedFile],
        secrets: Iterable[SecretHit],
        commit: str | None,
    ) -> None:
        self.files: Mapping[str, File] = {file.path: file for file in sorted(files, key=lambda file: file.path)}
        self.skipped = tuple(skipped)
        self.secrets = tuple(hit for hit in secrets if hit.path in self.files)
        self.commit = commit
        self.digest = hashlib.sha256(repr(list(self.files.values())).encode()).hexdigest()
        self._texts = texts

    def text(self, path: str) -> str:
        return self._texts[self.files[path].path]

    def lines(self, path: str) -> Sequence[str]:
        text = self.text(path)
        return text.removesuffix("\n").split("\n") if text else []

    def select(self, *kinds: FileClass, language: str | None = None) -> list[File]:
        return [f for f in self.files.values() if (not kinds or f.kind in kinds) and language in (None, f.language)]

    def glob(self, *patterns: str) -> list[File]:
        spec = pathspec.GitIgnoreSpec.from_lines(patterns)
        return [file for file in self.files.values() if spec.match_file(file.path)]

    def without(self, patterns: Iterable[str]) -> "Snapshot":
        gone = {file.path for file in self.glob(*patterns)}
        skipped = [*self.skipped, *(SkippedFile(path=path, reason="excluded by policy") for path in sorted(gone))]
        return Snapshot(
            (f for f in self.files.values() if f.path not in gone), self._texts, skipped, self.secrets, self.commit
        )


def snapshot_of(files: Mapping[str, str | bytes], commit: str | None = None) -> Snapshot:
    entries, texts, secrets = [], {}, []
    for path, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        kind, language = ("binary", None) if b"\0" in data else classify(path)
        text = "" if kind == "binary" else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        texts[path], hits = mask_file(path, text)
        secrets += hits
        entries.append(File(path, kind, language, len(data), hashlib.sha256(data).hexdigest()))
    return Snapshot(entries, texts, (), secrets, commit)


def take_snapshot(path: Path) -> Snapshot:
    files = {}
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name not in (".git", ".venv", "__pycache__", ".mypy_cache")]
        for file in (Path(folder, name) for name in names):
            if file.is_file() and not file.is_symlink():
                files[file.relative_to(path).as_posix()] = file.read_bytes()
    if not files:
        raise UsageError(f"{path} holds no files to evaluate.")
    return snapshot_of(files)
