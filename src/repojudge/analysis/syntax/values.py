"""How values combine. Every result is bounded, so a file's facts grow no faster than its text."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from repojudge.analysis.syntax.facts import Value, ValueKind

TEXT_CHARS = 1_000
NAME_CHARS = 200
NAMES = 16
PARTS = 256
PARTS_REMEMBERED = 24

UNKNOWN = Value("other")
NULL = Value("null", "null", constant=True)
TEXTUAL = ("string", "built")
PLACEHOLDER = re.compile(r"%(?:\(\w*\)|\d+\$)?[-+#0-9.]{0,8}[srvqdfxu]|\{[\w.!:<>\[\]]{0,40}\}")
NAMED_HOLE = re.compile(r"%(?:\(|\d+\$)|\{\w")


def shortened(name: str) -> str:
    return name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS // 2]}...{name[-NAME_CHARS // 3 :]}"


def spelled(value: Value) -> str:
    """How the value reads at the start of a dotted name."""
    if value.kind == "name":
        return value.text
    return value.variable or (f"{value.text}()" if value.kind == "call" else f"<{value.kind}>")


def names_of(values: Iterable[Value], own: tuple[str, ...] = ()) -> tuple[str, ...]:
    for value in values:
        if value.names and len(own) < NAMES:
            own = tuple(dict.fromkeys(own + value.names))[:NAMES] if own else value.names
    return own


def composed(kind: ValueKind, text: str, parts: Sequence[Value], keys: Sequence[str] = ()) -> Value:
    constant = all(part.constant for part in parts)
    return Value(kind, text, constant, names_of(parts), tuple(parts[:PARTS]), tuple(keys[:PARTS]))


def joined(pieces: Sequence[Value]) -> Value:
    """The text that these pieces make end to end."""
    texts: list[str] = []
    unknown: list[Value] = []
    for piece in pieces:
        if piece.kind in ("string", "built", "number"):
            texts.append(piece.text)
            unknown += piece.parts
        else:
            texts.append("{}")
            if not piece.constant:
                unknown.append(piece)
    text = "".join(texts)[:TEXT_CHARS]
    if not unknown:
        return Value("string", text, constant=True)
    return Value("built", text, False, names_of(unknown), tuple(unknown[:PARTS]))


def unpacked(values: Iterable[Value]) -> list[Value]:
    return [
        part
        for value in values
        for part in (value.parts if value.kind in ("list", "map") and value.parts else (value,))
    ]


def formatted(template: Value, arguments: Sequence[Value], in_order: bool = True) -> Value:
    filling = unpacked(arguments)
    whole = joined([template, *filling])
    if template.kind not in TEXTUAL:
        return whole
    keyed = any(argument.kind == "map" for argument in arguments) or not in_order
    holes = iter(() if keyed else filling)

    def fill(match: re.Match[str]) -> str:
        value = next(holes, UNKNOWN)
        if match[0][-1] in "dfxu" and not value.constant:
            return match[0]
        return value.text if value.kind in ("string", "built", "number") else "{}"

    return replace(whole, text=PLACEHOLDER.sub(fill, template.text)[:TEXT_CHARS])


def filled_in(template: Value, arguments: Sequence[Value], in_order: bool = True) -> list[Value]:
    """The pieces of a formatted text, in order. What is formatted as a number is left out."""
    is_tuple = len(arguments) == 1 and arguments[0].kind == "list" and not arguments[0].variable
    filling = list(arguments[0].parts if is_tuple and len(arguments[0].parts) < PARTS else arguments)
    holes = list(PLACEHOLDER.finditer(template.text)) if template.kind == "string" else []
    if not in_order or len(holes) != len(filling) or any(NAMED_HOLE.match(hole[0]) for hole in holes):
        return [template, *filling]
    pieces, start = [replace(template, text="")], 0
    for hole, value in zip(holes, filling, strict=True):
        pieces.append(Value("string", template.text[start : hole.start()], True))
        if not hole[0].rstrip("}").endswith(("d", "f", "x", "u")):
            pieces.append(value)
        start = hole.end()
    return pieces


def operated(operator: str, operands: Sequence[Value], concatenation: str) -> Value:
    textual = any(operand.kind in TEXTUAL for operand in operands)
    if operator == concatenation and (textual or operator != "+"):
        return joined(operands)
    if operator == "%" and operands[0].kind in TEXTUAL:
        return formatted(operands[0], operands[1:])
    return composed("other", operator, operands)


def either(*choices: Value) -> Value:
    """A value that is one of these. If any is built text, so is the result, since that is what probes look for."""
    built = [choice for choice in choices if choice.kind == "built"]
    if built:
        others = [choice for choice in choices if choice.kind != "built" and not choice.constant]
        parts = (*(part for choice in reversed(built) for part in choice.parts), *others)
        return replace(built[-1], names=names_of(choices), parts=tuple(dict.fromkeys(parts))[:PARTS])
    flat = [
        part for choice in choices for part in (choice.parts if choice.text == "either" and choice.parts else (choice,))
    ]
    constant = all(choice.constant for choice in choices)
    return Value("other", "either", constant, names_of(choices), tuple(flat[-PARTS:]))


def is_plain(value: Value) -> bool:
    """A name that says all that is known of it."""
    return value.kind == "name" and not value.receiver and len(value.names) == 1


def derived(text: str, source: Value, *others: Value) -> Value:
    """A name for something inside `source`: a member, an item, an unpacked variable."""
    text = shortened(text)
    if is_plain(source):
        return Value("name", text, False, names_of(others, (text,)) if others else (text,), others, scope=source.scope)
    # Whichever item is picked from a table of literals, it is one of those literals.
    constant = source.constant and bool(source.parts)
    names = () if constant else names_of((source, *others), (text,))
    return Value("name", text, constant, names, others, scope=source.scope, receiver=remembered(source, 8))


def remembered(value: Value, budget: int = PARTS_REMEMBERED) -> Value:
    """The value with its deeper parts left out, so that repeating it at each use stays cheap."""
    parts, receiver = value.parts, value.receiver
    if not parts and not receiver:
        return value
    kept = parts[: budget or value.kind == "built"]
    nested = len([part for part in kept if part.parts or part.receiver])
    if nested:
        share = max(0, budget - len(kept)) // nested
        kept = tuple([remembered(part, share) for part in kept])
    elif not receiver and len(kept) == len(parts):
        return value
    receiver = remembered(receiver, budget // 2) if receiver and budget else None
    return replace(value, parts=kept, keys=value.keys[: len(kept)], receiver=receiver)
