"""Recognises a function that turns away everyone who is not an administrator."""

from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.words import last, pattern, says
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.syntax.facts import MODULE, Value

_EITHER = ("||", "or")
_DENIALS = ("!", "not", "!=", "!==")


def refuses_all_but_operators(program: Program, function: Definition) -> bool:
    refusal = pattern("refusal")
    if function.index == MODULE or not refusal.search(program.source(function)):
        return False
    lines, blocks = program.analysis.snapshot.lines(function.file.path), program.branches(function)
    for block in blocks:
        is_nested = any(other.line < block.line <= other.end_line for other in blocks)
        if block.condition and not is_nested and _holds_for_others(block.condition):
            return refusal.search("\n".join(lines[block.line - 1 : block.end_line])) is not None
    return False


def _holds_for_others(condition: Value) -> bool:
    """Returns whether the condition holds for everyone who is not an administrator."""
    if condition.text in _EITHER:
        return any(map(_holds_for_others, condition.parts))
    if condition.text not in _DENIALS or any(part.text in _EITHER for part in condition.parts):
        return False
    texts = (each.text for part in condition.parts for each in (part, *part.parts) if each is part or each.constant)
    return any(says("privileged", last(text)) for text in texts)
