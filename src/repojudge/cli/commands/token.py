"""`repojudge token`: who may use the dashboard and the API."""

from typing import Annotated, Literal

import typer

from repojudge.cli import options
from repojudge.cli.tables import print_json, print_table
from repojudge.errors import UsageError

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Create, list and revoke tokens for the dashboard and the API.")
app.add_typer(group, name="token")

NAME_CHARS = 100
Tenant = Annotated[str | None, typer.Option(metavar="NAME", help="The tenant, if not REPOJUDGE_TENANT or `default`.")]


@group.command()
def create(
    name: Annotated[str, typer.Argument(help="Who holds it. Their decisions carry this name.")],
    role: Annotated[
        Literal["viewer", "reviewer", "admin"],
        typer.Option(case_sensitive=False, help="A reviewer also decides; an admin also runs, resumes and cancels."),
    ] = "viewer",
    tenant: Tenant = None,
    config: options.Config = None,
) -> None:
    """Print a new token. Only its hash is stored, so it is shown this once."""
    from repojudge.settings import load_settings
    from repojudge.store import tokens
    from repojudge.store.database import open_database

    name = name.strip()
    if not 0 < len(name) <= NAME_CHARS or not name.isprintable():
        raise UsageError(f"Give the token a name of 1 to {NAME_CHARS} printable characters.")
    settings = load_settings(config, tenant=tenant)
    with open_database(settings) as database, database.write() as connection:
        secret = tokens.create_token(connection, settings.tenant, name, role)
    typer.echo(f"The token of {name} ({role}, tenant {settings.tenant}). It is shown only now:", err=True)
    typer.echo(secret)


@group.command("list")
def list_tokens(tenant: Tenant = None, style: options.ListFormat = "text", config: options.Config = None) -> None:
    """List a tenant's tokens."""
    from repojudge.settings import load_settings
    from repojudge.store import tokens
    from repojudge.store.database import open_database

    settings = load_settings(config, tenant=tenant)
    with open_database(settings) as database, database.read() as connection:
        found = tokens.list_tokens(connection, settings.tenant)
    if style == "json":
        print_json([token.model_dump(mode="json") for token in found])
    elif found:
        print_table(
            ("ID", "Name", "Role", "Tenant", "Created", "State"),
            (
                (t.id, t.name, t.role, t.tenant, f"{t.created_at:%Y-%m-%d}", "revoked" if t.revoked_at else "active")
                for t in found
            ),
        )
    else:
        typer.echo(f"The tenant {settings.tenant} has no tokens. `repojudge token create NAME` makes one.", err=True)


@group.command()
def revoke(
    token: Annotated[str, typer.Argument(metavar="ID", help="The token's ID or name.")],
    tenant: Tenant = None,
    config: options.Config = None,
) -> None:
    """Revoke a token, and end its dashboard sessions."""
    from repojudge.settings import load_settings
    from repojudge.store import tokens
    from repojudge.store.database import open_database

    settings = load_settings(config, tenant=tenant)
    with open_database(settings) as database, database.write() as connection:
        revoked = tokens.revoke_token(connection, settings.tenant, token)
    typer.echo(f"Revoked the token {revoked.id} of {revoked.name}.")
