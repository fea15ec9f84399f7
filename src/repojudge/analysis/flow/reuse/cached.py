"""A flow that starts from the record of its last run."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.flow.model import Origins, Start
from repojudge.analysis.flow.reuse.records import Followed, recalled, recorded
from repojudge.analysis.flow.reuse.watching import WatchedProject
from repojudge.cache import key_of

log = logging.getLogger(__name__)


@contextmanager
def cached_flow(analysis: Analysis, name: str, questions: int | None = None) -> Iterator[Flow]:
    """Gives a flow that keeps its work between runs, under a name of its own."""
    if analysis.cache.folder is None:
        yield Flow(analysis, questions=questions)
        return
    shelf = analysis.cache.shelf(f"flow.{name}", bytes)
    key = key_of(repr(analysis.declared.sanitisers), analysis.narrower is None, questions)
    project = WatchedProject(analysis)
    record = shelf.get(key)
    flow = _CachedFlow(analysis, project, recalled(record, analysis, project) if record else [], questions)
    yield flow
    if flow.followed:
        log.debug("The values of the flow `%s` were %s", name, "followed" if flow.is_live else "recalled")
    if flow.is_live:
        shelf.put(key, recorded(flow.followed, analysis, project))
        shelf.save()


class _CachedFlow(Flow):
    """Gives the earlier origins for as long as it is asked about the same values in the same order."""

    def __init__(
        self, analysis: Analysis, project: WatchedProject, earlier: list[Followed], questions: int | None
    ) -> None:
        super().__init__(analysis, questions=questions, project=project)
        self._earlier = iter(earlier)
        self.followed: list[Followed] = []
        self.is_live = False

    def _follow(self, start: Start) -> Origins:
        if not self.is_live:
            known = next(self._earlier, None)
            if known and known.start == start:
                self.followed.append(known)
                return known.origins
            self.is_live = True
            for skipped in self.followed:  # a value starts from the answers that those before it have left
                super()._follow(skipped.start)
        self.followed.append(Followed(start, super()._follow(start)))
        return self.followed[-1].origins
