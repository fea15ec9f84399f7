"""Small applications, each in its framework's usual style, get the right routes and the right leads."""

from pathlib import Path

import pytest
import yaml

from repojudge.analysis.core import Analysis
from repojudge.analysis.routes.table import routes
from repojudge.analysis.syntax import index_syntax
from repojudge.rules.builtin.security.access_control import changing_routes, reading_routes
from repojudge.rules.probe import ProbeContext
from repojudge.source.snapshot import snapshot_of

APPLICATIONS = {
    name: application
    for path in sorted(Path(__file__).with_name("applications").glob("*.yaml"))
    for name, application in yaml.safe_load(path.read_text(encoding="utf-8")).items()
}


def analysed(files):
    snapshot = snapshot_of(files)
    return Analysis(snapshot, index_syntax(snapshot))


def described(route):
    """`GET /path "name" handler(parameter:source) [guards]`. An input that cannot be any text ends in `!`."""
    inputs = ", ".join(f"{each.parameter}:{each.source}{'' if each.text else '!'}" for each in route.inputs)
    handler = f"{route.handler.function.name}({inputs})" if route.handler else "-"
    guards = "; ".join([*(guard.name for guard in route.guards), *(["public"] if route.public else [])])
    return " ".join(filter(None, [route.label, route.name and f'"{route.name}"', handler, guards and f"[{guards}]"]))


@pytest.mark.parametrize("name", APPLICATIONS)
def test_routes(name):
    application = APPLICATIONS[name]
    assert [described(route) for route in routes(analysed(application["files"])).all] == application["routes"]


def marked(files, word):
    """The lines that end in a comment of this one word."""
    lines = ((path, *line) for path, text in files.items() for line in enumerate(text.split("\n"), 1))
    return {f"{path}:{number}" for path, number, line in lines if line.endswith((f"# {word}", f"// {word}"))}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_access_control_has_a_lead_at_each_marked_line_and_no_other(name):
    files = APPLICATIONS[name]["files"]
    context = ProbeContext(analysed(files))
    for word, probe in (("changes", changing_routes), ("reads", reading_routes)):
        seen = probe(context)
        places = [place for lead in seen.places for place in (lead, *lead.also)] if seen.outcome == "found" else []
        leads = {f"{place.path}:{place.start_line}": place.note for place in places if "gets there" not in place.note}
        assert leads.keys() == marked(files, word), (word, leads)
