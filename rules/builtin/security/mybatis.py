"""The `${name}` that MyBatis pastes into a statement, in annotations and in mapper files. It binds only `#{name}`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.sites import Site, walk
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import FileFacts, Parameter

_PASTED = re.compile(r"\$\{\s*([\w.]*)")
_NAMESPACE = re.compile(r"""<mapper\s+namespace=["']([\w.]+)""")
_STATEMENT = re.compile(r"""<(?:select|insert|update|delete|sql)\s[^>]{0,500}?\bid=["'](\w+)""")
_NAME = r"(?<![\w.])\w++(?:\.(?!equals|matches)\w++)*+"
_COMPARED = re.compile(rf"({_NAME})\s*+(?:==|eq\b|in\b|\.(?:equals|matches))(?!\s*(?:null|''))")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


class Pasted(NamedTuple):
    site: Site
    parameter: tuple[FileFacts, int] | None
    """The node of the mapper's parameter that supplies it, if that can be told."""
    path: tuple[str, ...]
    is_tested: bool
    """The statement compares it with some text, and so may paste only that."""


@once
def pasted_values(analysis: Analysis) -> list[Pasted]:
    found = list(_in_annotations(analysis))
    for file in analysis.snapshot.select("source", "config"):
        if file.path.endswith(".xml") and (namespace := _NAMESPACE.search(analysis.snapshot.text(file.path))):
            found += _in_mapper(analysis, file.path, namespace[1])
    return found


def _in_annotations(analysis: Analysis) -> Iterator[Pasted]:
    for site in production_code(analysis).find("sql_templates"):
        marked = (index for index, function in enumerate(site.file.functions) if site.call in function.decorators)
        methods = [Definition(site.file, index) for index in marked]
        text = " ".join(part.text for value in site.arguments.values for part in walk(value))
        for name in _PASTED.findall(text):
            yield _pasted(analysis, site, methods, name, is_tested=name in _COMPARED.findall(text))


def _in_mapper(analysis: Analysis, path: str, namespace: str) -> Iterator[Pasted]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), analysis.snapshot.text(path))
    if "${" not in text:
        return
    package, _, interface = namespace.rpartition(".")
    methods: dict[str, list[Definition]] = defaultdict(list)
    for file in (file for file in production_code(analysis).files if file.path.endswith(f"/{interface}.java")):
        for index, function in enumerate(file.functions) if file.package == package else ():
            methods[function.name].append(Definition(file, index))
    starts, mapper = list(_STATEMENT.finditer(text)), FileFacts(path, "java", "source")
    line, counted = 1, 0
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        compared = frozenset(_COMPARED.findall(text, start.end(), end))
        for found in _PASTED.finditer(text, start.end(), end):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            site = Site(mapper, start[1], line, line)
            yield _pasted(analysis, site, methods[start[1]], found[1], is_tested=found[1] in compared)


def _pasted(analysis: Analysis, site: Site, methods: list[Definition], name: str, is_tested: bool) -> Pasted:
    """A name is that of a parameter or, if the method has one parameter and it has no name, of a field of it."""
    first, *rest = name.split(".")
    for method in methods[:1]:
        parameters = method.function.parameters
        chosen = next((each for each in parameters if _name_of(each) == first), None)
        if not chosen and len(parameters) == 1 and not parameters[0].markers:
            chosen, rest = parameters[0], [] if parameters[0].type == "String" else [first, *rest]
        if chosen and (node := symbols(analysis).units.of(method.file).parameter_node(method.index, chosen.position)):
            return Pasted(site, (method.file, node), tuple(rest), is_tested)
    return Pasted(site, None, (), is_tested)


def _name_of(parameter: Parameter) -> str:
    given = (value.text for call in parameter.markers if call.name == "Param" for value in call.arguments)
    return next(given, parameter.name)
