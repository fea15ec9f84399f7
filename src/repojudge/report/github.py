"""GitHub Actions workflow commands, which annotate the lines of a pull request when a step prints them.

GitHub shows only the first few of each level, so the worst come first.
"""

from collections.abc import Iterator, Sequence

from repojudge.report import wording
from repojudge.report.agenda import Item, agenda
from repojudge.report.plain import one_line, printable
from repojudge.results import EvaluationResult, Evidence
from repojudge.results.findings import unproven

LEVELS = {"critical": "error", "major": "warning", "minor": "notice"}
LINE_CHARS = 600

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: EvaluationResult) -> str:
    verdict = _command("notice" if result.verdict == "pass" else "error", wording.opening(result), title="repojudge")
    return "".join([verdict, *(line for item in agenda(result) for line in _annotations(result, item))])


def _annotations(result: EvaluationResult, item: Item) -> Iterator[str]:
    title = item.name if item.kind == "findings" else f"{item.name} (unconfirmed)"
    is_confirmed = item.kind == "findings" and item.check.kind == "lead"
    places = unproven(item.rule, item.places) if is_confirmed else item.places
    for place in places if item.places else (None,):
        path, first, last = wording.anchor(result, place)
        where = {"file": path, "line": str(first), "endLine": str(last)} if place else {}
        yield _command(LEVELS[item.check.severity], _message(item, place), title=title, **where)


def _message(item: Item, place: Evidence | None) -> list[str]:
    return [
        (place and place.note) or item.summary,
        *(wording.trace_lines(place) if place else ()),
        *wording.advice(item.check, place),
        wording.reference(item.rule.id),
    ]


def _command(level: str, lines: Sequence[str], **properties: str) -> str:
    listed = ",".join(f"{name}={printable(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    message = "\n".join(one_line(line, LINE_CHARS) for line in lines)
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}\n"
