"""The settings that belong to one evaluation. They are stored with it, so none may hold a secret."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_settings import NoDecode

from repojudge.settings.service import plain_url


@dataclass(frozen=True, slots=True)
class Flag:
    """Makes a setting a command-line flag of the same name, for the commands that ask for it."""

    help: str
    metavar: str | None = None


SHAPES_ANSWERS = "shapes answers"
"""Marks a setting that can change what a model answers. Work is shared only where all of these are equal."""


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(",") if part.strip())
    return value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


ModelName = Annotated[str | None, SHAPES_ANSWERS]
Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]
Effort = Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(_lower)]
Tokens = Annotated[int, Field(gt=0, le=10**15)]
Dollars = Annotated[float, Field(gt=0, le=10**9, allow_inf_nan=False)]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class RunOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rules: Annotated[Names, Flag("A pack in place of the built-in one (`builtin`). Repeatable.", "DIR|URL@REF")] = (
        "builtin",
    )
    sarif: Annotated[Names, Flag("Another tool's findings, for rules to use. Repeatable.", "FILE")] = ()
    only: Annotated[Names, Flag("Run only these rules or passes.", "ID,ID")] = ()
    skip: Annotated[Names, Flag("Leave out these rules or passes.", "ID,ID")] = ()
    model: Annotated[ModelName, Flag("The model that judges, by its litellm name.", "M")] = None
    extraction_model: Annotated[ModelName, Flag("A second model, which writes the verdict from the notes.", "M")] = None
    fallback_model: Annotated[ModelName, Flag("A model for calls that the first cannot answer.", "M")] = None
    second_opinion: Annotated[
        Names, SHAPES_ANSWERS, Flag("Have a fresh agent confirm these failures.", "ID,SEVERITY")
    ] = ()
    second_opinion_model: Annotated[ModelName, Flag("The model for second opinions.", "M")] = None
    reasoning_effort: Annotated[
        Effort | None,
        SHAPES_ANSWERS,
        Flag("none, minimal, low, medium, high, xhigh or max, for a model that reasons.", "LEVEL"),
    ] = None
    prompt_version: Annotated[str | None, SHAPES_ANSWERS, Flag("A version, or a folder of templates.", "N|DIR")] = None
    """Unset means the newest."""
    api_base: Annotated[
        Annotated[str, AfterValidator(plain_url)] | None,
        SHAPES_ANSWERS,
        Flag("The provider's address, for local or proxied models.", "URL"),
    ] = None
    prices: dict[str, Price] = {}
    max_tokens: Annotated[Tokens | None, Flag("The most tokens to spend in all.", "N")] = None
    max_cost: Annotated[Dollars | None, Flag("The most money to spend in all.", "USD")] = None
    concurrency: Annotated[int, Field(ge=1, le=1000), Flag("The most rules that use a model at once (40).", "N")] = 40
    model_timeout_s: float = Field(default=180, gt=0)
    rule_timeout_s: float = Field(default=1800, gt=0)
    max_input_tokens: Annotated[Tokens, SHAPES_ANSWERS] = 120_000
    max_output_tokens: Annotated[Tokens, SHAPES_ANSWERS] = 4_096
    baseline: Annotated[str | None, Flag("Gate on new findings only.", "ID|FILE|GIT-REF")] = None
    policy_ref: Annotated[str | None, Flag("Take .repojudge.yaml from this ref.", "GIT-REF")] = None
    ignore_repo_policy: Annotated[bool, Flag("Ignore .repojudge.yaml, .repojudge/rules and waivers in comments.")] = (
        False
    )
    judge_repo_rules: bool = False
    """Lets the service spend on a repository's own rules. The command line always may."""
    no_reuse: Annotated[bool, Flag("Do again what an earlier run did, and ask the model again.")] = False

    def shaping_answers(self) -> str:
        """Returns the settings that can change a model's answers, as JSON."""
        fields = RunOptions.model_fields
        return self.model_dump_json(include={name for name in fields if SHAPES_ANSWERS in fields[name].metadata})
