"""Turns what is wrong in a YAML file into messages with the file, the line and the nearest valid name."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from repojudge.documents import Document, Key
from repojudge.errors import UsageError
from repojudge.rules.spec import Mistake

Model = TypeVar("Model", bound=BaseModel)

_MISTAKES_SHOWN = 10
_CHOICES_SHOWN = 16
_SHAPES = {
    "model_type": "must be `key: value` lines",
    "dict_type": "must be `key: value` lines",
    "tuple_type": "must be a list, with `- ` before each item",
    "string_type": "must be text. Put it in 'single quotes'",
    "string_too_short": "is empty",
}


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A sentence to end a message with: the nearest valid name or, failing that, all of them."""
    names = list(dict.fromkeys(valid))
    if near := nearest(name, names, cutoff=0.6):
        return f"Did you mean `{near}`?"
    more = f" and {len(names) - _CHOICES_SHOWN} more" * (len(names) > _CHOICES_SHOWN)
    return f"Choose from: {', '.join(names[:_CHOICES_SHOWN])}{more}." if names else "Remove it."


def nearest(name: str, valid: Iterable[str], cutoff: float) -> str | None:
    names = {other.lower(): other for other in valid}
    return next((names[near] for near in difflib.get_close_matches(name[:200].lower(), names, 1, cutoff)), None)


def refuse(mistakes: list[str]) -> None:
    """Raises one error that lists the mistakes, if there are any."""
    more = [f"... and {len(mistakes) - _MISTAKES_SHOWN:,} more."] if len(mistakes) > _MISTAKES_SHOWN else []
    if mistakes:
        raise UsageError("\n".join(mistakes[:_MISTAKES_SHOWN] + more))


def validated(model: type[Model], document: Document) -> Model:
    try:
        return model.model_validate({} if document.data is None else document.data)
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key also makes the real one missing; the first message says it all.
        misspelt = {problem["loc"][:-1] for problem in problems if problem["type"] == "extra_forbidden"}
        problems = [p for p in problems if p["type"] != "missing" or p["loc"][:-1] not in misspelt]
        shown = [_explain(problem, model, document) for problem in problems[:_MISTAKES_SHOWN]]
        raise UsageError("\n".join(shown)) from None


def _explain(problem: ErrorDetails, model: type[BaseModel], document: Document) -> str:
    keys, kind, context = problem["loc"], problem["type"], problem.get("ctx", {})
    name = next((f"`{key}`" for key in reversed(keys) if isinstance(key, str) and key != "[key]"), "the file")
    if keys and isinstance(keys[-1], int):
        name = f"each item of {name}"
    if isinstance(cause := context.get("error"), Mistake):
        return f"{document.where(*keys, *cause.keys)}: {cause}."
    if kind == "extra_forbidden":
        message = f"unknown key {name}. {suggestion(str(keys[-1]), _keys_at(model, keys[:-1]))}"
    elif kind == "missing":
        message = f"{name} is missing. Add it."
    elif problem["input"] is None:
        message = f"{name} has no value. Give one, or remove it."
    elif kind == "literal_error":
        written = str(problem["input"])[:80]
        choices = re.findall(r"'([^']*)'", context["expected"])
        message = f"{name} cannot be `{written}`. {suggestion(written, choices)}"
    elif kind in _SHAPES:
        message = f"{name} {_SHAPES[kind]}."
    else:
        message = f"bad value for {name}: {problem['msg'].removeprefix('Value error, ')}."
    return f"{document.where(*keys)}: {message}"


def _keys_at(model: type[BaseModel], path: Iterable[Key]) -> list[str]:
    """The keys that are valid in the mapping at this path."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    path = list(path)
    if not path:
        return list(fields)
    inner, depth = next(_models_in(fields[str(path[0])].annotation, 0), (None, 0))
    return _keys_at(inner, path[1 + depth :]) if inner else []


def _models_in(annotation: Any, depth: int) -> Iterator[tuple[type[BaseModel], int]]:
    """Each model within a type, and how many list indexes or mapping keys lead to it."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation, depth
    for argument in get_args(annotation):
        yield from _models_in(argument, depth + (getattr(annotation, "__origin__", None) in (tuple, dict)))
