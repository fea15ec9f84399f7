"""SQL whose text is not constant."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.places import Place
from repojudge.analysis.symbols.arguments import position_of
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts, Value
from repojudge.analysis.syntax.graph import RESULT_MARK
from repojudge.rules.builtin.security.flows import Reach, Reached, Sink, judged, reaches
from repojudge.rules.builtin.security.mybatis import pasted_values
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_STATEMENT = re.compile(
    r"[\s(]*(?:select\s.{0,400}?\sfrom\s|insert\s+(?:or\s+\w+\s+|ignore\s+)?into\s|replace\s+into\s|update\s+\S+\s+set\s"
    r"|delete\s+from\s|(?:create|alter|drop|truncate)\s+(?:table|index|view|database|schema|user)\s|with\s+\S+\s+as\s*\()",
    re.IGNORECASE | re.DOTALL,
)
_CLAUSE = re.compile(r"\b(?:SELECT|WHERE|ORDER BY|GROUP BY|VALUES|LIMIT|PRAGMA|CALL)\b")
_CONDITION = re.compile(r"\b(?:I?LIKE|AND|OR|IN \() ?'?%?\{\}|\A\(?\w+\.\w+(?: = ?'?|= ?')\{\}")
# Licence expressions and search queries are joined by these words too.
_ONLY_JOINED = re.compile(r"(?:\{\}|\s|AND|OR)*+")
_SQL_PARAMETER = re.compile(r"(?:raw_?)?sql\w*|\w+(?:_sql|Sql)")
_TAG = re.compile(r"""[^`"']*[\w>]`""")
_PROSE = re.compile(r"Select [a-z{]|\s*\w+ (?:a|an|the|one|your) ")
_NOT_RUN = ("logs", "sql_tags", "builders")
_SQL = Destination("sql")
_DOES = "becomes part of an SQL statement"
_NO_SQL = "No production code runs SQL."


@probe
def built_sql(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [*_reached(context.analysis).leads, *_pasted_from_nowhere(context.analysis)],
        _runs(code) or code.find("databases") or bool(pasted_values(context.analysis)),
        fault="Some SQL is built from text that is not constant.",
        sound="The SQL in production code is made of constants, numbers, quoted names and placeholders.",
        absent=_NO_SQL,
    )


@probe
def request_text(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        _reached(context.analysis).findings,
        _runs(code) or bool(pasted_values(context.analysis)),
        fault="Text from a request is joined into SQL.",
        sound="No request's text was traced into SQL unchecked.",
        absent=_NO_SQL,
    )


@once
def _reached(analysis: Analysis) -> Reached:
    with cached_flow(analysis, "sql") as flow:
        found = [*_reaches(analysis, flow), *_pasted(analysis, flow)]
    return judged(found)


def _reaches(analysis: Analysis, flow: Flow) -> list[Reach]:
    code = production_code(analysis)
    runs, built = _runs(code), list(_statements(code))
    sinks = [Sink(site, _SQL, _DOES) for site in runs if not _is_tag(analysis, site)]
    found = list(reaches(flow, sinks))
    has_loose_ends = any(_unsent(analysis, built, _seen(runs, found)))
    known = {id(sink.site.call) for sink in sinks}
    table = "query_runners" if has_loose_ends else "database_calls"
    possible = (site for site in code.find("maybe_sql") if id(site.call) not in known and site.listed(table, site.name))
    others = (_without_data(Sink(site, _SQL, _DOES)) for site in possible if not _is_tag(analysis, site))
    found += filter(_shows_sql, reaches(flow, others))
    seen = _seen(runs, found)
    statements, clauses = (
        [Sink(site, _SQL, _DOES, _is_taken_as_sql(analysis, site)) for site in _unsent(analysis, texts, seen)]
        for texts in (built, _clauses(code))
    )
    in_clauses = (reach for reach in reaches(flow, clauses) if reach.origin.sort == "request")
    return [*found, *reaches(flow, statements), *in_clauses]


def _is_taken_as_sql(analysis: Analysis, site: Site) -> bool:
    """Says whether the text is given to a database's object, or to a function whose parameter for it is `sql`."""
    if not site.call:
        return False
    if site.listed("database_chains", site.name) and (
        _reads_like_sql(site.values[0].text) or "LIKE '" in site.values[0].text
    ):
        return True
    call = symbols(analysis).units.of(site.file).nodes[site.call.node]
    argument = next(place for place, value in enumerate(site.call.arguments) if value is site.values[0])
    for target in symbols(analysis).resolved(site.file, site.call) if call.kind in ("call", "method") else ():
        position = position_of(call, target, argument)
        names = (each.name for each in target.definition.function.parameters if each.position == position)
        if any(map(_SQL_PARAMETER.fullmatch, names)):
            return True
    return False


def _seen(runs: list[Site], found: list[Reach]) -> set[tuple[str, int]]:
    """Returns the file and node of each value that is run, or was passed on the way to a call that runs it."""
    passed = {(hop.unit.file.path, hop.node) for reach in found for hop in reach.origin.trace}
    return passed | {(site.file.path, value.node) for site in runs for value in site.values}


def _unsent(analysis: Analysis, texts: Iterable[Site], seen: set[tuple[str, int]]) -> Iterator[Site]:
    """Yields the built texts that were not seen on their way to a call that runs them."""
    unseen = (site for site in texts if (site.file.path, site.values[0].node) not in seen)
    return (site for site in unseen if not _is_tag(analysis, site))


def _without_data(sink: Sink) -> Sink:
    texts = tuple(value for value in sink.site.values[:1] if value.kind not in ("list", "map", "function"))
    return sink._replace(site=replace(sink.site, values=texts))


def _shows_sql(reach: Reach) -> bool:
    """A method with an everyday name runs SQL if text on the way reads like it, or if it is called on a database."""
    origin, site = reach.origin, reach.sink.site
    if any(_reads_like_sql(hop.template) for hop in origin.trace if hop.node):
        return True
    is_whole = len(site.arguments.values) == 1 and site.listed("database_calls", site.name)
    return is_whole and reach.is_proven


def _is_tag(analysis: Analysis, site: Site) -> bool:
    """A tagged template binds its values. The facts show it as an ordinary call, so its line has to tell."""
    lines = analysis.snapshot.lines(site.file.path)[site.line - 1 : site.end_line]
    is_bare = site.call and [value.kind for value in site.call.arguments] == ["built"] and _TAG.match(lines[0])
    is_method = any(f".{site.name.rpartition('.')[2]}`" in line for line in lines)
    return site.listed("sql_tags", site.name) or is_method or bool(is_bare)


def _runs(code: Code) -> list[Site]:
    """Calls that run SQL. A method with an everyday name counts only when its argument reads like SQL."""
    certain = [site for site in code.calls("sql") if not _is_prepared(code.analysis, site)]
    known = {id(site.call) for site in certain}
    possible = (site for site in code.find("maybe_sql") if id(site.call) not in known)
    likely = (replace(site, values=tuple(filter(_is_sql, site.values))[:1]) for site in possible)
    return [*certain, *(site for site in likely if site.values)]


def _is_prepared(analysis: Analysis, site: Site) -> bool:
    """A prepared statement is run with its values alone."""
    names = (site.name, *(symbols(analysis).external_names(site.file, site.call) if site.call else ()))
    if any(site.listed("prepared_statements", name) for name in names):
        return True
    unit, receiver = symbols(analysis).units.of(site.file), site.call and site.call.receiver
    made = unit.first(receiver.node) if receiver else None
    made = unit.first(made.inputs[0]) if made and made.name == f"{RESULT_MARK}0" else made
    return bool(made and made.kind in ("call", "method") and site.listed("preparers", made.name))


def _is_sql(value: Value) -> bool:
    return value.kind in ("built", "string") and _reads_like_sql(value.text)


def _reads_like_sql(text: str) -> bool:
    return not _PROSE.match(text) and bool(_STATEMENT.match(text) or _CLAUSE.search(text))


def _statements(code: Code) -> Iterator[Site]:
    """Whole statements that are built and then stored, returned or handed to a function that no table knows."""
    for site in (site for file in code.files for site in _built_texts(file)):
        text = site.values[0].text
        if (
            _STATEMENT.match(text)
            and not _PROSE.match(text)
            and not any(site.listed(table, site.name) for table in _NOT_RUN)
        ):
            yield site


def _clauses(code: Code) -> Iterator[Site]:
    """Built conditions and clauses that are given to a call, which may be a query builder that no table knows."""
    for site in (site for file in code.files for site in _built_texts(file) if site.call):
        text = site.values[0].text
        is_clause = (_CLAUSE.search(text) or _CONDITION.search(text)) and not _STATEMENT.match(text)
        is_other_text = _PROSE.match(text) or _ONLY_JOINED.fullmatch(text)
        if is_clause and not is_other_text and not any(site.listed(table, site.name) for table in _NOT_RUN):
            yield site


def _built_texts(file: FileFacts) -> Iterator[Site]:
    """Each where it is written, and not again where its variable is used."""
    for item in file.assignments:
        if item.value.kind == "built":
            yield Site(file, item.target, item.line, item.end_line, item.function, values=(item.value,))
    for jump in file.statements:
        if jump.kind == "return" and jump.value and jump.value.kind == "built" and not jump.value.variable:
            yield Site(file, "", jump.line, jump.end_line, jump.function, values=(jump.value,))
    for call in file.calls:
        for value in call.arguments:
            if value.kind == "built" and not value.variable:
                yield Site(file, call.callee, call.line, call.end_line, call.function, call=call, values=(value,))


def _pasted(analysis: Analysis, flow: Flow) -> Iterator[Reach]:
    """A field deep in a mapper's argument is often set by an aspect or a plugin, which is not followed."""
    for site, parameter, path, is_tested in pasted_values(analysis):
        sink = Sink(site, _SQL, "is pasted into an SQL statement", is_certain=not is_tested and not path[1:])
        yield from (Reach(sink, origin) for origin in (flow.origins(*parameter, _SQL, path) if parameter else ()))


def _pasted_from_nowhere(analysis: Analysis) -> Iterator[Place]:
    unknown = (each.site for each in pasted_values(analysis) if not each.parameter)
    return (site.place("`${...}` is pasted into the SQL.", 2) for site in unknown)
