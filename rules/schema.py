"""JSON Schemas of the files that users write, for their editors."""

import json
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from repojudge.rules.examples import ExampleFile
from repojudge.rules.loader import PackFile
from repojudge.rules.model import Rule
from repojudge.rules.policy import PolicyFile

FileKind = Literal["rule", "pack", "examples", "policy"]

_MODELS: dict[FileKind, type[BaseModel]] = {
    "rule": Rule,
    "pack": PackFile,
    "examples": ExampleFile,
    "policy": PolicyFile,
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(kind: FileKind) -> str:
    schema = _MODELS[kind].model_json_schema(schema_generator=_Untitled)
    return json.dumps({"$schema": _Untitled.schema_dialect, **schema}, indent=2) + "\n"
