"""The state of a value where a condition on it is known to hold, or known not to."""

from repojudge.analysis.flow.model import Followed, Query
from repojudge.analysis.flow.validators import vetted
from repojudge.analysis.syntax.graph import SIFTED


def after_test(query: Query) -> Followed:
    subject, condition, *stop = query.node.inputs
    found = yield query.about(subject)
    is_named = bool(query.path) and query.path[0].name.isidentifier()  # it is either removed or as it was
    if not found or (query.node.name == SIFTED and is_named) or (stop and _may_return(query, stop[0])):
        return found
    return (yield from vetted(query, found, condition, bool(query.node.number)))


def _may_return(query: Query, call: int) -> bool:
    functions = [each.definition for each in query.targets(call) if each.definition.function.statements]
    return not functions or any(query.project.unit(each.file).exits(each.index) for each in functions)
