"""Score and cost over time, as positions in percent, so that a chart fits any width without script."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from repojudge.store.overview import Summary


class Point(NamedTuple):
    x: str
    y: str
    value: float
    evaluation: Summary


class Chart(NamedTuple):
    top: float
    points: list[Point]

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return list(pairwise(self.points))


def score(history: Sequence[Summary]) -> Chart:
    return _chart([(entry, entry.score) for entry in history], 100)


def cost(history: Sequence[Summary]) -> Chart:
    return _chart([(entry, entry.cost) for entry in history], max((e.cost or 0 for e in history), default=0))


def _chart(values: Sequence[tuple[Summary, float | None]], top: float) -> Chart:
    """Evaluations are evenly spaced, so that a burst of them stays readable."""
    last = len(values) - 1
    points = [
        Point(f"{index / last if last else 1:.1%}", f"{1 - value / (top or 1):.1%}", value, entry)
        for index, (entry, value) in enumerate(values)
        if value is not None
    ]
    return Chart(top, points)
