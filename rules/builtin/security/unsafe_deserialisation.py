"""Loaders that can build arbitrary objects, and XML parsers that can read external entities."""

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.symbols.table import symbols
from repojudge.rules.builtin.security.flows import Reached, Sink, judged, reaches
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_NO_PARSERS = "No production code deserialises anything."


@probe
def loaders(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    places = [site.place("This XML parser may resolve external entities.") for site in code.find("entities")]
    switches = (
        site for site in _loaders(context.analysis) if not site.values or site.listed("loader_switches", site.name)
    )
    places += [site.place(f"`{site.name}` can build objects of any class.", 1) for site in switches]
    return conclude(
        code,
        [*_reached(context.analysis).leads, *places],
        code.find("loaders", "parsers"),
        fault="Some loaders are safe only with trusted input.",
        sound="The parsers in production code build plain data only.",
        absent=_NO_PARSERS,
    )


@probe
def request_data_loaded(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        _reached(context.analysis).findings,
        code.find("loaders", "parsers"),
        fault="Request data is given to a loader that can run code.",
        sound="No request's data was traced into a loader that builds objects.",
        absent=_NO_PARSERS,
    )


@once
def _reached(analysis: Analysis) -> Reached:
    filtered = production_code(analysis).paths("class_filters")
    sinks = []
    for site in _loaders(analysis):
        is_certain = site.file.path not in filtered and not _has_own_loader(analysis, site)
        sinks.append(Sink(site, Destination("loader"), "is loaded as objects", is_certain))
    with cached_flow(analysis, "loaders") as flow:
        found = list(reaches(flow, sinks))
    return judged(found)


def _loaders(analysis: Analysis) -> list[Site]:
    def is_safe(site: Site) -> bool:
        resolver = symbols(analysis)
        kinds = (kind for value in site.arguments.values[1:] for kind in resolver.classes(site.file, value))
        return any(
            site.listed("safe_loaders", base) for kind in kinds for base in resolver.hierarchy.foreign_bases(kind)
        )

    return [site for site in production_code(analysis).calls("loaders") if not is_safe(site)]


def _has_own_loader(analysis: Analysis, site: Site) -> bool:
    """Says whether the call is given a loader that is not known to be unsafe."""
    given = [*site.arguments.at(1), *site.arguments.at("Loader")] if site.name.startswith("yaml.") else []
    return any(not symbols(analysis).external_names(site.file, value) for value in given)
