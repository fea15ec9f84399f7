"""Lays out an evaluation's rules, top to bottom, for drawing.

Rules of one pass with the same predecessors and successors share a box. An arrow between two boxes then stands
for an edge between each pair of their rules, which keeps a dense graph both exact and readable.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import networkx as nx

from repojudge.results import RuleResult

NODE_WIDTH, NODE_HEIGHT = 190, 26
NODE_GAP, BOX_PADDING, BOX_TITLE, BOX_GAP, ROW_GAP = 5, 9, 30, 12, 48
COLUMNS = 5


@dataclass(frozen=True, slots=True)
class Node:
    rule: RuleResult
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Box:
    title: str
    x: int
    y: int
    width: int
    height: int
    nodes: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Drawing:
    width: int
    height: int
    boxes: tuple[Box, ...]
    arrows: tuple[str, ...]
    """SVG path data."""


def draw(rules: Sequence[RuleResult]) -> Drawing:
    groups, graph = _grouped(rules)
    rows = [sorted(row) for row in nx.topological_generations(graph)]
    columns = {index: min(len(groups[index]), max(1, COLUMNS // len(row))) for row in rows for index in row}
    widths = [sum(_width(columns[index]) + BOX_GAP for index in row) - BOX_GAP for row in rows]
    width = max(widths, default=0)
    boxes: dict[int, Box] = {}
    y = 0
    for row, row_width in zip(rows, widths, strict=True):
        x = (width - row_width) // 2
        lines = max(ceil(len(groups[index]) / columns[index]) for index in row)
        height = BOX_TITLE + lines * (NODE_HEIGHT + NODE_GAP) - NODE_GAP + BOX_PADDING
        for index in row:
            boxes[index] = _box(groups[index], x, y, columns[index], height)
            x += boxes[index].width + BOX_GAP
        y += height + ROW_GAP
    arrows = tuple(_arrow(boxes[start], boxes[end]) for start, end in graph.edges)
    return Drawing(width, max(0, y - ROW_GAP), tuple(boxes.values()), arrows)


def _grouped(rules: Sequence[RuleResult]) -> tuple[list[list[RuleResult]], "nx.DiGraph[int]"]:
    """The groups, and the graph of their indexes without the edges that others imply."""
    full: nx.DiGraph[str] = nx.DiGraph()
    full.add_nodes_from(rule.id for rule in rules)
    full.add_edges_from([(before, rule.id) for rule in rules for before in rule.predecessors if before in full])
    direct = nx.transitive_reduction(full)
    alike = defaultdict(list)
    for rule in rules:
        alike[rule.pass_id, frozenset(direct.pred[rule.id]), frozenset(direct.succ[rule.id])].append(rule)
    groups = list(alike.values())
    group_of = {rule.id: index for index, group in enumerate(groups) for rule in group}
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(groups)))
    graph.add_edges_from((group_of[start], group_of[end]) for start, end in direct.edges)
    return groups, graph


def _width(columns: int) -> int:
    return columns * (NODE_WIDTH + NODE_GAP) - NODE_GAP + 2 * BOX_PADDING


def _box(rules: Sequence[RuleResult], x: int, y: int, columns: int, height: int) -> Box:
    nodes = tuple(
        Node(
            rule,
            x + BOX_PADDING + index % columns * (NODE_WIDTH + NODE_GAP),
            y + BOX_TITLE + index // columns * (NODE_HEIGHT + NODE_GAP),
        )
        for index, rule in enumerate(rules)
    )
    return Box(rules[0].pass_id, x, y, _width(columns), height, nodes)


def _arrow(start: Box, end: Box) -> str:
    top, bottom = start.y + start.height, end.y - 2
    left, right = _port(start, end), _port(end, start)
    middle = (top + bottom) // 2
    return f"M{left} {top}C{left} {middle} {right} {middle - 6} {right} {bottom - 6}V{bottom}"


def _port(box: Box, other: Box) -> int:
    """Where an arrow meets `box`: leaning towards its other end, so that arrows fan out."""
    centre, reach = box.x + box.width // 2, max(0, box.width - NODE_WIDTH) // 2
    return centre + max(-reach, min(reach, (other.x + other.width // 2 - centre) // 2))
