"""One self-contained HTML file, and the templates that it shares with the dashboard."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import datetime
from importlib.resources import files
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from repojudge.report import dag, wording
from repojudge.report.plain import one_line, printable
from repojudge.results import EvaluationResult, Evidence, RuleResult, verdict

STYLE = (files("repojudge.report") / "templates" / "style.css").read_text(encoding="utf-8")


def render(result: EvaluationResult) -> str:
    digest = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
    template = environment().get_template("report.html")
    return template.render(result=result, style=Markup(STYLE), style_digest=digest)


def environment(*loaders: BaseLoader) -> Environment:
    """Every value that a template prints is escaped, and its control characters are spelt out."""
    templates = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("repojudge.report")]),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    shared: Mapping[str, Any] = {"wording": wording, "verdict": verdict, "dag": dag}
    templates.globals.update(shared, numbered_lines=_numbered_lines, rule_state=_rule_state)
    templates.filters.update(one_line=one_line, moment=_moment, seconds=_seconds, grouped="{:,}".format)
    return templates


def _numbered_lines(evidence: Evidence) -> list[tuple[int, str]]:
    start, text = evidence.start_line, evidence.quote
    if evidence.context:
        start, text = evidence.context.start_line, evidence.context.text
    return list(enumerate(text.removesuffix("\n").split("\n"), start)) if text else []


def _rule_state(rule: RuleResult) -> str:
    waiting = rule.status == "not_assessed" and any(check.awaiting_review for check in rule.checks)
    return "awaiting_review" if waiting else rule.status


def _moment(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


def _seconds(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
