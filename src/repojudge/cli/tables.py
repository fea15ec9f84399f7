"""Prints rows as aligned columns, or records as JSON."""

from collections.abc import Iterable, Sequence

import typer

from repojudge.report.formats import json_text
from repojudge.report.plain import one_line


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [[heading.upper() for heading in headings], *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def print_json(value: object) -> None:
    typer.echo(json_text(value), nl=False)
