"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Config = Annotated[Path | None, Option(metavar="FILE", help="The operator's settings file (YAML).")]
EvaluationId = Annotated[str, Argument(metavar="ID", help="An ID from `repojudge list`.")]
ListFormat = Annotated[Literal["text", "json"], Option("--format", case_sensitive=False, help="Output format.")]
Rules = Annotated[
    list[str] | None, Option(metavar="DIR", help="A pack in place of the built-in one (`builtin`). Repeatable.")
]
Only = Annotated[list[str] | None, Option(metavar="ID,ID", help="Run only these rules or passes.")]
Skip = Annotated[list[str] | None, Option(metavar="ID,ID", help="Leave out these rules or passes.")]
Model = Annotated[str | None, Option(metavar="M", help="A litellm model name. Without one, only code checks run.")]
ExtractionModel = Annotated[str | None, Option(metavar="M", help="A model that writes the verdict from the notes.")]
FallbackModel = Annotated[str | None, Option(metavar="M", help="A model for calls that the first cannot answer.")]
ApiBase = Annotated[str | None, Option(metavar="URL", help="The provider's address, for local or proxied models.")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="The most tokens to spend in all.")]
MaxCost = Annotated[float | None, Option(metavar="USD", help="The most money to spend in all.")]
Concurrency = Annotated[int | None, Option(metavar="N", help="The most rules that use a model at once (40).")]


def joined(values: list[str] | None) -> str | None:
    """A flag that may be repeated or hold commas, as the one comma-separated value that settings take."""
    return ",".join(values) if values else None
