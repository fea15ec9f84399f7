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


def untimed(result):
    return result.model_dump(exclude={"duration_s"})


def test_it_answers_for_its_own_rules_as_this_process_does(work):
    here = PackRun(work[0], analyse(*work))
    with closing(SecondProcess(*work)) as second:
        assert second.result("output-escaping", pytest.fail).status == "fail"
        for rule_id in RULES_APART:
            assert untimed(second.result(rule_id, pytest.fail)) == untimed(here.result(rule_id))


def test_it_takes_the_rules_that_this_process_has_not_begun(work):
    here = PackRun(work[0], analyse(*work))
    with closing(SecondProcess(*work)) as second:
        second._talk.join()
        assert untimed(second.result("logging", pytest.fail)) == untimed(here.result("logging"))


def test_if_it_dies_its_rules_are_left_to_this_process(work):
    second = SecondProcess(*work)
    second.close()
    assert second.result("output-escaping", lambda: "run here") == "run here"
