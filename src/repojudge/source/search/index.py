"""Finds the files, and the place in each, that best answer a query."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from repojudge.settings import Settings
from repojudge.source.search.terms import count_terms, query_terms
from repojudge.source.snapshot import Snapshot
from repojudge.source.syntax import SyntaxIndex

Embed = Callable[[Sequence[str]], Sequence[Sequence[float]]]


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    start_line: int
    end_line: int
    name: str = ""


class SearchIndex:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxIndex) -> None:
        self._snapshot, self._lock = snapshot, threading.Lock()
        self._counts: dict[str, Counter[str]] = {}

    def search(self, query: str, limit: int = 10, within: Callable[[str], bool] | None = None) -> list[Hit]:
        with self._lock:
            if not self._counts:
                self._counts = {
                    path: count_terms(f"{path} {self._snapshot.text(path)}") for path in self._snapshot.files
                }
        terms = query_terms(query)
        scores = {path: sum(math.log1p(counts[term]) for term in terms) for path, counts in self._counts.items()}
        found = [path for path in scores if scores[path] and (within is None or within(path))]
        found.sort(key=lambda path: -scores[path])
        return [Hit(path, 1, max(1, min(60, len(self._snapshot.lines(path))))) for path in found[:limit]]


def search_index(
    snapshot: Snapshot, syntax: SyntaxIndex, settings: Settings, tenant: str, embed: Embed | None = None
) -> SearchIndex:
    return SearchIndex(snapshot, syntax)
