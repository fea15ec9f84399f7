"""`doctor`: checks the settings and each service that they name."""

import typer

from repojudge.cli import options as flag
from repojudge.cli.tables import print_json, print_table

app = typer.Typer()


@app.command()
def doctor(
    model: flag.Model = None,
    extraction_model: flag.ExtractionModel = None,
    api_base: flag.ApiBase = None,
    format_: flag.ListFormat = "text",
    config: flag.Config = None,
) -> None:
    """Check git, the rules and each configured service. Each model is sent one tiny request. Exit 3 on a fault."""
    from repojudge.cli.diagnosis import diagnose
    from repojudge.settings import load_settings

    found = diagnose(load_settings(config, model=model, extraction_model=extraction_model, api_base=api_base))
    if format_ == "json":
        print_json([entry.model_dump() for entry in found])
    else:
        print_table(["part", "state", "detail"], [(entry.part, entry.state, entry.detail) for entry in found])
    raise typer.Exit(3 if any(entry.state == "failed" for entry in found) else 0)
