"""The order of a pack's rules, from its passes and their `needs`."""

from typing import TYPE_CHECKING

from repojudge.rules.model import Pack

if TYPE_CHECKING:
    import networkx as nx


def predecessors(pack: Pack) -> dict[str, tuple[str, ...]]:
    """For each rule, those that it waits for and whose results it sees. Rules that are left out are not waited for."""
    members: dict[str, list[str]] = {entry.id: [] for entry in pack.passes}
    for rule in pack.rules:
        members[rule.pass_id].append(rule.id)
    earlier = {name: _earlier_rules(pack, name, members) for name in members}
    present = {rule.id for rule in pack.rules}
    return {
        rule.id: tuple(dict.fromkeys([*earlier[rule.pass_id], *(name for name in rule.needs if name in present)]))
        for rule in pack.rules
    }


def _earlier_rules(pack: Pack, pass_id: str, members: dict[str, list[str]]) -> list[str]:
    """A pass with no rules hands on its own `after`, so that skipping it keeps the order of the rest."""
    after = {entry.id: entry.after for entry in pack.passes}
    reached = list(after[pass_id])
    for name in reached:
        if not members[name]:
            reached += [earlier for earlier in after[name] if earlier not in reached]
    return [rule_id for name in reached for rule_id in members[name]]


def rule_graph(pack: Pack) -> "nx.DiGraph[str]":
    """Rule IDs, with an edge from each rule to those that wait for it."""
    import networkx as nx  # slow to import, and `rules list` has no use for it

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(rule.id for rule in pack.rules)
    graph.add_edges_from((first, then) for then, waits_for in predecessors(pack).items() for first in waits_for)
    return graph
