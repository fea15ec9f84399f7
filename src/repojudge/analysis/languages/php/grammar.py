"""PHP, with or without HTML around it."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from repojudge.analysis.syntax.grammar import (
    Grammar,
    Imported,
    Runner,
    Shape,
    by,
    children,
    first,
    nth,
    of_kind,
    runners,
    shapes,
    text_of,
    then,
    words,
)

OPENING = re.compile(r"<\?(?:php\b|=|(?=\s))", re.IGNORECASE)
# Code runs up to the first `?>` that is outside strings, heredocs and block comments.
CODE = re.compile(
    r"""(?:[^'"/#<?]++
      | '(?:[^'\\]++|\\.)*+'? | "(?:[^"\\]++|\\.)*+"?
      | /\*.*?(?:\*/|\Z) | (?://|\#(?!\[))(?:[^\n?]++|\?(?!>))*+
      | <<<[ \t]*['"]?(\w++)['"]?\n(?:(?![ \t]*+\1\b)[^\n]*+\n)*+
      | [/#<] | \?(?!>))""",
    re.DOTALL | re.VERBOSE,
)
LINE_COMMENT = re.compile(r"//|#(?!\[)")
ANONYMOUS = of_kind("anonymous_class")


def code_only(text: str) -> str:
    """The parser knows no inline HTML, so each stretch of it becomes a `;` and its line breaks."""
    pieces, position = [], 0
    while opening := OPENING.search(text, position):
        pieces.append("\n" * text.count("\n", position, opening.start()))
        pieces.append("echo " if opening[0] == "<?=" else " ")
        position, last = opening.end(), ""
        while token := CODE.match(text, position):
            position, last = token.end(), token[0]
        code = text[opening.end() : position]
        if position < len(text):
            code = code.removesuffix(last) if LINE_COMMENT.match(last) else code
            code += "" if code.rstrip().endswith((";", ":", "{")) else ";"
        pieces.append(code)
    return "".join(pieces)


def dotted(node: SgNode | None) -> str:
    return text_of(node).strip("\\").replace("\\", ".")


def read_import(node: SgNode) -> Iterator[Imported]:
    prefix = dotted(of_kind("namespace_name")(node))
    for clause in children(node.field("body") or node):
        if clause.kind() == "namespace_use_clause":
            module = f"{prefix}.{dotted(nth(0)(clause))}".lstrip(".")
            yield Imported(module, aliases=((text_of(clause.field("alias")) or module.rpartition(".")[2], module),))


def loop_variables(node: SgNode) -> SgNode | None:
    found = nth(1)(node)
    return nth(0)(found) if found and found.kind() == "by_ref" else found


SHAPES = shapes(
    {
        "name variable_name qualified_name relative_name relative_scope": "name",
        "member_access_expression nullsafe_member_access_expression": Shape(
            "member", left=by("object"), name=by("name")
        ),
        "scoped_property_access_expression class_constant_access_expression": Shape("member", left=nth(0), name=nth(1)),
        "subscript_expression": Shape("subscript", left=nth(0), right=nth(1)),
        "function_call_expression": Shape("call", name=by("function"), items=by("arguments")),
        "member_call_expression nullsafe_member_call_expression": Shape(
            "call", left=by("object"), name=by("name"), items=by("arguments")
        ),
        "scoped_call_expression": Shape("call", left=by("scope"), name=by("name"), items=by("arguments")),
        "object_creation_expression": Shape(
            "new",
            name=of_kind("name", "qualified_name", "variable_name", "relative_scope"),
            items=first(of_kind("arguments"), then(ANONYMOUS, of_kind("arguments"))),
            body=then(ANONYMOUS, by("body")),
        ),
        "echo_statement": Shape("call", word="echo", items=nth(0)),
        "print_intrinsic": Shape("call", word="print", items=nth(0)),
        "exit_statement": Shape("call", word="exit", items=nth(0)),
        "include_expression include_once_expression": Shape("call", word="include", items=nth(0)),
        "require_expression require_once_expression": Shape("call", word="require", items=nth(0)),
        "shell_command_expression": Shape("command", word="shell_exec"),
        "arguments sequence_expression": "arguments",
        "argument": Shape("keyword", name=by("name"), right=nth(-1)),
        "string encapsed_string heredoc heredoc_body nowdoc nowdoc_body": "string",
        "string_content escape_sequence nowdoc_string": "characters",
        "integer float": "number",
        "boolean": "boolean",
        "null": "null",
        "binary_expression": Shape("binary", left=by("left"), right=by("right")),
        "unary_op_expression": "operation",
        "conditional_expression": Shape("choice", left=by("condition")),
        "parenthesized_expression error_suppression_expression by_ref": Shape("inner", right=nth(0)),
        "cast_expression": Shape("inner", right=by("value"), type=by("type")),
        "array_creation_expression": "map",
        "list_literal": Shape("list", word="keyed"),
        "pair": "list",
        "array_element_initializer": Shape("pair", left=nth(-2), right=nth(-1)),
        "variadic_unpacking": Shape("spread", right=nth(0)),
        "function_definition method_declaration anonymous_function arrow_function": Shape(
            "function", name=by("name"), type=by("return_type"), items=by("parameters"), body=by("body")
        ),
        "simple_parameter variadic_parameter property_promotion_parameter": Shape(
            "parameter", name=by("name"), type=by("type"), right=by("default_value")
        ),
        "class_declaration interface_declaration trait_declaration enum_declaration": Shape(
            "class", name=by("name"), body=by("body")
        ),
        "base_clause class_interface_clause use_declaration": "bases",
        "attribute": Shape("decorator", name=nth(0), items=by("parameters")),
        "attribute_list attribute_group visibility_modifier static_modifier final_modifier abstract_modifier "
        "readonly_modifier": "modifier",
        "property_declaration const_declaration function_static_declaration": Shape("declaration", type=by("type")),
        "property_element static_variable_declaration const_element": Shape(
            "assignment", left=nth(0), right=nth(1), declares=True
        ),
        "assignment_expression augmented_assignment_expression reference_assignment_expression": Shape(
            "assignment", left=by("left"), right=by("right"), declares=True
        ),
        "update_expression": Shape("increment", left=by("argument")),
        "global_declaration": "global",
        "expression_statement": "statement",
        "if_statement else_if_clause": Shape("branch", left=by("condition"), body=by("body")),
        "switch_statement match_expression": Shape("switch", left=by("condition"), body=by("body")),
        "case_statement": Shape("case", left=by("value"), word="falls", declares=True),
        "default_statement": Shape("case", word="falls"),
        "match_conditional_expression": Shape("case", left=nth(0), right=nth(-1), declares=True),
        "match_default_expression": Shape("case", right=nth(-1)),
        "else_clause": Shape("region", word="branch"),
        "yield_expression": "yield",
        "break_statement": "break",
        "continue_statement": Shape("break", word="continue"),
        "foreach_statement": Shape("loop", left=loop_variables, right=nth(0), body=by("body")),
        "for_statement while_statement do_statement": Shape(
            "loop", items=by("initialize"), right=by("condition"), body=by("body")
        ),
        "try_statement": Shape("try", body=by("body")),
        "catch_clause": Shape("catch", type=by("type"), name=by("name"), body=by("body")),
        "type_list": "list",
        "finally_clause": Shape("region", word="finally"),
        "throw_expression": Shape("raise", right=nth(0)),
        "return_statement": Shape("return", right=nth(0)),
        "namespace_use_declaration": "import",
        "namespace_definition": Shape("package", name=by("name"), body=by("body")),
        "compound_statement colon_block": "block",
        "empty_statement": "idle",
        "heredoc_start heredoc_end named_type optional_type union_type primitive_type": "skip",
    }
)

GRAMMARS = [
    Grammar(
        "php",
        "php",
        SHAPES,
        read_import,
        modules="namespaces",
        class_names=words("self static"),
        constructor="__construct",
        concatenation=".",
        formatters=words("sprintf vsprintf"),
        runners=runners({"dispatch dispatchSync dispatchAfterResponse": Runner("receiver")}),
        scope_prefix="scope",
        assertions={"abort_unless": True, "throw_unless": True, "abort_if": False, "throw_if": False},
        joiners=words("implode join str_replace strtr"),
        wrappers=words("trim ltrim rtrim strtolower strtoupper"),
        loaders={"require": "load", "include": "load"},
        outputs={"preg_match": 2, "preg_match_all": 2, "parse_str": 1},
        exits=words("exit die abort wp_die wp_send_json_error show_error show_404"),
        parent_names=words("parent"),
        variable_sigil="$",
        delimits_patterns=True,
        prepare=code_only,
        newer_syntax={
            r"\b(?:(?:public|protected) +)?(?:public|protected|private)\(set\)": "public",
            r"\bfinal (?=(?:public|protected|private|readonly) )": "",
            r"\bclone(?=\()": "clone_with",
            r"\(void\)": "",
        },
    )
]
