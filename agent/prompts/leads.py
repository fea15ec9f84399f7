"""Says what the analysis knows of leads, so that a model can settle most of them with no tool."""

from collections.abc import Iterable, Iterator, Mapping

from repojudge.agent.prompts.excerpts import Span
from repojudge.agent.tools.call_graph import callees_of, caller_rows, callers_of, definition_at, route_rows
from repojudge.analysis.core import Analysis
from repojudge.analysis.symbols.model import Definition
from repojudge.results import Citation, Lead

OTHER_PLACES_SHOWN = 8
CALLERS_SHOWN = 4
CALLEES_QUOTED = 2
SHORT_FUNCTION_LINES = 12
LINES_BEFORE_A_CALL = 3
QUOTE_CHARS = 160


def describe_leads(analysis: Analysis, leads: Mapping[str, Lead]) -> Iterator[str]:
    """Yields each lead with its trace and other places. A function's routes and callers follow its first lead."""
    described: set[Definition | None] = {None}
    for name, lead in leads.items():
        rows = [f"Lead {name} at {lead.path}:{lead.start_line} {lead.note}".rstrip()]
        own = definition_at(analysis, lead.path, lead.start_line)
        for step in lead.trace:
            rows.append(_row("step", step, step.note))
            if (function := definition_at(analysis, step.path, step.start_line)) not in {own, *described}:
                described.add(function)
                rows += (f"  {row}" for row in route_rows(analysis, function))
        rows += [_row("also", place) for place in lead.also[:OTHER_PLACES_SHOWN]]
        if len(lead.also) > OTHER_PLACES_SHOWN:
            rows.append("  [More places with the same cause were left out.]")
        if own and own not in described:
            described.add(own)
            rows += caller_rows(analysis, own, CALLERS_SHOWN)
        yield "\n".join(rows)


def related_code(analysis: Analysis, leads: Iterable[Lead]) -> Iterator[Span]:
    """Yields the short functions that a lead's lines call, and the lines that lead up to each call of its function."""
    for lead in leads:
        callees = callees_of(analysis, lead.path, lead.start_line, lead.end_line)
        short = [each for each in callees if each.function.end_line - each.function.line < SHORT_FUNCTION_LINES]
        yield from (Span(each.file.path, each.function.line, each.function.end_line) for each in short[:CALLEES_QUOTED])
        own = definition_at(analysis, lead.path, lead.start_line)
        for site in callers_of(analysis, own)[:CALLERS_SHOWN] if own and own.function.parameters else ():
            caller = site.file.function_at(site.call.function)
            first = max(caller.line if caller else 1, site.call.line - LINES_BEFORE_A_CALL)
            yield Span(site.file.path, first, min(site.call.end_line, first + SHORT_FUNCTION_LINES))


def _row(relation: str, place: Citation, note: str = "") -> str:
    quote = " ".join(place.quote.split())
    shown = quote if len(quote) <= QUOTE_CHARS else f"{quote[:QUOTE_CHARS]} [cut]"
    return f"  {relation} {place.path}:{place.start_line}{f' ({note})' if note else ''}: {shown}"
