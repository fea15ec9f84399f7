"""Calls to language models: what becomes of their output, and what limits them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from repojudge.analysis.core import Analysis
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.places import by_file
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.rules.builtin.security.command_injection import evaluations, shell_calls
from repojudge.rules.builtin.security.flows import Reach, Sink, judged, reaches, traced
from repojudge.rules.outcomes import conclude, report
from repojudge.rules.probe import Observation, ProbeContext, probe

_NO_MODELS = "No production code calls a language model."
_RISKY = {"sql": "sql", "raw_html": "html", "paths": "path", "urls": "url"}
_LIMITS = {
    "timeout": re.compile(r"timeout|deadline|signal", re.IGNORECASE),
    "token cap": re.compile(r"max_?(?:\w+_?)?tokens|num_predict", re.IGNORECASE),
}


@probe
def output_uses(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    places = by_file(site.place("See what is done with the reply.") for site in code.find("model_calls"))
    places += judged(_replies(context.analysis, chain(_runners(code), _other_uses(code)))).leads
    return report(code, places, fault="These use a language model's output.", absent=_NO_MODELS)


@probe
def executed_output(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    runs = _replies(context.analysis, _runners(code))
    return conclude(
        code,
        [traced(run) for run in runs if not run.origin.doubt and "branch" not in run.sink.site.within],
        code.find("model_calls"),
        fault="A model's reply is run as code or as a command.",
        sound="No model's reply was traced straight into eval or a shell.",
        absent=_NO_MODELS,
    )


def _replies(analysis: Analysis, sinks: Iterable[Sink]) -> list[Reach]:
    """Returns each way in which a model's reply reaches one of the sinks."""
    calls = {(site.file.path, site.call.node) for site in production_code(analysis).find("model_calls") if site.call}
    flow = Flow(analysis, lambda unit, node: (unit.file.path, node) in calls)
    return [reach for reach in reaches(flow, sinks if calls else ()) if reach.origin.sort == "marked"]


def _runners(code: Code) -> Iterator[Sink]:
    yield from (Sink(site, Destination("shell"), "is run by a shell") for site in shell_calls(code))
    yield from (Sink(site, Destination("code"), "is evaluated as code") for site in evaluations(code))


def _other_uses(code: Code) -> Iterator[Sink]:
    for table, kind in _RISKY.items():
        yield from (Sink(site, Destination(kind), f"reaches `{site.name}`") for site in code.find(table))


@probe
def provider_calls(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    calls = code.find("model_calls")
    files = {site.file.path: site.file for site in calls}
    missing = {path: _missing_limits(file) for path, file in files.items()}
    places = [
        site.place(f"This file sets no {' and no '.join(absent)}." if absent else "", len(absent))
        for site in calls
        for absent in [missing[site.file.path]]
    ]
    return report(code, by_file(places), fault="These call a model provider.", absent=_NO_MODELS)


def _missing_limits(file: FileFacts) -> list[str]:
    words = " ".join(
        {*(entry.key for entry in file.entries), *(word for call in file.calls for word in (call.name, *call.keys))}
    )
    return [name for name, pattern in _LIMITS.items() if not pattern.search(words)]


@probe
def browser_keys(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [site.place("The build puts this key in the page.") for site in code.find("browser_keys")],
        code.find("model_clients"),
        fault="A provider's key is shipped to browsers.",
        sound="No provider client is allowed in a browser with a key from the build.",
        absent="No JavaScript or TypeScript makes a provider's client.",
    )
