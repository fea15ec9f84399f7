"""The terms in which a file under languages/ describes its syntax."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import methodcaller
from typing import Literal, NamedTuple

from ast_grep_py import SgNode

Select = Callable[[SgNode], SgNode | None]
COMMENTS = frozenset({"comment", "line_comment", "block_comment"})


def nothing(node: SgNode) -> None:
    return None


def itself(node: SgNode) -> SgNode:
    return node


def children(node: SgNode) -> list[SgNode]:
    return [child for child in node.named_children() if child.kind() not in COMMENTS]


def by(name: str) -> Select:
    """Selects the child in the grammar's field of this name."""
    return methodcaller("field", name)


def nth(index: int) -> Select:
    def select(node: SgNode) -> SgNode | None:
        found = children(node)
        return found[index] if -len(found) <= index < len(found) else None

    return select


def of_kind(*kinds: str) -> Select:
    return lambda node: next((child for child in node.named_children() if child.kind() in kinds), None)


def first(*selects: Select) -> Select:
    return lambda node: next((found for select in selects if (found := select(node))), None)


def then(outer: Select, inner: Select) -> Select:
    return lambda node: inner(found) if (found := outer(node)) else None


def text_of(node: SgNode | None) -> str:
    return node.text() if node else ""


@dataclass(frozen=True, slots=True)
class Shape:
    """What a kind of node is (its role names a function in `roles`), and where its parts are."""

    role: str
    name: Select = nothing
    left: Select = nothing
    right: Select = nothing
    type: Select = nothing
    items: Select = nothing
    """The node that holds the arguments, parameters or resources."""
    body: Select = nothing
    word: str = ""
    """The callee that a keyword stands for, the region that a clause opens, the sort of a list, the step that a loop
    takes into its subject, or `falls` for a case that runs on into the next."""
    declares: bool = False
    """For a case, that it counts towards its function's complexity."""


class Imported(NamedTuple):
    module: str
    names: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()
    """Each local name, with the dotted name that it stands for."""
    type_only: bool = False
    form: Literal["import", "export", "require", "include"] = "import"
    exported_as: tuple[str, ...] = ()


class Script(NamedTuple):
    """The text to parse, with the line numbers of its file, and ast-grep's name for its grammar."""

    text: str
    parser: str


class Runner(NamedTuple):
    """Where a call such as `pool.submit(task, a)` has the function that it runs, and that function's arguments."""

    function: int | str
    """A position, a keyword, or `receiver`."""
    first: int = 0
    """The position of the first argument that is handed on."""
    packed: tuple[int | str, ...] = ()
    """Where the arguments stand in a list or a map instead."""
    takes_items: bool = False
    """The function is given each item of the receiver."""


@dataclass(frozen=True)
class Grammar:
    language: str
    parser: str
    """ast-grep's name for the grammar."""
    shapes: Mapping[str, Shape]
    read_import: Callable[[SgNode], Iterable[Imported]]
    parser_by_suffix: Mapping[str, str] = field(default_factory=dict)
    modules: Literal["files", "packages", "folders", "namespaces"] = "files"
    """What shares its top-level names: a file that is named by its path, a file with a dotted name, all the files of
    a folder, or all those that declare one namespace."""
    calls_into: str = ""
    """Another language whose code it shares."""
    comments: tuple[str, ...] = ("comment",)
    instance_names: frozenset[str] = frozenset({"this"})
    class_names: frozenset[str] = frozenset()
    constructor: str | None = None
    concatenation: str = "+"
    formatters: frozenset[str] = frozenset()
    """Callees that fill a template in. One that starts with a dot is a method of the template."""
    printers: frozenset[str] = frozenset()
    """Callees that fill a template in, and write the text to their first argument."""
    joiners: frozenset[str] = frozenset()
    """Callees that join their arguments, and their receiver if they start with a dot, into text."""
    wrappers: frozenset[str] = frozenset()
    """Callees whose result stands for their first argument, or for their receiver if they start with a dot."""
    builders: frozenset[str] = frozenset()
    """Types that gather text."""
    runners: Mapping[str, Runner] = field(default_factory=dict)
    """By their last name, the callees that call a function which they are given."""
    scope_prefix: str = ""
    """Starts the name of a method that is called without it, and without its first argument."""
    loaders: Mapping[str, Literal["load", "deferred"]] = field(default_factory=dict)
    """Callees that import the module that their argument names."""
    error_name: re.Pattern[str] | None = None
    """Where errors are values: the names whose comparison with null opens a handler."""
    bare_fields: bool = False
    """Methods see their class's fields without `this`."""
    shared_fields: bool = False
    """A field belongs to the class even without `static`."""
    variable_sigil: str = ""
    """Marks the variables that a named function cannot see outside itself."""
    enforces_types: bool = True
    """A value that is declared to be a number is one when the program runs."""
    delimits_patterns: bool = False
    """A regular expression is written between delimiters, with its flags after it."""
    docstrings: bool = False
    drops_unused_imports: bool = False
    """An import that is used only in types never loads."""
    call_context: str = ""
    """Code to put a pattern such as `a.b($C)` in, where on its own it would not parse as a call."""
    exits: frozenset[str] = frozenset()
    """Callees that never return."""
    outputs: Mapping[str, int] = field(default_factory=dict)
    """Functions that write their result to an argument, with its position."""
    assertions: Mapping[str, bool] = field(default_factory=dict)
    """By their last name, the callees that return only if their first argument has this truth."""
    parent_names: frozenset[str] = frozenset({"super"})
    exports: Callable[[SgNode], Iterable[tuple[str, SgNode]]] = lambda node: ()
    """The names that a statement exports, other than by declaring them, each with its expression."""
    export_objects: tuple[str, ...] = ()
    """Assigning to one of these, or to a member of it, exports a value."""
    prepare: Callable[[str], str] = str
    """Rewrites the text for the parser, keeping its line numbers."""
    embedded: Mapping[str, Callable[[str], Script]] = field(default_factory=dict)
    """By suffix, what takes the code out of a file that is mostly markup."""
    newer_syntax: Mapping[str, str] = field(default_factory=dict)
    """Patterns for valid syntax that the parser does not know, each with an older form to read in its place."""
    excuses: Callable[[str, str], bool] = lambda text, line: False
    """Whether a file is valid although the parser stumbled on this line of it."""

    @property
    def family(self) -> str:
        """The same for languages that can call each other."""
        return self.calls_into or self.language

    def script(self, suffix: str, text: str) -> Script:
        if suffix in self.embedded:
            return self.embedded[suffix](text)
        return Script(self.prepare(text), self.parser_by_suffix.get(suffix, self.parser))


def shapes(table: Mapping[str, Shape | str]) -> dict[str, Shape]:
    """Each key lists node kinds, split by spaces. A role alone stands for a shape with no parts."""
    return {
        kind: Shape(shape) if isinstance(shape, str) else shape
        for kinds, shape in table.items()
        for kind in kinds.split()
    }


def runners(table: Mapping[str, Runner]) -> dict[str, Runner]:
    """Each key lists callees, split by spaces."""
    return {name: runner for names, runner in table.items() for name in names.split()}


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
