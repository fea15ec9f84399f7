"""Finds the files, and the place in each, that best answer a query."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from repojudge.analysis.search.chunks import Hit, chunks_of
from repojudge.analysis.search.documents import Document, document_of, outline_of
from repojudge.analysis.search.ranking import SEARCHED, Query
from repojudge.analysis.search.terms import count_terms, query_terms
from repojudge.analysis.search.vectors import LOCAL, Embed, LocalModel, VectorIndex, VectorSource
from repojudge.analysis.syntax import SyntaxIndex
from repojudge.settings import Settings
from repojudge.source.secrets import mask
from repojudge.source.snapshot import Snapshot

_RERANKED_FILES = 20
_CHUNKED_FILES = 1_000
_MEANING = 0.3

log = logging.getLogger(__name__)


class SearchIndex:
    """Built by the first search, and safe to share between threads. Vendored and generated files are left out."""

    def __init__(self, snapshot: Snapshot, syntax: SyntaxIndex, vectors: VectorSource | None = None) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._vector_source = vectors
        self._lock = threading.Lock()
        self._documents: list[Document] | None = None
        self._vectors: VectorIndex | None = None
        self._chunks = lru_cache(_CHUNKED_FILES)(self._count_chunks)

    def search(self, query: str, limit: int = 10, within: Callable[[str], bool] | None = None) -> list[Hit]:
        """The best place in each of the best files; then, if there is room, their other places."""
        documents = self.documents()
        asked, near = Query(query, documents), self._nearness(query, documents)
        files = [
            (score, asked.class_weight(document.file.kind), document.file.path)
            for document in documents
            if (within is None or within(document.file.path))
            and (score := asked.file_score(document) + _MEANING * near.get(document.file.path, 0))
        ]
        files.sort(key=lambda file: -file[0] * file[1])
        places = []
        for score, weight, path in files[: max(limit, _RERANKED_FILES)]:
            best, hits = self._places(asked, path)
            places += [(turn, -(score + best) * weight, hit) for turn, hit in enumerate(hits[:limit])]
        return [hit for *_, hit in sorted(places, key=lambda place: place[:2])[:limit]]

    def _places(self, query: Query, path: str) -> tuple[float, list[Hit]]:
        """The score of the file's best chunk, and the chunks worth showing, best first."""
        with self._lock:  # rules that search at once mostly reach the same files
            chunks = self._chunks(path)
        scores = {hit: query.chunk_score(terms) for hit, terms in chunks.items()}
        matching = sorted(filter(scores.get, scores), key=lambda hit: -scores[hit] - query.name_score(hit.name))
        return max(scores.values(), default=0), matching or list(scores)[:1]

    def _count_chunks(self, path: str) -> dict[Hit, Counter[str]]:
        lines = self._snapshot.lines(path)
        chunks = chunks_of(path, lines, self._syntax.facts(path))
        return {hit: count_terms("\n".join(lines[hit.start_line - 1 : hit.end_line])) for hit in chunks}

    def documents(self) -> list[Document]:
        """The first call builds the index."""
        with self._lock:
            if self._documents is None:
                self._documents = [
                    document_of(file, self._snapshot.text(file.path), self._syntax.facts(file.path))
                    for file in self._snapshot.select(*SEARCHED)
                ]
            return self._documents

    def _nearness(self, query: str, documents: list[Document]) -> dict[str, float]:
        with self._lock:
            if self._vector_source is None:
                return {}
            try:
                self._vectors = self._vectors or VectorIndex(self._vector_source, self._outlines(documents))
                return self._vectors.nearness(mask(query))
            except Exception as error:  # a model hub, a provider and Qdrant each fail in their own ways
                cause = mask(" ".join(str(error).split())).partition(". ")[0].rstrip(".") or type(error).__name__
                log.warning("Search is lexical only, as vectors are not available: %s.", cause)
                self._vector_source = None
                return {}

    def _outlines(self, documents: list[Document]) -> dict[str, str]:
        code = (document for document in documents if document.file.kind == "source" and document.file.language)
        return {each.file.path: outline_of(each, self._syntax.facts(each.file.path)) for each in code}


def best_lines(snapshot: Snapshot, hit: Hit, query: str, most: int) -> list[int]:
    """The numbers of the hit's lines that hold most of the query, in order."""
    terms, lines = set(query_terms(query)), snapshot.lines(hit.path)
    numbers = range(hit.start_line, hit.end_line + 1)
    overlap = {number: len(terms & count_terms(lines[number - 1]).keys()) for number in numbers}
    return sorted(sorted(filter(overlap.get, numbers), key=lambda number: -overlap[number])[:most]) or [hit.start_line]


def search_index(
    snapshot: Snapshot, syntax: SyntaxIndex, settings: Settings, tenant: str, embed: Embed | None = None
) -> SearchIndex:
    """`embed` calls the provider's model that `settings.embedding_model` names, if it names one."""
    model, key = settings.embedding_model, settings.qdrant_api_key
    if model == LOCAL:
        embed = LocalModel(settings.home / "models")
    elif not settings.models_enabled:
        embed = None
    if not (model and embed):
        return SearchIndex(snapshot, syntax)
    cache_dir = settings.cache_dir(tenant, "vectors")
    source = VectorSource(model, embed, tenant, cache_dir, settings.qdrant_url, key.get_secret_value() if key else None)
    return SearchIndex(snapshot, syntax, source)
