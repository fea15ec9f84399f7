"""`models`: the off switch."""

from typing import Annotated, Literal

import typer

from repojudge.cli import options as flag

app = typer.Typer()


@app.command()
def models(
    action: Annotated[Literal["status", "off", "on"], typer.Argument(case_sensitive=False)] = "status",
    config: flag.Config = None,
) -> None:
    """Switch model calls off or on for all who share the database. Runs in progress stop, and can be resumed."""
    from repojudge.settings import load_settings
    from repojudge.store import calls
    from repojudge.store.database import open_database

    settings = load_settings(config)
    with open_database(settings) as database, database.write() as connection:
        if action != "status":
            calls.switch_models(connection, enabled=action == "on")
        switch = calls.models_enabled(connection)
    if switch and not settings.models_enabled:
        typer.echo("Model calls are off here, because the setting `models_enabled` is false.")
    else:
        typer.echo(f"Model calls are {'on' if switch else 'off'}.")
