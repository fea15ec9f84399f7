"""The settings that belong to one evaluation. They are stored with it, so none may hold a secret."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator
from pydantic_settings import NoDecode


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(",") if part.strip())
    return value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]
Tokens = Annotated[int, Field(gt=0, le=10**15)]
Dollars = Annotated[float, Field(gt=0, le=10**9, allow_inf_nan=False)]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)


class RunOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rules: Names = ("builtin",)
    only: Names = ()
    skip: Names = ()
    model: str | None = None
    extraction_model: str | None = None
    fallback_model: str | None = None
    second_opinion: Names = ()
    """Rule IDs and severities whose model-decided failures a fresh agent must confirm."""
    second_opinion_model: str | None = None
    prompt_version: str | None = None
    """Unset means the newest."""
    api_base: str | None = None
    prices: dict[str, Price] = {}
    max_tokens: Tokens | None = None
    max_cost: Dollars | None = None
    concurrency: int = Field(default=40, ge=1, le=1000)
    model_timeout_s: float = Field(default=180, gt=0)
    rule_timeout_s: float = Field(default=1800, gt=0)
    max_input_tokens: Tokens = 120_000
    max_output_tokens: Tokens = 4_096
    baseline: str | None = None
    no_reuse: bool = False
    ignore_repo_policy: bool = False
    policy_ref: str | None = None
    """A git ref whose `.repojudge.yaml` applies in place of the evaluated one: a change cannot loosen its gate."""

    @field_validator("api_base")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("give a URL such as http://localhost:11434/v1")
            if parts.username or parts.password or parts.query:
                raise ValueError("leave credentials and queries out of the URL; set the provider's key variable")
        return url
