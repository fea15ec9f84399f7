"""All that a tool can see."""

from dataclasses import dataclass

from repojudge.agent.shared import SharedState
from repojudge.agent.tools.cache import ToolCache
from repojudge.analysis.core import Analysis
from repojudge.analysis.search.index import SearchIndex, search_index
from repojudge.analysis.search.vectors import Embed
from repojudge.analysis.syntax import SyntaxIndex
from repojudge.settings import Settings
from repojudge.source.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class ToolContext:
    analysis: Analysis
    search: SearchIndex
    cache: ToolCache

    @property
    def snapshot(self) -> Snapshot:
        return self.analysis.snapshot

    @property
    def syntax(self) -> SyntaxIndex:
        return self.analysis.syntax


def tool_context(
    analysis: Analysis, evaluation_id: str, settings: Settings, tenant: str, embed: Embed | None = None
) -> ToolContext:
    """Makes the context that an evaluation's agents share. It indexes nothing yet."""
    search = search_index(analysis.snapshot, analysis.syntax, settings, tenant, embed)
    return ToolContext(analysis, search, ToolCache(SharedState(settings.redis_url), tenant, evaluation_id))
