"""Turns a rule and its assignment into prompts, from a versioned set of templates."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from repojudge.agent.assignment import Assignment
from repojudge.agent.prompts.excerpts import (
    CUT,
    Span,
    beside,
    excerpts,
    is_long_source,
    repository_map,
    surrounding,
    whole_file,
)
from repojudge.agent.prompts.versions import Templates, load_templates
from repojudge.agent.tools.registry import ToolContext
from repojudge.results import Evidence, RuleResult
from repojudge.rules.model import Rule

__all__ = ["Prompt", "load_templates"]

EXCERPT_CHARS = 12_000
SINGLE_FILE_CHARS = 48_000
GATHERED_CHARS = 24_000
STARTS_NAMED = 10
STARTS_QUOTED = 3
HITS_PER_CHECK = 4
PATHS_PER_FINDING = 8
# Shorter notes say only that the model is done, so the extraction must see the code for itself.
TELLING_NOTES_CHARS = 200

_LEADING_PATH = re.compile(r"^[^\W\d][^\s:,]{2,}|^\.[^\s:,]+", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Prompt:
    """The prompts of one assignment. They hold nothing of the evaluation itself, so that answers can be reused."""

    templates: Templates
    rule: Rule
    assignment: Assignment
    predecessors: Mapping[str, RuleResult]
    tools: ToolContext

    def system(self, *, exploring: bool) -> str:
        return self.templates.render("system", exploring=exploring)

    def opening(self) -> str:
        quoted = self._quoted(blind=False)
        return self.templates.render("explore", **self._brief(quoted, self._spans(quoted), share=1, with_map=True))

    def extraction(self, notes: str, gathered: Sequence[str], schema: str | None, *, blind: bool, share: float) -> str:
        """`blind` says that no tools could be used. `share` shrinks what is quoted, after an overflow."""
        leads, quoted = self.assignment.leads.values(), self._quoted(blind=blind)
        if leads and (len(notes) >= TELLING_NOTES_CHARS or share < 1):
            spans = [beside(lead, 2) for lead in leads]
        else:
            spans = self._spans(quoted) or (self._searched() if blind else [])
        return self.templates.render(
            "extract",
            **self._brief(quoted, spans, share, with_map=blind and share == 1),
            notes=notes[: int(GATHERED_CHARS * share)],
            gathered=_most_needed(gathered, notes, int(GATHERED_CHARS * share)),
            schema=schema,
        )

    def repair(self, problems: Sequence[str]) -> str:
        return self.templates.render("repair", problems=problems)

    def _brief(
        self, quoted: Sequence[Evidence], spans: Sequence[Span], share: float, *, with_map: bool
    ) -> dict[str, object]:
        snapshot, leads = self.tools.snapshot, self.assignment.leads
        places = [f"Lead {name} at {lead.path}:{lead.start_line} {lead.note}" for name, lead in leads.items()]
        places += [
            f"{start.path}:{start.start_line} {start.note}" if start in quoted else self._named(start)
            for start in self._starts(STARTS_NAMED)
        ]
        return {
            "rule": self.rule,
            "checks": self.assignment.checks,
            "fields": self.assignment.fields,
            "has_leads": bool(leads),
            "summaries": {check: opening.summary for check, opening in self.assignment.openings.items()},
            "places": "\n".join(dict.fromkeys(map(str.strip, places))),
            "code": self._code(spans, share),
            "map": repository_map(snapshot) if with_map and not leads else "",
            "predecessors": "\n".join(
                _outline(result, in_full=not leads or name in self.rule.needs)
                for name, result in sorted(self.predecessors.items())
            ),
        }

    def _starts(self, most: int) -> list[Evidence]:
        return [start for opening in self.assignment.openings.values() for start in opening.starts[:most]]

    def _quoted(self, *, blind: bool) -> list[Evidence]:
        """The starting places whose code is shown. A model with tools reads the others only if it needs them, and
        its verdict then outlasts edits to the rest."""
        if blind:
            return self._starts(STARTS_NAMED)
        return [start for start in self._starts(STARTS_QUOTED) if not is_long_source(self.tools.snapshot, start)]

    def _named(self, start: Evidence) -> str:
        function = self.tools.syntax.enclosing(start.path, start.start_line)
        return f"{start.path}{f', in {function.label}' if function else ''}: {start.note}".removesuffix(": ")

    def _spans(self, quoted: Sequence[Evidence]) -> list[Span]:
        return [span for place in (*self.assignment.leads.values(), *quoted) for span in surrounding(self.tools, place)]

    def _code(self, spans: Sequence[Span], share: float) -> str:
        snapshot, leads = self.tools.snapshot, self.assignment.leads.values()
        if len(snapshot.files) == 1 and not leads:
            return whole_file(snapshot, next(iter(snapshot.files)), int(SINGLE_FILE_CHARS * share))
        code = excerpts(snapshot, spans, int(EXCERPT_CHARS * share))
        if leads and code.endswith(CUT):  # no lead may be judged unseen
            return excerpts(snapshot, [beside(lead, int(4 * share)) for lead in leads], sys.maxsize)
        return code

    def _searched(self) -> list[Span]:
        """The search that a model without tools would have begun with."""
        queries = [check.expect for check in self.assignment.checks] or [self.rule.title]
        hits = [hit for query in queries for hit in self.tools.search.search(query, HITS_PER_CHECK)]
        return [Span(hit.path, hit.start_line, hit.end_line) for hit in hits]


def _outline(result: RuleResult, *, in_full: bool) -> str:
    """Without reasoning or line numbers: they change from run to run while the outcome stays the same."""
    if result.status == "error":
        return f"{result.id}: error (it could not be completed, so do not rely on it)"
    rows = [f"{result.id}: {result.status}"]
    if in_full:
        for check in result.checks:
            paths = sorted({place.path for place in check.evidence}) if check.status == "fail" else []
            if check.status == "fail" or check.status not in (result.status, "not_applicable"):
                rows.append(f"  {check.id}: {check.status} {', '.join(paths[:PATHS_PER_FINDING])}".rstrip())
        rows += [f"  {name} = {json.dumps(value, ensure_ascii=False)}" for name, value in sorted(result.fields.items())]
    return "\n".join(rows)


def _most_needed(gathered: Sequence[str], notes: str, room: int) -> str:
    """Tool output on files that the notes name comes first, then the latest. Telling notes need only the former."""
    named = [output for output in gathered[::-1] if _is_named(output, notes)]
    others = [] if named and len(notes) >= TELLING_NOTES_CHARS else gathered[::-1]
    kept = []
    for output in dict.fromkeys([*named, *others]):
        if room > 0:
            kept.append(output if len(output) <= room else output[:room].rpartition("\n")[0] + "\n[Cut short.]")
            room -= len(output)
    return "\n\n".join(kept)


def _is_named(output: str, notes: str) -> bool:
    """Tools put a path at the start of a line."""
    return any(path in notes for path in set(_LEADING_PATH.findall(output)))
