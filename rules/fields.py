"""The values that a rule's typed fields may hold. Each is plain JSON: decimals and dates are exact strings."""

import math
import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    TypeAdapter,
    WithJsonSchema,
    create_model,
)

from repojudge.rules.model import FieldSpec

_DECIMAL = r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$"
_DATE = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"


def value_type(spec: FieldSpec) -> Any:
    """A type for pydantic to validate with. It allows null unless the field is required."""
    present = _present_type(spec)
    return present if spec.required else present | None


def validate_value(spec: FieldSpec, value: object) -> JsonValue:
    """The value in its stored form. Raises pydantic's ValidationError, which is a ValueError."""
    adapter = TypeAdapter(value_type(spec))
    stored: JsonValue = adapter.dump_python(adapter.validate_python(value), mode="json", by_alias=True)
    return stored


def _present_type(spec: FieldSpec) -> Any:
    low = None if spec.min is None else math.ceil(spec.min)
    high = None if spec.max is None else math.floor(spec.max)
    match spec.type:
        case "text":
            return Annotated[str, StringConstraints(strip_whitespace=True, min_length=low or 1, max_length=high)]
        case "enum":
            return Annotated[Literal[spec.values], BeforeValidator(lambda value: _choice(spec, value))]
        case "integer":
            return Annotated[int, Field(ge=low, le=high), BeforeValidator(_no_boolean)]
        case "decimal":
            schema = WithJsonSchema({"type": "string", "description": "An exact decimal, such as 1234.50"})
            return Annotated[str, BeforeValidator(lambda value: _decimal(spec, value)), schema]
        case "date":
            return Annotated[
                str, AfterValidator(_date), WithJsonSchema({"type": "string", "description": "YYYY-MM-DD"})
            ]
        case "boolean":
            return bool
        case "list":
            item = _present_type(spec.items or FieldSpec(type="text"))
            return Annotated[list[item], Field(min_length=low, max_length=high)]  # type: ignore[valid-type]
        case "object":
            return _object_type(spec)


def _object_type(spec: FieldSpec) -> Any:
    # Members go by alias, so that any name is allowed: `schema`, `unit-price`.
    members: dict[str, Any] = {
        f"member_{index}": (
            value_type(member),
            Field(... if member.required else None, alias=name, description=member.description or None),
        )
        for index, (name, member) in enumerate(spec.fields.items())
    }
    return create_model("Entry", __config__=ConfigDict(extra="forbid", serialize_by_alias=True), **members)


def _choice(spec: FieldSpec, value: object) -> object:
    if value in spec.values or not isinstance(value, str | int):
        return value
    return next((choice for choice in spec.values if choice.casefold() == str(value).strip().casefold()), value)


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number")
    return value


def _decimal(spec: FieldSpec, value: object) -> str:
    # A float has already lost its written digits, so it is refused and not rounded back.
    text = str(value).strip()
    if not isinstance(value, str | int | Decimal) or not re.fullmatch(_DECIMAL, text):
        raise ValueError('give an exact decimal as a string, with a point and no grouping or symbol, as in "1234.50"')
    if spec.min is not None and Decimal(text) < Decimal(str(spec.min)):
        raise ValueError(f"give at least {spec.min:g}")
    if spec.max is not None and Decimal(text) > Decimal(str(spec.max)):
        raise ValueError(f"give at most {spec.max:g}")
    return text


def _date(text: str) -> str:
    if not re.fullmatch(_DATE, text):
        raise ValueError("give a date as YYYY-MM-DD")
    return date.fromisoformat(text).isoformat()
