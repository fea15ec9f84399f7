"""Says which of a handler's parameters the framework fills from the request, and whether with any text."""

import re
from collections.abc import Iterator, Mapping

from repojudge.analysis.matching.code import production_code
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import Filling, Row, frameworks, named
from repojudge.analysis.routes.model import Input
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.words import last, says
from repojudge.analysis.symbols.aliases import aliased_type
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.syntax.facts import Parameter

_TYPE_NAME = re.compile(r"[A-Za-z_][\w.]*")
_CONTAINERS = re.compile(r"(?i:annotated|optional|union|none|null|undefined|list|set|tuple|sequence|array|collection)")
_MARKER_AS_TYPE = re.compile(r"\A(?:Query|Path|Form|Body)(?=\[)")
_OTHER_TYPES = re.compile(
    r"(?i:\w*int(?:eger)?\d*|\w*float|long|short|double|number|(?:big)?decimal|bool(?:ean)?|uuid\d?|ulid|\w*objectid"
    r"|(?:local|offset|zoned|aware|naive|past|future)?(?:date|time|datetime)|ipv\w+|instant|timedelta|literal"
    r"|year(?:month)?|char(?:acter)?|direction)"
)
_CONSTRAINTS = re.compile(r"Parse(?:Int|Float|Bool|UUID|Enum|Date)Pipe")
_ANY_TEXT = re.compile(r"(?<![\\[])\.[*+{]")
_PATTERN_KEYS = ("pattern", "regex", "regexp")
_MEMBERS: Mapping[str, Filling] = {
    **dict.fromkeys(("params", "path"), "path"),
    **dict.fromkeys(("query", "searchParams", "url"), "query"),
    **dict.fromkeys(("body", "input", "payload"), "body"),
    **dict.fromkeys(("request", "req"), "request"),
    "headers": "header",
    "cookies": "cookie",
}


def inputs_of(program: Program, handler: Definition, row: Row, in_path: Mapping[str, bool]) -> Iterator[Input]:
    """`in_path` has the parameters of the route's path, and whether each accepts any text."""
    parameters = handler.function.parameters
    own_object = int(bool(parameters) and parameters[0].name in ("self", "cls"))
    for parameter in parameters[own_object:]:
        markers = program.markers(handler, parameter)
        source = _source(program, handler, parameter, markers, row, parameter.position - own_object, in_path)
        if source != "none":
            key = _key(program, handler, parameter, markers)
            held = source == "path" and not in_path.get(key or parameter.name, True)
            is_text = not held and _is_text(program, handler, parameter, markers)
            yield Input(parameter.name, source, is_text, key, is_text and _is_checked(program, handler, markers))


def providers(program: Program, function: Definition, parameter: Parameter) -> list[Definition]:
    """Returns the function, or the constructor, that the framework runs to fill this parameter."""
    given, kinds = _dependency(program, function, parameter)
    made = [each for kind in kinds[:1] for each in program.symbols.hierarchy.constructors(kind)]
    return made if kinds or not given else program.functions(given[0])


def _dependency(
    program: Program, function: Definition, parameter: Parameter
) -> tuple[list[Expression], list[ClassDefinition]]:
    """Returns what `Depends` is given, and the classes that this names or, with nothing given, the parameter's."""
    tables = frameworks(function.file.language)
    for marker in program.markers(function, parameter) if tables.dependencies_read_path else ():
        if named(tables.holders, marker.name):
            given = marker.positional[:1] or marker.at("dependency")
            return given, program.classes(given[0]) if given else _named_classes(program, function, parameter)
    return [], []


def dependency_inputs(
    program: Program, handler: Definition, row: Row, in_path: Mapping[str, bool]
) -> Iterator[tuple[Definition, Input]]:
    functions = [handler]
    for function in functions:
        for provider in (each for one in function.function.parameters for each in providers(program, function, one)):
            if provider not in functions:
                functions.append(provider)
                yield from ((provider, each) for each in inputs_of(program, provider, row, in_path))


def _source(
    program: Program,
    handler: Definition,
    parameter: Parameter,
    markers: list[Expression],
    row: Row,
    position: int,
    in_path: Mapping[str, bool],
) -> Filling:
    tables = frameworks(handler.file.language)
    marks = [marker.name for marker in markers]
    for source, pattern in tables.sources.items():
        if any(named(pattern, name) for name in (*marks, parameter.type)):
            return source
    if _is_query_model(program, handler, parameter):
        return "query"
    if any(named(tables.injected, name) or says("caller", last(name)) for name in (*marks, parameter.type)):
        return "none"
    if tables.neutral_markers and not all(named(tables.neutral_markers, name) for name in marks):
        return "none"
    if named(tables.injected, parameter.name) and tables.fills_in_order:
        return "none"
    if position < len(row.passes):
        if parameter.member and (first := parameter.member.partition(".")[0]) in _MEMBERS:
            return _MEMBERS[first]
        return "none" if says("request_state", parameter.member) else row.passes[position]
    if parameter.name in in_path or (parameter.gathers and in_path):
        return "path"
    if tables.is_request(parameter.name, ""):
        return "request"
    if row.rest == "path" or (
        parameter.default and parameter.default.kind in ("list", "map") and row.public_methods == "ANY"
    ):
        is_scalar = not parameter.type or last(parameter.type).lower() in ("int", "string")
        return "path" if row.rest == "path" and tables.fills_in_order and in_path and is_scalar else "none"
    is_model = any(
        not program.symbols.hierarchy.is_enum(found) for found in _named_classes(program, handler, parameter)
    )
    return "body" if row.rest == "query" and is_model else row.rest


def _is_query_model(program: Program, handler: Definition, parameter: Parameter) -> bool:
    """A dependency that is a class with fields and no constructor is filled from the query."""
    hierarchy, kinds = program.symbols.hierarchy, _dependency(program, handler, parameter)[1]
    models = (kind for kind in kinds if hierarchy.foreign_bases(kind) or kind.facts.decorators)
    return any(kind.name == last(parameter.type) and not hierarchy.constructors(kind) for kind in models)


def _type_names(parameter: Parameter) -> list[str]:
    return _names_in(_MARKER_AS_TYPE.sub("", parameter.annotation or parameter.type))


def _names_in(annotation: str) -> list[str]:
    written = re.sub(r"\w+\(.*\)|([\"']).*?\1", "", annotation, flags=re.DOTALL)
    return [name for name in _TYPE_NAME.findall(written) if not _CONTAINERS.fullmatch(last(name))]


def _named_classes(program: Program, handler: Definition, parameter: Parameter) -> list[ClassDefinition]:
    return [found for name in _type_names(parameter) for found in program.classes_called(last(name), handler.file)]


def _key(program: Program, handler: Definition, parameter: Parameter, markers: list[Expression]) -> str:
    if "." in parameter.member:
        return last(parameter.member)
    patterns = frameworks(handler.file.language).sources.values()
    for marker in (marker for marker in markers if any(named(pattern, marker.name) for pattern in patterns)):
        keys = frameworks(handler.file.language).marker_keys
        if text := next((text for key in keys for each in marker.at(key) if (text := program.text(each))), ""):
            return "" if text == parameter.name else text
    return ""


def _is_text(program: Program, handler: Definition, parameter: Parameter, markers: list[Expression]) -> bool:
    for marker in markers:
        patterns = [program.text(each) or "" for key in _PATTERN_KEYS for each in marker.at(key)]
        if patterns and not _ANY_TEXT.search(patterns[0]):
            return False
        if any(_CONSTRAINTS.search(each.name) for each in (marker, *marker.positional)):
            return False
    names = _type_names(parameter)
    if not names or not _is_enforced(program, handler, names, markers):
        return True
    return not all(_OTHER_TYPES.fullmatch(last(name)) or _names_a_choice(program, handler, name) for name in names)


def _is_checked(program: Program, handler: Definition, markers: list[Expression]) -> bool:
    """A library's validator, a pipe, or an annotation that the project defines."""
    names = [each.name for marker in markers for each in (marker, *marker.positional) if each.name]
    is_own = frameworks(handler.file.language).neutral_markers and any(
        program.classes_called(last(marker.name), handler.file) for marker in markers
    )
    return bool(is_own) or any(named(frameworks(handler.file.language).checking_markers, name) for name in names)


def _is_enforced(program: Program, handler: Definition, types: list[str], markers: list[Expression]) -> bool:
    tables = frameworks(handler.file.language)
    if not tables.erases_types or any(named(tables.converting_markers, marker.name) for marker in markers):
        return True
    is_converted = bool(markers) and {*types} <= {"number", "boolean"}
    return is_converted and bool(production_code(program.analysis).paths("converting_pipes"))


def _names_a_choice(program: Program, handler: Definition, name: str) -> bool:
    if kinds := program.classes_called(last(name), handler.file):
        return any(map(program.symbols.hierarchy.is_enum, kinds))
    written = aliased_type(program.analysis, handler.file, name)
    return bool(written) and all(_OTHER_TYPES.fullmatch(last(each)) for each in _names_in(written))
