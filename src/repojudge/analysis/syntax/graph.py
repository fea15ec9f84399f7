"""The graph of one file's values. Unlike a `Value`, which is a short copy for matching, it is never cut.

A node is one evaluation of an expression, or one state of a variable, and is named by its index. Its inputs are the
nodes that it was made from, so following them backwards finds every origin of a value within the file.
"""

from typing import Literal

from msgspec import Struct

CONSTANT, LOST = 1, 2
"""The nodes of any value that is made of literals, and of any value that the reader could not follow."""
THIS = "this"
"""The variable that holds a method's own object, whatever the language calls it."""
PARENT = "<parent>"
"""The name of the `address` node through which a method reaches its base class."""
SIFTED = "<sifted>"
"""The name of the `checked` node of a collection from which some items were removed."""
RECEIVER = -1
"""The position of a method's own object among its parameters."""

ANY, KEY, EACH, CHAINED = "<any>", "<key>", "<each>", "<chained>"
"""Steps of a path into a value: some item, some key, what iterating over it yields, a chained call's result."""
RESULT_MARK = "#"
"""Starts the step to one of a Go function's several results: `#0`."""
NEW, DISCARDED, INDIRECT = 1, 2, 4
"""Flags of a call: it is written with `new`; nothing uses its result; a library makes it."""

FALSE = frozenset({"null", "undefined", "false", "0", ""})
"""The literals that count as false."""
ORDERINGS = frozenset({"<", "<=", ">", ">="})
GATHERERS = frozenset(
    {
        *("append", "extend", "insert", "add", "addAll", "put", "putAll", "push", "unshift", "update", "setdefault"),
        *("set", "appendleft", "write", "Write", "WriteString"),
    }
)
"""The methods that put their arguments in their receiver."""
FAILURES = frozenset({"error", "errors", "err"})
_OUTCOMES = FAILURES | {"success", "ok", "valid", "isValid", "is_valid", "0", "1"}

NodeKind = Literal[
    "constant",
    "lost",
    "literal",  # name: its text. number: 1 for a string
    "name",  # name: a dotted name that this file imports or does not declare
    "module",  # name: what `require` and its kin load
    "parameter",  # number: its position; inputs: its default
    "function",  # number: its index in the file's functions
    "class",  # name
    "variable",  # name; inputs: what was assigned. keys: its declared type, if any
    "address",  # inputs: the value that is passed by reference
    "member",  # name: the member, key or position; inputs: the value that holds it, and a computed key
    "call",  # name: the dotted callee; inputs: the callee, then the arguments; keys: their keywords; number: its flags
    "method",  # the same, with the receiver in place of the callee
    "text",  # name: the whole template; inputs: its unknown parts; keys: the text before each
    "list",  # inputs: its items; keys: `...` for a spread
    "map",  # name: its type, if any; inputs: its values; keys: the key of each, KEY for a computed key itself
    "either",  # inputs: the values that branches leave
    "operation",  # name: an operator whose result holds no text of its operands
    "store",  # inputs: a value, what is put in it, and a computed key; keys: the path to it; number: 1 for a test
    "after",  # inputs: a value and a call that was given it; number: as which argument; keys: the path to that argument
    "checked",  # inputs: a value, a condition on it, and any call that must not return; number: 1 if it held
]


class Node(Struct, frozen=True, gc=False, array_like=True):
    kind: NodeKind
    line: int
    function: int
    same: int
    """The first node of the same object: assigning, testing or changing a value does not make it another one."""
    name: str = ""
    inputs: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()
    number: int = 0


class Exit(Struct, frozen=True, gc=False, array_like=True):
    """One way in which a function returns."""

    line: int
    value: int
    """0 if it returns nothing."""
    parameters: dict[int, int]
    """By position, the state in which it leaves each parameter that it has changed or tested."""


class Cause(Struct, frozen=True, gc=False, array_like=True):
    """Why a variable was changed."""

    condition: int
    holds: bool
    makes_true: bool
    """The change left the variable true, or not empty."""


class Graph(Struct, frozen=True, gc=False, array_like=True):
    nodes: list[Node]
    exits: dict[int, list[Exit]]
    """By the index of the function."""
    late: dict[int, list[int]]
    """What else a variable's node may hold, because a later round of a loop or another function assigns it."""
    names: dict[str, int]
    """What the file defines or exports at its top level. A default export is `default`."""
    fields: dict[str, dict[str, int]]
    """By class, the fields that its body declares."""
    causes: dict[int, Cause]
    """By the node of the change."""


def is_outcome(member: str) -> bool:
    """Says whether this member of a call's result may tell how the call went."""
    return member in _OUTCOMES or member.startswith(RESULT_MARK)
