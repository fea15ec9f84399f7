"""The facts of a whole snapshot."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from repojudge.analysis.syntax.facts import FileFacts, Function
from repojudge.analysis.syntax.packing import Packed, unpacked
from repojudge.analysis.syntax.parse import LANGUAGES, Job
from repojudge.analysis.syntax.pool import STOPPED, parse_all
from repojudge.cache import NO_CACHE, Cache, Shelf

if TYPE_CHECKING:
    from repojudge.results import SkippedFile
    from repojudge.source.snapshot import FileClass, Snapshot

FACTS_SHELF = "facts"
Match = tuple[str, int, int]
PARSED: tuple[FileClass, ...] = ("source", "test", "example", "config", "docs")


class _Slot:
    """One file's facts, unpacked when they are first asked for."""

    __slots__ = ("_facts", "_path", "key", "kind")
    _unpacking = threading.Lock()

    def __init__(self, path: str, kind: str, key: str, facts: memoryview) -> None:
        self._path, self.kind, self.key = path, kind, key
        self._facts: FileFacts | bytes = bytes(facts)  # a view would keep its whole shelf in memory

    def facts(self) -> FileFacts:
        if isinstance(self._facts, FileFacts):
            return self._facts
        with self._unpacking:
            if isinstance(self._facts, bytes):
                self._facts = replace(unpacked(self._facts), path=self._path)
            return self._facts


class _Files(Mapping[str, FileFacts]):
    def __init__(self, slots: dict[str, _Slot]) -> None:
        self.slots = slots

    def __getitem__(self, path: str) -> FileFacts:
        return self.slots[path].facts()

    def __contains__(self, path: object) -> bool:
        return path in self.slots

    def __iter__(self) -> Iterator[str]:
        return iter(self.slots)

    def __len__(self) -> int:
        return len(self.slots)


@dataclass(frozen=True, eq=False)
class SyntaxIndex:
    files: _Files
    pattern_matches: Mapping[tuple[str, str], list[Match]]
    unparsed: tuple[SkippedFile, ...]
    """Files that could be read only in part. What did parse is in the index."""

    def facts(self, path: str) -> FileFacts | None:
        slot = self.files.slots.get(path)
        return slot.facts() if slot else None

    def key_of(self, path: str) -> str:
        """Returns the key of the file's facts, for `cached_facts`. It changes whenever they may have."""
        return self.files.slots[path].key

    def select(self, *kinds: FileClass) -> list[FileFacts]:
        return [slot.facts() for slot in self.files.slots.values() if not kinds or slot.kind in kinds]

    def enclosing(self, path: str, line: int) -> Function | None:
        facts = self.facts(path)
        return facts.enclosing(line) if facts else None

    def matches(self, language: str, pattern: str) -> list[Match]:
        """For one of the patterns that the index was built with."""
        return self.pattern_matches[language, pattern]

    def of_file(self, path: str) -> SyntaxIndex:
        """Returns an index of this file's facts alone."""
        return SyntaxIndex(_Files({path: self.files.slots[path]} if path in self.files else {}), {}, ())

    def joined(self, other: SyntaxIndex) -> SyntaxIndex:
        """Returns an index of the files of both. Where both have a file, the other's facts count."""
        slots = dict(sorted((self.files.slots | other.files.slots).items()))
        matches = {key: sorted({*own, *other.pattern_matches[key]}) for key, own in self.pattern_matches.items()}
        return SyntaxIndex(_Files(slots), matches, self.unparsed)


Parser = Callable[["Snapshot"], SyntaxIndex]


def _shelf(cache: Cache) -> Shelf[Packed]:
    return cache.shelf(FACTS_SHELF, Packed, made_by=("analysis/syntax", "analysis/languages"))


def cached_facts(cache: Cache, key: str) -> FileFacts | None:
    """Returns the facts of an earlier version of a file, if they are still kept."""
    entry = _shelf(cache).get(key)
    return unpacked(bytes(entry.facts)) if entry else None


def _key(job: Job, digest: str) -> str:
    return f"{job.path.rpartition('.')[2]} {job.language} {job.kind} {job.patterns} {digest}"


def parse_changed(jobs: list[Job], keys: Mapping[str, str], cache: Cache) -> list[Packed]:
    shelf = _shelf(cache)
    known = {job.path: entry for job in jobs if (entry := shelf.get(keys[job.path]))}
    changed = [job for job in jobs if job.path not in known]
    for job, parsed in zip(changed, parse_all(changed) if changed else (), strict=True):
        known[job.path] = parsed
        if cache.folder and parsed.problem != STOPPED:
            shelf.put(keys[job.path], parsed)
    shelf.save()
    return [known[job.path] for job in jobs]


def index_syntax(
    snapshot: Snapshot, *, cache: Cache = NO_CACHE, patterns: Iterable[tuple[str, str]] = ()
) -> SyntaxIndex:
    from repojudge.results import SkippedFile  # pydantic would triple the time that a parser process takes to start

    matches: dict[tuple[str, str], list[Match]] = {key: [] for key in sorted(patterns)}
    wanted = {name: tuple(pattern for language, pattern in matches if language == name) for name in LANGUAGES}
    jobs = [
        Job(file.path, file.language, file.kind, snapshot.text(file.path), wanted[file.language])
        for file in snapshot.select(*PARSED)
        if file.language in wanted
    ]
    files, unparsed = {}, []
    keys = {job.path: _key(job, snapshot.files[job.path].digest) for job in jobs}
    for job, parsed in zip(jobs, parse_changed(jobs, keys, cache), strict=True):
        key = STOPPED if parsed.problem == STOPPED else keys[job.path]  # its facts are not those of its text
        files[job.path] = cache.in_memory(
            ("facts", job.path, key), partial(_Slot, job.path, job.kind, key, parsed.facts)
        )
        for pattern, spans in zip(job.patterns, parsed.matches, strict=True):
            matches[job.language, pattern] += [(job.path, *span) for span in spans]
        if parsed.problem:
            unparsed.append(SkippedFile(path=job.path, reason=parsed.problem))
    return SyntaxIndex(_Files(files), matches, tuple(unparsed))
