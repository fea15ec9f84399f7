"""Ranked search over a snapshot."""

from repojudge.source.search.chunks import Hit
from repojudge.source.search.index import SearchIndex, best_lines, search_index
from repojudge.source.search.vectors import LOCAL, Embed

__all__ = ["LOCAL", "Embed", "Hit", "SearchIndex", "best_lines", "search_index"]
