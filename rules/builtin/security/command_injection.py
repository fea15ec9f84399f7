"""Shells and interpreters that are given text which is not constant."""

from msgspec.structs import replace

from repojudge.analysis.commands import scripts
from repojudge.analysis.core import Analysis, once
from repojudge.analysis.flow.destinations import Destination
from repojudge.analysis.flow.reuse.cached import cached_flow
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.syntax.facts import Value
from repojudge.rules.builtin.security.flows import Reach, Reached, Sink, judged, reaches
from repojudge.rules.outcomes import conclude
from repojudge.rules.probe import Observation, ProbeContext, probe

_FOR_INCLUDES = 1_000
"""The questions for a module's name. Frameworks load names that come from everywhere, and seldom from a request."""
_NO_COMMANDS = "No production code starts a program or evaluates text."


@probe
def built_commands(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        _commands(context.analysis).leads,
        [*code.calls("shell"), *code.calls("programs")],
        fault="A shell is given text that is not constant.",
        sound="Programs are started with no shell, or with commands made of constants and quoted values.",
        absent="No production code starts a program.",
    )


@probe
def dynamic_code(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        _evaluated(context.analysis).leads,
        evaluations(code) or [site for site in code.find("includes") if not all(each.constant for each in site.values)],
        fault="Text that is not constant is evaluated.",
        sound="Only constant text is evaluated.",
        absent="No production code evaluates text.",
    )


@probe
def request_text(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [*_commands(context.analysis).findings, *_evaluated(context.analysis).findings],
        [*code.calls("shell"), *code.calls("programs"), *evaluations(code)],
        fault="Text from a request is run.",
        sound="No request's text was traced into a shell or an interpreter unchecked.",
        absent=_NO_COMMANDS,
    )


@once
def _commands(analysis: Analysis) -> Reached:
    code, shell = production_code(analysis), Destination("shell")
    commands = (Sink(site, shell, "is run by a shell") for site in shell_calls(code))
    programs = (replace(site, values=_words(site)[:1]) for site in code.calls("programs"))
    with cached_flow(analysis, "shell") as flow:
        chosen = [
            Reach(Sink(site, shell, "names the program", is_certain=False), origin)
            for site in programs
            for value in site.values
            for origin in flow.origins(site.file, value, shell, ["0"])
            if origin.sort == "request"
        ]
        found = list(map(_doubted_without_a_shell, reaches(flow, commands)))
    return judged([*found, *chosen])


def _doubted_without_a_shell(reach: Reach) -> Reach:
    """Where a variable says whether to use a shell, only a built command line shows that one is used."""
    is_optional = any(not flag.constant for flag in reach.sink.site.arguments.at("shell"))
    has_words = reach.origin.join and " " in reach.origin.join.template
    return reach._replace(sink=reach.sink._replace(is_certain=False)) if is_optional and not has_words else reach


@once
def _evaluated(analysis: Analysis) -> Reached:
    code = production_code(analysis)
    evaluated = (Sink(site, Destination("code"), "is evaluated as code") for site in evaluations(code))
    includes = (
        Sink(site, Destination("path"), "names the code that is loaded", False) for site in code.find("includes")
    )
    with cached_flow(analysis, "code") as flow:
        found = list(reaches(flow, evaluated))
    with cached_flow(analysis, "includes", _FOR_INCLUDES) as flow:
        found += (each for each in reaches(flow, includes) if each.origin.sort == "request")
    return judged(found)


def shell_calls(code: Code) -> list[Site]:
    """Calls that use a shell, and those that start one by name with a script: `sh -c SCRIPT`."""
    programs = code.calls("programs")
    direct = [site for site in code.calls("shell") if not _is_given_a_list(site)]
    return [*direct, *(script for site in programs for script in scripts(code.analysis, site))]


def _is_given_a_list(site: Site) -> bool:
    """Some calls use a shell for text, and start the program directly for a list."""
    return site.listed("shell_unless_list", site.name) and any(value.kind == "list" for value in site.values[:1])


def evaluations(code: Code) -> list[Site]:
    """Returns the calls that evaluate text, but not the calls of the functions that they make."""
    return [site for site in code.calls("code") if not (site.call and site.call.callee.endswith("()"))]


def _words(site: Site) -> tuple[Value, ...]:
    def items(value: Value) -> tuple[Value, ...]:
        return value.parts if value.kind == "list" or site.listed("lists", value.text) else (value,)

    return tuple(word for value in site.values for word in items(value))
