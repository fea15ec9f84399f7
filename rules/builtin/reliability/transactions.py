"""Functions that make several writes, and handlers of messages that can arrive twice."""

import re
from dataclasses import replace

from repojudge.analysis.matching.code import production_code
from repojudge.analysis.matching.sites import Site, between
from repojudge.analysis.places import by_file
from repojudge.analysis.routes.table import routes
from repojudge.rules.builtin.reliability.writes import service_writes, split_steps
from repojudge.rules.outcomes import conclude, report
from repojudge.rules.probe import Observation, ProbeContext, probe

_SIGNED = re.compile(r"sign(?:ed|ature)|hook|hmac|secret|token", re.IGNORECASE)
"""Any other guard shows a page on which users manage their own webhooks."""
_WEBHOOK = re.compile(r"web_?hook|/hooks?/|/ipn\b", re.IGNORECASE)


@probe
def split_writes(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    writes = service_writes(code)
    return conclude(
        code,
        split_steps(code, writes),
        writes,
        fault="Some functions change state in more than one step.",
        sound="Each function makes one write at a time, or makes its writes in a transaction.",
        absent="No production code writes to a database.",
    )


def _is_mail(site: Site) -> bool:
    """A queued mail or notification that arrives twice changes nothing."""
    classes = between(site.file.classes, site.line, site.line)
    return any(site.listed("queued_mail", base) for item in classes for base in item.bases)


@probe
def consumers(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    places = by_file(
        site.place("A message or job can be delivered twice.") for site in code.find("consumers") if not _is_mail(site)
    )
    places += [
        replace(route.place, note="Senders of webhooks retry.", rank=1)
        for route in routes(context.analysis).all
        if (route.accepts_changes or "ANY" in route.methods)
        and _WEBHOOK.search(f"{route.path} {route.handler.function.name if route.handler else ''}")
        and all(guard.inside or _SIGNED.search(guard.name) for guard in route.guards)
    ]
    return report(
        code,
        places,
        fault="These handle messages that can arrive twice.",
        absent="No production code handles queue messages, jobs or webhooks.",
    )
