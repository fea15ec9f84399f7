"""Ranked search over a snapshot."""

from repojudge.source.search.index import Embed, Hit, SearchIndex, search_index

__all__ = ["Embed", "Hit", "SearchIndex", "search_index"]
