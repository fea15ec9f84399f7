"""What a rule file and a pack file may say."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from repojudge.results import CheckKind, Gate, Severity


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)


class ProbeSpec(Spec):
    """A built-in probe by name, or file globs with an optional regex or ast-grep pattern."""

    builtin: str | None = None
    options: dict[str, JsonValue] = {}
    files: tuple[str, ...] = ()
    regex: str | None = None
    pattern: str | None = None
    language: str | None = None
    must: Literal["match", "not-match"] | None = None


class Check(Spec):
    id: str
    expect: str
    severity: Severity | None = None
    fix: str = ""
    guidance: str = ""
    """The brief to the model: what counts, what does not, and when to say that it cannot tell."""
    probe: ProbeSpec | None = None
    """Decides the check."""
    leads: ProbeSpec | None = None
    """Finds places for the model to confirm or dismiss."""
    start_from: ProbeSpec | None = None
    """For a judged check: finds what the model should read first, or says that the check does not apply."""

    @property
    def kind(self) -> CheckKind:
        return "code" if self.probe else "lead" if self.leads else "judged"


class FieldSpec(Spec):
    """A typed value to extract. `min` and `max` bound a number's value, a text's length or a list's size."""

    type: Literal["text", "enum", "list", "integer", "decimal", "date", "boolean", "object"]
    description: str = ""
    values: tuple[str, ...] = ()
    min: float | None = None
    max: float | None = None
    items: "FieldSpec | None" = None
    fields: "dict[str, FieldSpec]" = {}
    required: bool = False
    """Otherwise a value that the source does not give is null."""
    by: Literal["model", "code"] = "model"


class Rule(Spec):
    id: str
    title: str
    checks: tuple[Check, ...]
    version: str = "1"
    pass_id: str = Field(default="main", alias="pass")
    needs: tuple[str, ...] = ()
    severity: Severity = "major"
    why: str = ""
    applies_when: ProbeSpec | None = None
    min_reasoning: int = 20
    fields: dict[str, FieldSpec] = {}
    requires_human_approval: bool = False
    second_opinion: bool = False

    def severity_of(self, check: Check) -> Severity:
        return check.severity or self.severity

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:32]


class LoopThresholds(Spec):
    repeats: int = 3
    window: int = 12
    same_tool_in_window: int = 11
    alternations: int = 3


class Pass(Spec):
    """A group of rules, and the configuration of their agents."""

    id: str
    after: tuple[str, ...] = ()
    model: str | None = None
    extraction_model: str | None = None
    max_turns: int = 8
    max_tool_calls: int = 24
    max_output_tokens: int | None = None
    loop: LoopThresholds = LoopThresholds()


class Pack(Spec):
    """Rules ready to run. It is stored with an evaluation as JSON, so that any worker can run it."""

    name: str
    version: str = "1"
    passes: tuple[Pass, ...]
    rules: tuple[Rule, ...]
    gate: Gate = Gate()

    def rule(self, rule_id: str) -> Rule:
        return next(rule for rule in self.rules if rule.id == rule_id)

    def pass_of(self, rule: Rule) -> Pass:
        return next(entry for entry in self.passes if entry.id == rule.pass_id)
