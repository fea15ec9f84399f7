"""Judges the tests that libraries offer: of membership, of a pattern, of a type or of a schema."""

import re
from collections.abc import Generator

from repojudge.analysis.flow.cases import MAYBE, OPEN, SAFE, Case, Judged, Levels, about, mentions, path_within
from repojudge.analysis.flow.model import Origins
from repojudge.analysis.flow.patterns import admits_only_words, finds_all_but_words, literals_of
from repojudge.analysis.flow.schemas import SCHEMA
from repojudge.analysis.solver import Question
from repojudge.analysis.syntax.graph import FAILURES, Node

_WORD = re.compile(r"[\w-]+")


def library_test(case: Case, call: Node, names: list[str], holds: bool) -> Judged:
    """Judges a call that involves no further condition."""
    query, operands = case.query, call.inputs[call.kind == "call" :]
    if operands[1:] and (of_items := (yield from _test_of_items(case, call, names, holds))) is not None:
        return of_items
    if call.kind == "method" and operands[1:] and query.listed("schema_parsers", *names):
        return (yield from _schema_test(case, call, holds != (case.result in FAILURES)))
    if query.listed("non_number_tests", *names) and query.listed("strict_numbers", query.unit.first(operands[-1]).name):
        operands = query.unit.first(operands[-1]).inputs[1:]
    holds = holds != query.listed("non_number_tests", *names)
    is_strict = query.listed("non_number_tests", *names) or any(
        query.listed("strict_filters", query.unit.first(each).name) for each in operands[1:]
    )
    if is_strict or query.listed("word_tests", *names) or query.listed(f"{query.to.kind}_tests", *names):
        return (yield from about(case, operands, SAFE if holds else OPEN))
    if query.listed("signature_tests", *names):
        return case.each(MAYBE if any(mentions(case, each) for each in operands) else OPEN)
    if query.listed("pattern_tests", *names):
        return (yield from _pattern_test(case, call, holds))
    if query.listed("prefix_tests", *names) and holds and query.to.kind == "path":
        is_resolved = any(query.listed("path_resolvers", query.unit.first(each).name) for each in operands)
        return (yield from about(case, operands, SAFE if is_resolved else MAYBE, through_doubt=True))
    leaves_rest_free = query.listed("affix_tests", *names) and query.to.kind in ("sql", "shell", "code", "loader")
    is_check = query.listed("checks", *names) and not query.listed("schema_tests", *names) and not leaves_rest_free
    return (yield from about(case, operands, MAYBE if is_check else OPEN))


def _test_of_items(
    case: Case, call: Node, names: list[str], holds: bool
) -> Generator[Question, Origins, Levels | None]:
    """Judges a test of membership or of a type, by two operands. Returns None for any other call."""
    query, operands = case.query, call.inputs[call.kind == "call" :]
    if query.listed("item_first_tests", *names):
        return (yield from contains(case, call.inputs[2], call.inputs[1], holds))
    if query.listed("membership_tests", *names):
        return (yield from contains(case, operands[-2], operands[-1], holds))
    if holds and query.listed("lookups", *names) and not operands[2:] and not (yield query.about(operands[0], ())):
        return (yield from membership(case, operands[1], operands[0]))
    if holds and query.listed("superset_tests", *names):
        return (yield from membership(case, operands[-1], operands[-2]))
    if query.listed("subset_tests" if holds else "differences", *names):
        return (yield from membership(case, operands[-2], operands[-1]))
    if holds and query.listed("choice_tests", *names):
        return (yield from membership(case, call.inputs[1], operands[-1]))
    is_number = query.listed("type_tests", *names) and query.listed("number_types", query.unit.first(operands[1]).name)
    if holds and is_number:
        return (yield from about(case, operands[:1], SAFE))
    return None


def contains(case: Case, holder: int, item: int, holds: bool) -> Judged:
    if holds:
        return (yield from membership(case, item, holder))
    wanted = case.query.unit.first(item)
    is_key = wanted.kind == "literal" and _WORD.fullmatch(wanted.name)
    return (yield from about(case, [holder], OPEN if is_key else MAYBE))


def membership(case: Case, item: int, holder: int) -> Judged:
    """A value is safe if it is one of a collection that the sender does not choose."""
    levels = yield from about(case, [item], SAFE)
    is_table = not any(levels) or case.query.unit.first(holder).kind in ("list", "map", "literal")
    if not is_table and any(each.sort == "request" and not each.doubt for each in (yield case.query.about(holder, ()))):
        return [min(level, MAYBE) for level in levels]
    return levels


def _schema_test(case: Case, call: Node, passed: bool) -> Judged:
    """What has passed a schema is as narrow as the schema makes it, even if the parsed copy is not used."""
    schema = case.query.moved(call.inputs[0], path_within(case, call.inputs[1])).towards(SCHEMA)
    allowed = (yield case.query.world.follow, schema) if passed else ()
    if not allowed or any(each.sort == "open" and not each.doubt for each in allowed):
        return case.each(OPEN)
    return (yield from about(case, call.inputs[1:2], SAFE if all(each.sort == "closed" for each in allowed) else MAYBE))


def _pattern_test(case: Case, call: Node, holds: bool) -> Judged:
    unit, operands = case.query.unit, call.inputs[call.kind == "call" :]
    if (matcher := unit.first(operands[0])).name.endswith(".matcher"):
        operands = matcher.inputs
    patterns = [text for operand in operands for text in literals_of(case.query, operand)]
    is_strict = holds and bool(patterns) and admits_only_words(case.query, call.name, patterns[0])
    is_anchored = case.query.listed("whole_matches", call.name) or case.query.listed("start_matches", call.name)
    is_clean = not holds and not is_anchored and bool(patterns) and finds_all_but_words(case.query, patterns[0])
    return (yield from about(case, operands, SAFE if is_strict or is_clean else MAYBE))
