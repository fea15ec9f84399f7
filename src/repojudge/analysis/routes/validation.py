"""Finds the schemas and rules that a route's declaration applies to a request before its handler runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.model import Route
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.words import says
from repojudge.analysis.symbols.model import Definition

_PARTS = (("query", "querystring"), ("body", "json", "form", "payload"), ("params", "param"), ("headers", "header"))
"""The parts of a request, each with all its names."""
_OPTIONS = ("schema", "validate")
_READ_FROM_REQUEST = r"""(?i:\b(?:query|body|args|\w*params?|PathValue|FormValue))(?:\??\.|\[["']|(?:\.get)?\(["'])"""
_TAKEN_FROM_REQUEST = r"[^{}]{0,200}\} *= *req"
_CHAIN_LENGTH = 12


class Rule(NamedTuple):
    schema: Expression | None
    """None for a validator whose rules cannot be read."""
    path: tuple[str, ...] = ()
    """The steps from the schema to the field."""


def names_of_part(name: str) -> tuple[str, ...]:
    return next((names for names in _PARTS if name in names), ())


def rules_for(program: Program, route: Route, part: str, field: tuple[str, ...]) -> Iterator[Rule]:
    """Yields all that may describe a field. A validator's schema may be that of one part, or of the whole request."""
    in_whole = [(name, *field) for name in names_of_part(part)]
    for options in (each for key in _OPTIONS if route.declaration for each in route.declaration.at(key)):
        yield from (Rule(options, path) for path in in_whole)
    for given, _ in route.before:
        language = given.file.language
        for item in program.items(given):
            made = next(iter(program.origins(item)), item)
            if first := next((call for call in _chain(made) if listed(language, "field_validators", call.name)), None):
                if [program.text(each) for each in first.positional[:1]] == [".".join(field)]:
                    yield Rule(made)
            elif any(_names_a_validator(language, each.name) for each in (given, item, made)):
                yield from _of_validator(program, made, part, [field, *in_whole])


def _names_a_validator(language: str, name: str) -> bool:
    return listed(language, "validating_middleware", name) and not says("guard", name) and not says("check", name)


def _of_validator(program: Program, call: Expression, part: str, paths: list[tuple[str, ...]]) -> Iterator[Rule]:
    """Reads `validate(schema)` and `validator("json", schema)`."""
    named = [names_of_part(program.text(each) or "") for each in call.positional]
    if any(named) and names_of_part(part) not in named:
        return
    schemas = [each for each in call.positional if each.first.node.kind not in ("literal", "function")]
    yield from [Rule(schema, path) for schema in schemas for path in paths] or [Rule(None)]


def middleware_reads(program: Program, route: Route, field: str) -> bool:
    """Says whether the project's own middleware looks at a field, and so may refuse it or replace it."""
    name = re.escape(field)
    mention = re.compile(rf"{_READ_FROM_REQUEST}{name}\b|\b{name}\b{_TAKEN_FROM_REQUEST}")
    for given, parameter in route.before:
        functions = [each for item in program.items(given) for each in _functions_of(program, item)]
        takes_it = parameter == field or any(
            one.name == field for each in functions for one in each.function.parameters
        )
        if takes_it or any(mention.search(program.source(each)) for each in functions):
            return True
    return False


def _functions_of(program: Program, middleware: Expression) -> list[Definition]:
    """Middleware is a function, a call that makes one, or a call that is given one."""
    if not middleware.first.is_call:
        return program.functions(middleware)
    given = (each for argument in middleware.first.positional for each in program.functions(argument))
    return [*program.targets(middleware.first), *given]


def input_schemas(route: Expression) -> list[Expression]:
    """Returns the schemas of a procedure's one input, as in `procedure.input(schema).query(handler)`."""
    takers = (call for call in _chain(route) if listed(route.file.language, "input_takers", call.name))
    return [schema for call in takers for schema in call.positional[:1]]


def _chain(last: Expression) -> Iterator[Expression]:
    """Yields a call, then each call on whose result it is made."""
    call: Expression | None = last
    for _ in range(_CHAIN_LENGTH):
        if call is None or not call.is_call:
            return
        yield call
        call = call.receiver.first if call.receiver else None
