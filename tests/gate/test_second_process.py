"""The second process of a large evaluation gives the results that the first would, or leaves the rules to it."""

from contextlib import closing

import pytest

from repojudge.cache import Cache
from repojudge.evaluation.apart import RULES_APART, SecondProcess
from repojudge.evaluation.plan import analyse, make_plan
from repojudge.evaluation.run import PackRun
from repojudge.settings import RunOptions
from repojudge.source.fetch import History
from tests.gate.shop import view


@pytest.fixture
def work(make_repo, shop, tmp_path):
    make_repo({"shop/find.py": view('return "<p>" + request.args["name"]', "find")}, root=shop)
    cache = Cache(tmp_path / "cache")
    return *make_plan(History(str(shop), tmp_path / "mirrors", cache), None, RunOptions()), cache


def test_it_answers_for_its_own_rules_as_this_process_does(work):
    here = PackRun(work[0], analyse(*work))
    with closing(SecondProcess(*work)) as second:
        assert second.result("readme") is None
        assert second.result("output-escaping").status == "fail"
        for rule_id in RULES_APART:
            theirs, ours = (each.result(rule_id).model_dump(exclude={"duration_s"}) for each in (second, here))
            assert theirs == ours


def test_if_it_dies_its_rules_are_left_to_this_process(work):
    second = SecondProcess(*work)
    second.close()
    assert second.result("output-escaping") is None
