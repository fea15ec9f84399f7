"""`repojudge search`: what the agent's `search_code` finds."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from repojudge.cli import options
from repojudge.cli.tables import print_json
from repojudge.errors import UsageError
from repojudge.report.plain import one_line

if TYPE_CHECKING:
    from repojudge.analysis.search.vectors import Embed
    from repojudge.settings import Settings

app = typer.Typer()

_WIDTH = 160


@app.command()
def search(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A folder, or a git URL.")],
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Questions or names. Quote each one.")],
    ref: Annotated[str | None, typer.Option("--ref", metavar="REF", help="A branch, tag or commit.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="The most hits for each query.")] = 10,
    embedding_model: Annotated[
        str | None, typer.Option(metavar="M", help="Also search by meaning: `local`, or a litellm model name.")
    ] = None,
    style: options.ListFormat = "text",
    config: options.Config = None,
) -> None:
    """Find the places that best answer each query, as a model's search_code does."""
    from repojudge.analysis.search.index import best_lines, search_index
    from repojudge.analysis.syntax import index_syntax
    from repojudge.settings import load_settings
    from repojudge.source.fetch import locate, open_snapshot
    from repojudge.source.secrets import mask
    from repojudge.tracing import configure_logging

    if not all(map(str.strip, queries)):
        raise UsageError('A query is empty. Give a question or a name, such as "session cookie".')
    settings = load_settings(config, embedding_model=embedding_model)
    configure_logging(settings, mask)
    mirrors = settings.mirrors(settings.tenant)
    origin = locate(source, ref, mirrors)
    snapshot = open_snapshot(origin.location, origin.commit, mirrors)
    syntax = index_syntax(snapshot, cache=settings.cache_of(settings.tenant, origin.location))
    with _provider_embed(settings) as embed:
        index = search_index(snapshot, syntax, settings, settings.tenant, embed)
        answers = [(query, index.search(query, limit)) for query in queries]
    if style == "json":
        print_json([{"query": query, "hits": list(map(asdict, hits))} for query, hits in answers])
        return
    for query, hits in answers:
        typer.echo(one_line(query) + ("" if hits else ": nothing matches"))
        for hit in hits:
            typer.echo("  " + one_line(f"{hit.path}:{hit.start_line}-{hit.end_line} {hit.name}"))
            for number in best_lines(snapshot, hit, query, 1):
                typer.echo("    " + one_line(f"{number}: {snapshot.lines(hit.path)[number - 1]}", _WIDTH))


@contextmanager
def _provider_embed(settings: "Settings") -> Iterator["Embed | None"]:
    """Opens the gateway if a provider makes the embeddings, so that the off switch and the budgets hold."""
    from repojudge.analysis.search.vectors import LOCAL

    if settings.embedding_model in (None, LOCAL):
        yield None
        return

    from repojudge.agent.llm.gateway import Gateway
    from repojudge.store.calls import StoredCalls
    from repojudge.store.database import open_database

    with open_database(settings) as database:
        store, search_id = StoredCalls(database, settings.tenant), f"search-{secrets.token_hex(6)}"
        gateway = Gateway(settings, settings.run_options(), store, settings.tenant, search_id)
        yield partial(gateway.embed, str(settings.embedding_model))
