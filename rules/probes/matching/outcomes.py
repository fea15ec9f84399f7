"""Turns what a probe saw into an observation, so that seeing nothing is never mistaken for a pass."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from repojudge.rules.probe import Observation, Place, ProbeContext, clear, found, not_applicable, not_assessed
from repojudge.rules.probes.matching.code import Site
from repojudge.source.syntax import LANGUAGES

_PROOFS = 3
_GUARD = re.compile(r"verif|secure|debug|prod|dev", re.IGNORECASE)
_NOT_PROGRAMS = frozenset({None, "shell", "html", "css", "sql"})
_OPTED_IN = re.compile(
    r"insecure|unsafe|unverified|skip|disable|ignore|no_?verif|(?<![a-z])(?:dev|debug|local|test)", re.IGNORECASE
)
_DEVELOPMENT = re.compile(
    r"(?:^|[/._-])(?:dev|devel|development|local|debug|test|testing|ci|demo)(?:[/._-]|$)", re.IGNORECASE
)


def conclude(
    context: ProbeContext,
    places: Iterable[Place],
    subjects: Sequence[Site] | bool,
    *,
    fault: str,
    sound: str,
    absent: str,
) -> Observation:
    """`subjects` are what the check is about, or whether there are any. One place is kept for each line."""
    best: dict[tuple[str, int], Place] = {}
    for place in sorted(places, key=lambda place: (-place.rank, place.path, place.start_line)):
        best.setdefault((place.path, place.start_line), place)
    if best:
        return found(fault, best.values())
    if language := _unparsed_language(context):
        return not_assessed(f"Most of the source is {language}, which this check cannot read.")
    if not subjects:
        return not_applicable(absent)
    return clear(sound, () if subjects is True else [site.place() for site in subjects[:_PROOFS]])


def _unparsed_language(context: ProbeContext) -> str | None:
    sizes: Counter[str | None] = Counter()
    for file in context.snapshot.select("source"):
        if file.language not in _NOT_PROGRAMS:
            sizes[None if file.language in LANGUAGES else file.language] += file.size
    parsed = sizes.pop(None, 0)
    return sizes.most_common(1)[0][0] if sizes.total() > parsed else None


def is_for_production(path: str) -> bool:
    return not _DEVELOPMENT.search(path)


def is_wired_in(site: Site) -> bool:
    """Whether the site takes effect in production whatever the operator chooses."""
    if not is_for_production(site.file.path) or _OPTED_IN.search(site.label):
        return False
    if site.within is not None and {"branch", "catch"} & set(site.within):
        return False
    for block in site.nearby(site.file.blocks):
        if block.kind != "branch" or block.line > site.line or not block.condition:
            continue
        if site.within is None and site.line <= block.end_line:
            return False
        if site.function and _GUARD.search(" ".join(block.condition.names)):
            return False
    return True
