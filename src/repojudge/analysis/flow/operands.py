"""The callee and the operands of a library's call."""

from repojudge.analysis.flow.lookups import definitions
from repojudge.analysis.flow.model import Followed, Path, Query, Step
from repojudge.analysis.flow.sources import request_object
from repojudge.analysis.symbols.model import External


def names_of(query: Query) -> list[str]:
    """Returns a callee as it is written, and as its library names it."""
    callees = definitions.callees(query.project, query.spot())
    return list(dict.fromkeys([query.node.name, *(each.name for each in callees if isinstance(each, External))]))


def is_static_call(query: Query) -> bool:
    """Says whether the call is of a plain function, or of one that is taken from a library's module or class."""
    call, unit = query.node, query.unit
    if call.kind == "call" or query.listed("class_parsers", call.name):
        return True
    root, members = unit.dotted(call.inputs[0])
    if (
        not root
        or not call.inputs[1:]
        or request_object(query.moved(root, tuple(map(Step, members))), [unit.nodes[root].name])
    ):
        return False
    return definitions.is_foreign(query.project, unit.file, unit.nodes[root].name, members)


def operands_of(query: Query) -> tuple[int, ...]:
    return query.node.inputs[is_static_call(query) :]


def subject_of(query: Query, path: Path | None = None) -> Followed:
    return (yield from query.about_all(operands_of(query)[:1], path))
