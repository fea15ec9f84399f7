"""JavaScript and TypeScript, with JSX."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ast_grep_py import SgNode

from repojudge.analysis.languages.javascript.components import component_script
from repojudge.analysis.syntax.grammar import (
    Grammar,
    Imported,
    Runner,
    Shape,
    by,
    children,
    first,
    itself,
    nth,
    of_kind,
    runners,
    shapes,
    text_of,
    then,
    words,
)

SOURCE = first(by("source"), then(of_kind("import_require_clause"), by("source")))
CLAUSES = words("import_clause named_imports export_clause")
NEWER_SYNTAX = re.compile(
    r"""(?:^|[<,])\s*(?:in|out)\ +\w            # variance marks
      | \bexport\ type\ \* | \bimport\ defer\b
      | \bfrom\b.{1,200}\b(?:with|assert)\ *\{  # attributes on a re-export
      | \bas\ (?:null|true|false)\b             # a reserved word as an export's name
      | \bexport\ default\ function\ *\(\).*:     # a declaration with no name
    """,
    re.VERBOSE,
)


def is_type(node: SgNode) -> bool:
    """The `type` of `export type *` is an error node to this grammar."""
    keywords = (child for child in node.children()[:2] if not child.is_named() or child.kind() == "ERROR")
    return any(keyword.text() == "type" for keyword in keywords)


def specifiers(node: SgNode) -> Iterator[SgNode]:
    for child in children(node):
        if child.kind() in CLAUSES:
            yield from specifiers(child)
        elif child.kind() not in ("string", "import_attribute", "ERROR"):
            yield child


def read_import(node: SgNode) -> Iterator[Imported]:
    if not (source := SOURCE(node)):
        return
    module = source.text()[1:-1]
    root, items = module.removeprefix("node:"), list(specifiers(node))
    names, aliases = [], []
    for item in items:
        name = text_of(item.field("name")) or ("default" if item.kind() == "identifier" else "*")
        names.append(name)
        local = text_of(item.field("alias") or nth(0)(item) or item)
        aliases.append((local, root if name in ("default", "*") else f"{root}.{name}"))
    type_only = is_type(node) or (bool(items) and all(map(is_type, items)))
    if node.kind() == "export_statement":
        exported_as = tuple(local for local, _ in aliases) or ("*",)
        yield Imported(module, tuple(names) or ("*",), (), type_only, "export", exported_as)
    else:
        yield Imported(module, tuple(names), tuple(aliases), type_only)


def needs_newer_parser(text: str, line: str) -> bool:
    return bool(NEWER_SYNTAX.search(line[:2000]))


def exports(node: SgNode) -> Iterator[tuple[str, SgNode]]:
    if any(child.kind() in ("default", "=") for child in node.children()) and (value := nth(-1)(node)):
        yield "default", value
    for item in specifiers(node):
        if item.kind() == "export_specifier" and (name := item.field("name")):
            yield text_of(item.field("alias") or name), name


FUNCTION = Shape(
    "function", name=by("name"), type=by("return_type"), items=first(by("parameters"), by("parameter")), body=by("body")
)
SHAPES = shapes(
    {
        "identifier this super import shorthand_property_identifier shorthand_property_identifier_pattern "
        "property_identifier private_property_identifier meta_property": "name",
        "member_expression": Shape("member", left=by("object"), name=by("property")),
        "subscript_expression": Shape("subscript", left=by("object"), right=by("index")),
        "call_expression": Shape("call", name=by("function"), items=by("arguments")),
        "new_expression": Shape("new", name=by("constructor"), items=by("arguments")),
        "debugger_statement": Shape("call", word="debugger"),
        "arguments": "arguments",
        "string template_string": "string",
        "string_fragment escape_sequence": "characters",
        "number": "number",
        "true false": "boolean",
        "null undefined": "null",
        "regex": "literal",
        "binary_expression": Shape("binary", left=by("left"), right=by("right")),
        "unary_expression": "operation",
        "ternary_expression": Shape("choice", left=by("condition")),
        "parenthesized_expression await_expression template_substitution non_null_expression as_expression "
        "satisfies_expression computed_property_name jsx_expression instantiation_expression": Shape(
            "inner", right=nth(0)
        ),
        "type_assertion": Shape("inner", right=nth(-1)),
        "array array_pattern": "list",
        "object object_pattern": "map",
        "pair pair_pattern": Shape("pair", name=by("key"), right=by("value")),
        "jsx_opening_element jsx_self_closing_element": Shape("element", name=by("name")),
        "jsx_attribute": Shape("attribute", name=nth(0), right=nth(1)),
        "spread_element rest_pattern": Shape("spread", right=nth(0)),
        "function_declaration function_expression generator_function generator_function_declaration "
        "arrow_function": FUNCTION,
        "method_definition": replace(FUNCTION, word="member"),
        "required_parameter optional_parameter": Shape(
            "parameter", name=by("pattern"), type=by("type"), right=by("value")
        ),
        "assignment_pattern object_assignment_pattern": Shape("parameter", name=by("left"), right=by("right")),
        "class class_declaration abstract_class_declaration": Shape(
            "class", name=by("name"), items=of_kind("class_heritage"), body=by("body")
        ),
        "interface_declaration enum_declaration type_alias_declaration": Shape(
            "class", name=by("name"), items=of_kind("extends_type_clause")
        ),
        "extends_clause implements_clause": "bases",
        "decorator": Shape("decorator", name=nth(0)),
        "accessibility_modifier override_modifier": "modifier",
        "lexical_declaration variable_declaration using_declaration": "declaration",
        "variable_declarator": Shape("assignment", left=by("name"), right=by("value"), type=by("type"), declares=True),
        "field_definition public_field_definition": Shape(
            "field", left=first(by("name"), by("property")), right=by("value"), type=by("type"), declares=True
        ),
        "assignment_expression augmented_assignment_expression": Shape(
            "assignment", left=by("left"), right=by("right")
        ),
        "update_expression": Shape("increment", left=by("argument")),
        "expression_statement": "statement",
        "if_statement": Shape("branch", left=by("condition"), body=by("consequence")),
        "switch_statement": Shape("switch", left=by("value"), body=by("body")),
        "switch_case": Shape("case", left=by("value"), word="falls", declares=True),
        "switch_default": Shape("case", word="falls"),
        "else_clause": Shape("region", word="branch"),
        "yield_expression": "yield",
        "break_statement": "break",
        "continue_statement": Shape("break", word="continue"),
        "for_in_statement": Shape("loop", left=by("left"), right=by("right"), body=by("body")),
        "for_statement while_statement do_statement": Shape("loop", right=by("condition"), body=by("body")),
        "try_statement": Shape("try", body=by("body")),
        "catch_clause": Shape("catch", name=by("parameter"), body=by("body")),
        "finally_clause": Shape("region", word="finally"),
        "throw_statement": Shape("raise", right=nth(0)),
        "return_statement": Shape("return", right=nth(0)),
        "import_statement export_statement": Shape("import", items=itself),
        "statement_block": "block",
        "empty_statement": "idle",
        "type_annotation type_arguments type_parameters ambient_declaration function_signature method_signature "
        "abstract_method_signature index_signature jsx_text jsx_closing_element": "skip",
    }
)

JAVASCRIPT = Grammar(
    "javascript",
    "javascript",
    SHAPES,
    read_import,
    constructor="constructor",
    formatters=words("util.format"),
    runners=runners(
        {
            "call bind": Runner("receiver", 1),
            "apply": Runner("receiver", packed=(1,)),
            "setTimeout setInterval": Runner(0, 2),
            "setImmediate nextTick": Runner(0, 1),
            "map flatMap forEach": Runner(0, takes_items=True),
        }
    ),
    assertions=dict.fromkeys(("assert", "invariant"), True),
    joiners=words(".join .concat .replace .replaceAll"),
    wrappers=words(".trim .toLowerCase .toUpperCase .toString util.promisify Object.freeze"),
    exits=words("exit notFound throw"),
    enforces_types=False,
    delimits_patterns=True,
    exports=exports,
    export_objects=("module.exports", "exports"),
    loaders={"require": "load", "import": "deferred"},
    embedded={".vue": component_script, ".svelte": component_script},
    newer_syntax={
        r"""\btypeof import\(\s*["'][^"'\n]*["']\s*\)""": "_",
        r"""\bimport\(\s*["'][^"'\n]*["']\s*\)(?=\.(?!then\b|catch\b|finally\b))""": "_",
        r"(?<=[\w)])<(?!/)(?:[^`<>]++|=>|<(?:[^`<>]++|<[^`<>]*+>)*+>)*+>(?=`)": "",  # type arguments of a tag
        r"\b(static|abstract) (?:accessor|override) (?=[\w#])": r"\1 ",
        r"\bfor ?\((?:await )?using (?=\w+ of )": "for (const ",
        r"\bimport source (?=\w+ from\b)": "import ",
        r"^([ \t]*)(?=<[^\n]*>\([^\n]*(?:\):|$))": r"\1_",  # a generic call signature after a line with no semicolon
    },
    excuses=lambda text, line: "@flow" in text[:2000] or needs_newer_parser(text, line),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    language="typescript",
    parser="typescript",
    calls_into="javascript",
    parser_by_suffix={".tsx": "tsx"},
    drops_unused_imports=True,
    excuses=needs_newer_parser,
)
GRAMMARS = [JAVASCRIPT, TYPESCRIPT]
