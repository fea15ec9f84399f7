"""Finds the handlers that no step declares, by their class, their file or a directive."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from repojudge.analysis.languages import FOLDER_OF
from repojudge.analysis.matching.signatures import listed
from repojudge.analysis.places import Place
from repojudge.analysis.routes.expressions import Expression
from repojudge.analysis.routes.frameworks import Convention, Filling, frameworks, named
from repojudge.analysis.routes.handlers import Handler, actions, handler_of, of_function
from repojudge.analysis.routes.program import Program
from repojudge.analysis.routes.steps import HTTP_METHODS, method_named
from repojudge.analysis.routes.words import last, pattern
from repojudge.analysis.symbols.arguments import names_its_object
from repojudge.analysis.symbols.model import ClassDefinition, Definition
from repojudge.analysis.syntax.facts import MODULE, FileFacts

_UNFILLED: Filling = "none"
_HIDDEN = frozenset({"private", "protected", "static", "abstract"})
_DOCUMENT_ROOT = re.compile(r"^(?:public|public_html|htdocs|www)/")
_BASE_CLASS = re.compile(r"(?:Base|Abstract)[A-Z]|Controller\Z")


@dataclass(frozen=True, slots=True)
class Implied:
    """A route that a convention gives."""

    row: Convention
    file: FileFacts
    handler: Handler
    path: str
    place: Place
    family: str


def implied_routes(program: Program, routed: list[Handler]) -> Iterator[Implied]:
    """`routed` are the handlers of the declared routes. Their classes and files need no convention."""
    classes = {
        each
        for handler in routed
        if handler.controller
        for each in program.symbols.hierarchy.lineage(handler.controller)
    }
    files = {handler.function.file.path for handler in routed if handler.function}
    found = list(_by_rows(program, classes, files))
    yield from found
    served = {
        FOLDER_OF[each.function.file.language] for each in (*routed, *(each.handler for each in found)) if each.function
    }
    for file in (file for file in program.files if FOLDER_OF[file.language] not in served):
        yield from _unrouted(program, file)


def _by_rows(program: Program, classes: set[ClassDefinition], files: set[str]) -> Iterator[Implied]:
    for file in program.files:
        rows = [row for row in frameworks(file.language).conventions if _holds(program, file, row)]
        for owner in (owner for owner in program.classes_of(file) if owner not in classes):
            if row := next((row for row in rows if _names_class(program, row, owner)), None):
                yield from _of_class(program, row, owner)
        for row in rows:
            if row.exports and (match := re.fullmatch(row.file, file.path)):
                yield from _exported(program, file, row, match)
            elif row.first_parameter and file.path not in files and re.fullmatch(row.file, file.path):
                yield from _views(program, file, row)
            elif row.directive:
                yield from _directed(program, file, row)
            elif row.script:
                yield from _script(program, file, row)


def _holds(program: Program, file: FileFacts, row: Convention) -> bool:
    return program.uses(file, row.needs) and not (row.unless and program.uses(file, row.unless))


def _names_class(program: Program, row: Convention, owner: ClassDefinition) -> bool:
    if row.base:
        return any(named(row.base, base) for base in program.base_names(owner))
    return bool(row.name) and named(row.name, owner.name) and not _BASE_CLASS.match(owner.name)


def _place(function: Definition) -> Place:
    return Place(function.file.path, function.function.name_line)


def _of_class(program: Program, row: Convention, owner: ClassDefinition) -> Iterator[Implied]:
    file = owner.file
    if row.public_methods:
        methods = (each for each in program.methods(owner) if _is_public(each))
        found = [replace(of_function(program, each), methods=(row.public_methods,)) for each in methods]
    else:
        found = [each for each in actions(program, Handler(controller=owner), row, file.language) if each.methods]
    decorators = program.class_decorators(owner) if row.actions else []
    given = [
        text for call in decorators for _, value in call.keyed for text in program.texts(value) if text.startswith("/")
    ]
    for handler in found:
        is_own = handler.function is not None and handler.function.file is file
        place = _place(handler.function) if handler.function and is_own else program.class_place(owner)
        path = given[0] if given else f"/{{}}{handler.path}" if handler.path else f"{owner.name}.{handler.action}"
        yield Implied(row, file, handler, path, place, f"{file.path}#{owner.name}")


def _is_public(method: Definition) -> bool:
    function = method.function
    is_hidden = function.name.startswith("_") or not _HIDDEN.isdisjoint(function.modifiers)
    is_unexported = frameworks(method.file.language).exports_by_case and function.name[:1].islower()
    return bool(function.statements) and not is_hidden and not is_unexported and function.name != function.owner


def _exported(program: Program, file: FileFacts, row: Convention, match: re.Match[str]) -> Iterator[Implied]:
    if row.server_only and _directive_line(program, file, "use client"):
        return
    path = re.sub(frameworks(file.language).path_noise, "", match["path"]) or "/"
    for name in row.exports.split():
        for value in _handlers_in(program.top_level(file, name)):
            handler = handler_of(program, value)
            method = method_named(match.groupdict().get("method") or name) or row.method or "ANY"
            place = _place(handler.function) if handler.function and handler.function.file is file else value.place
            resource = re.sub(r"/\[.*", "", file.path.rpartition("/")[0])
            yield Implied(row, file, replace(handler, methods=(method,)), path, place, resource)


def _handlers_in(exported: Expression | None) -> list[Expression]:
    """An export is one handler, or a table of them, as SvelteKit's `actions` is."""
    if exported is None:
        return []
    return [value for _, value in exported.first.keyed] if exported.first.node.kind == "map" else [exported]


def _views(program: Program, file: FileFacts, row: Convention) -> Iterator[Implied]:
    called = {call.name for call in file.calls}
    for index, function in enumerate(file.functions):
        is_view = function.parent == MODULE and not function.owner and not function.name.startswith("_")
        if (
            is_view
            and function.name not in called
            and [each.name for each in function.parameters[:1]] == [row.first_parameter]
        ):
            view = Definition(file, index)
            yield Implied(row, file, of_function(program, view), function.name, _place(view), file.path)


def _unrouted(program: Program, file: FileFacts) -> Iterator[Implied]:
    """Where no routing can be read, a function that reads a request and that nothing calls is taken for a handler."""
    tables = frameworks(file.language)
    for index, function in enumerate(file.functions):
        is_hidden = function.name.startswith("_") or function.name in ("constructor", function.owner)
        requests = (each for each in function.parameters if tables.is_request(each.name, each.type))
        positions = [each.position for each in requests if not _is_own_type(program, file, each.type)]
        is_middleware = any(each.name == "next" for each in function.parameters) and function.parent != MODULE
        if not positions or is_hidden or is_middleware or function.passed_to:
            continue
        handler = Definition(file, index)
        method = function.name if function.name in HTTP_METHODS else ""
        if (method or pattern("reads_request").search(program.source(handler))) and not program.symbols.callers(
            handler
        ):
            skipped = [_UNFILLED] * (positions[0] - names_its_object(handler))
            row = Convention(passes=(*skipped, "request"))
            found = replace(of_function(program, handler), methods=(method or "ANY",))
            yield Implied(row, file, found, function.label, _place(handler), file.path)


def _is_own_type(program: Program, file: FileFacts, name: str) -> bool:
    kinds = program.symbols.classes(file, name) if name and not listed(file.language, "own_request_types", name) else []
    return bool(kinds) and not program.symbols.hierarchy.foreign_bases(kinds[0])


def _directive_line(program: Program, file: FileFacts, directive: str) -> list[int]:
    text = program.analysis.snapshot.text(file.path)
    if directive not in text:
        return []
    return [number for number, line in enumerate(text.split("\n"), 1) if line.strip(" \t;'\"") == directive]


def _directed(program: Program, file: FileFacts, row: Convention) -> Iterator[Implied]:
    """A directive at the top of a file marks all that it exports, and one in a function marks that function."""
    lines = program.analysis.snapshot.lines
    for line in _directive_line(program, file, row.directive):
        if around := file.enclosing(line):
            found = [of_function(program, Definition(file, file.functions.index(around)))]
        else:
            values = program.top_level_values(file)
            exported = [
                value for value in values if lines(file.path)[value.node.line - 1].lstrip().startswith("export")
            ]
            found = [replace(handler_of(program, value), action=last(value.name)) for value in exported]
        for handler in found:
            if handler.function:
                path = handler.action or handler.function.function.label
                yield Implied(
                    row, file, replace(handler, methods=(row.method,)), path, _place(handler.function), file.path
                )


def _script(program: Program, file: FileFacts, row: Convention) -> Iterator[Implied]:
    if "$_" not in program.analysis.snapshot.text(file.path):
        return
    reads = [
        value
        for value in program.inside(Definition(file, MODULE))
        if value.node.kind == "name" and named(row.script, value.name)
    ]
    if reads:
        method = "GET" if all(value.name == "_GET" for value in reads) else "POST"
        handler = Handler(methods=(method,))
        yield Implied(
            row, file, handler, f"/{_DOCUMENT_ROOT.sub('', file.path)}", reads[0].place, file.path.rpartition("/")[0]
        )
