import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from repojudge.report import codequality, github, html, junit, markdown, sarif
from repojudge.report import text as text_format
from repojudge.report.agenda import agenda, first_and_rest
from repojudge.report.dag import draw
from repojudge.results import Lead, Waived
from tests.support.stored import check, cited, result_of, rule


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text, self.outside_code, self._code = [], "", "", 0
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._code += tag == "code"

    def handle_endtag(self, tag):
        self._code -= tag == "code"

    def handle_data(self, data):
        self.text += data
        self.outside_code += "" if self._code else data


def comment(result):
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(markdown.render(result)))


def junit_text(result):
    root = ElementTree.fromstring(junit.render(result))
    return " ".join([*root.itertext(), *(value for element in root.iter() for value in element.attrib.values())])


TEXT_OF = {
    "sarif": sarif.render,
    "junit": junit_text,
    "markdown": lambda result: comment(result).text,
    "html": lambda result: Page(html.render(result)).text,
}


@pytest.mark.parametrize("name", TEXT_OF)
def test_each_format_tells_the_whole_story(name, varied):
    text = TEXT_OF[name](varied).lower()
    for expected in (
        *("decided by code", "decided by model", "rejected by reviewer-a", "not assessed", "unconfirmed lead"),
        *("app/lead.py", "replaced next quarter", "the rule licence is off", "saved 4,321 tokens"),
        "1 new, 0 fixed, 2 unchanged",
    ):
        assert expected in text


@pytest.mark.parametrize("name", TEXT_OF)
def test_hostile_text_is_shown_as_text(name, hostile):
    text = TEXT_OF[name](hostile)
    for piece in ("</script><img", "```", "`tick`", "@name", "[red]", "x1b[31m", "**bold**"):
        assert piece in text
    assert "\x1b" not in text
    assert "\0" not in text


EVERY_TEXT = TEXT_OF | {"text": text_format.render, "github": github.render}


@pytest.mark.parametrize("name", EVERY_TEXT)
def test_each_format_shows_a_findings_trace_and_own_fix_and_points_to_the_rule(name, varied):
    text = EVERY_TEXT[name](varied)
    for expected in ("app/routes.py", "new = request.args['q']", "Pass it as a parameter.", "repojudge rules show sql"):
        assert expected in text
    assert "app/twin.py" in text or name == "github"
    if name != "sarif":  # whose stock advice describes the rule, ahead of all results
        assert "Stock advice." not in text.partition("Pass it as a parameter.")[0]


@pytest.mark.parametrize("name", EVERY_TEXT)
def test_a_pass_with_open_checks_never_gets_a_bare_score(name):
    security = rule(check("a", "pass"), check("b", "not_assessed", by=None, severity="major"), pass_id="security")
    text = " ".join(EVERY_TEXT[name](result_of(security, rule(check("a", "pass"), name="readme"))).split())
    assert not re.search(r"security\W+(score )?100", text)
    assert re.search(r"[12] passed, 0 failed, 1 open|security 1 - 1", text)


def test_the_agenda_has_proven_faults_and_pressing_leads_worst_first():
    reached, idle = Lead(**dict(cited(from_request=True))), Lead(**dict(cited(line=20)))
    traced = cited(trace=(cited(),))
    result = result_of(
        rule(check("a", "fail", cited(), severity="minor"), check("b", "fail", severity="major")),
        rule(check("c", "not_assessed", leads=(idle, reached)), check("d", "not_assessed", leads=(idle,)), name="x"),
        rule(check("e", "fail", cited()), check("f", "fail", traced), check("g", "fail", new=False), name="y"),
    )
    assert [(item.check.id, len(item.places)) for item in agenda(result)] == [
        ("f", 1), ("e", 1), ("c", 1), ("b", 0), ("a", 1),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("finding", "listed"),
    [({}, False), ({"new": False}, True), ({"trace": (cited("b.py"), cited())}, True)],
)
def test_a_lead_that_repeats_a_proven_fault_is_not_listed_again(finding, listed):
    trace = (cited("a.py"), cited())
    lead = Lead(**dict(cited("builder.py", trace=trace, from_request=True)))
    proven = check("proven", "fail", cited(**{"trace": trace} | finding))
    result = result_of(rule(proven, check("built", "not_assessed", by=None, leads=(lead,))))
    assert result.verdict == "fail"
    assert any(item.kind == "leads" for item in agenda(result)) == listed
    assert any("builder.py:7" in reason for reason in result.reasons) == listed


@pytest.mark.parametrize("renderer", [sarif, github, codequality])
def test_a_line_gets_one_alert_for_a_fault_that_code_proved_and_a_model_confirmed(renderer):
    trace = (cited("routes.py"), cited("store.py"))
    echo, other = cited("store.py", note="An echo.", trace=trace), cited("other.py", note="Another fault.")
    proven = check("proven", "fail", cited("store.py", note="A proof.", trace=trace), by="code")
    text = renderer.render(result_of(rule(check("built", "fail", echo, other, kind="lead"), proven)))
    assert [note in text for note in ("A proof.", "Another fault.", "An echo.")] == [True, True, False]


def test_a_models_confirmation_of_a_proven_fault_is_not_among_the_first_things_to_do():
    trace = (cited("a.py"), cited())
    confirmed = check("built", "fail", cited(trace=(cited("caller.py"), *trace)), kind="lead")
    other = check("other", "fail", cited("b.py"), kind="lead", severity="minor")
    result = result_of(rule(confirmed, other, check("proven", "fail", cited(trace=trace), by="code")))
    first, rest = first_and_rest(agenda(result))
    assert [item.check.id for item in first] == ["proven", "other"]
    assert [item.check.id for item in rest] == ["built"]


def test_a_critical_lead_still_holds_up_the_verdict_when_its_finding_is_under_the_gate():
    lead = Lead(**dict(cited(from_request=True)))
    passed = [check(f"fine-{number}", "pass") for number in range(5)]
    proven = check("proven", "fail", cited(), severity="minor")
    assert result_of(rule(*passed, proven, check("built", "not_assessed", leads=(lead,)))).verdict == "incomplete"


def test_a_critical_check_in_error_is_not_said_to_wait_for_a_reviewer():
    lead = Lead(**dict(cited(from_request=True)))
    result = result_of(rule(check("built", "error", by=None, leads=(lead,), error_kind="budget", reasoning="Spent.")))
    assert (result.verdict, result.reasons) == ("incomplete", ("1 check ended in error (budget): Spent.",))


@pytest.mark.parametrize("name", EVERY_TEXT)
def test_a_new_lead_is_shown_as_new(name):
    leads = Lead(**dict(cited("old.py", new=False))), Lead(**dict(cited("added.py", new=True)))
    text = EVERY_TEXT[name](result_of(rule(check("a", "pass"), check("b", "not_assessed", by=None, leads=leads))))
    assert re.search(r"1 new|added\.py:7 \(new\)", text)
    assert "old.py" not in text.partition("added.py")[0]


def test_annotations_are_for_new_findings_only(varied):
    verdict, finding, lead = github.render(varied).splitlines()
    assert "title=commands/no-eval (unconfirmed)" in lead
    assert verdict.startswith("::error title=repojudge::Verdict: ")
    assert finding.startswith("::error title=sql/built,file=café/a b.py,line=9,endLine=9::The query holds")


def test_no_text_can_end_an_annotation_or_start_another():
    place = cited("a,b::c%0A\n::warning::.py", note="50%\r\n::stop-commands::x")
    _, line = github.render(result_of(rule(check("a", "fail", place)))).splitlines()
    path = "a%2Cb%3A%3Ac%250A%0A%3A%3Awarning%3A%3A.py"
    assert line.startswith(f"::error title=sql/a,file={path},line=7,endLine=7::50%25 ::stop-commands::x%0A")


def test_code_quality_has_every_finding_under_a_fingerprint_of_its_own(varied):
    entries = json.loads(codequality.render(varied))
    assert [(e["check_name"], e["location"]["path"], e["location"]["lines"]["begin"]) for e in entries] == [
        ("sql/built", "app/old.py", 3), ("sql/built", "café/a b.py", 9), ("readme/present", "README.md", 1),
    ]  # fmt: skip
    assert entries[1]["description"] == "The query holds request data. Fix: Pass it as a parameter."
    twins = json.loads(codequality.render(result_of(rule(check("a", "fail", cited(), cited(line=9))))))
    assert len({entry["fingerprint"] for entry in twins}) == 2


def test_hostile_text_makes_no_markup_and_mentions_nobody_in_a_comment(hostile):
    page = comment(hostile)
    assert {tag for tag, _ in page.tags} <= {
        "h2",
        "h3",
        "p",
        "ul",
        "ol",
        "li",
        "strong",
        "code",
        "pre",
        "details",
        "summary",
    }
    assert not re.search(r"@name|#12|https://", page.outside_code)
    assert "heading" not in page.outside_code


def test_the_html_report_runs_and_loads_nothing(hostile):
    tags = Page(html.render(hostile)).tags
    assert not {"script", "img", "iframe"} & {tag for tag, _ in tags}
    addresses = [attributes[name] for _, attributes in tags for name in ("href", "src") if name in attributes]
    assert addresses
    assert all(address.startswith(("#", "data:")) for address in addresses)


def test_html_highlights_the_cited_lines_in_their_context(varied):
    lines = [(tag, about["data-line"]) for tag, about in Page(html.render(varied)).tags if "data-line" in about]
    assert lines[:3] == [("span", "8"), ("mark", "9"), ("span", "10")]


INCOMPLETE = {
    "an outage": result_of(rule(check("a", "pass"), check("b", "error", by=None))),
    "an interruption": result_of(rule(check("a", "pass")), interruption="The evaluation was cancelled."),
    "nothing decided": result_of(rule(check("a", "not_assessed", by=None))),
    "a wait for approval": result_of(rule(check("a", "pass"), check("b", "pass", awaiting_review=True))),
    "still running": result_of(rule(check("a", "pass"))).model_copy(update={"verdict": None}),
}


@pytest.mark.parametrize("result", INCOMPLETE.values(), ids=INCOMPLETE)
def test_an_incomplete_verdict_is_green_in_no_format(result):
    (run,) = json.loads(sarif.render(result))["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    assert [entry["level"] for entry in run["results"]] == ["error"]
    assert ElementTree.fromstring(junit.render(result)).find(".//testcase[@name='verdict']/error") is not None
    assert markdown.render(result).startswith("## ⚠️")
    assert 'class="card summary incomplete"' in html.render(result)
    assert github.render(result).startswith("::error title=repojudge::")
    assert [entry["severity"] for entry in json.loads(codequality.render(result))] == ["blocker"]


def test_junit_fails_only_what_is_new_under_a_baseline(varied):
    root = ElementTree.fromstring(junit.render(varied))
    outcomes = {case.get("name"): case[0].tag for case in root.iter("testcase")}
    assert outcomes == {
        "verdict": "failure",
        "built": "failure",
        "present": "skipped",
        "no-eval": "skipped",
        "handled": "system-out",
        "escaped": "system-out",
    }
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("6", "2", "0")


def test_markdown_fits_a_comment_and_says_what_it_left_out():
    wide = "語" * 1_000
    places = [cited(f"{wide}.py", line, wide, note=wide) for line in range(1, 30)]
    leads, waived = [Lead(**dict(place)) for place in places], [Waived(reason=wide, origin="a:1")] * 5
    statuses = ("fail", "error", "not_assessed", "pass")
    checks = [check(status, status, *places[:2], reasoning=wide, leads=leads, waived=waived) for status in statuses]
    text = markdown.render(result_of(*(rule(*checks, name=f"rule-{number}") for number in range(60))))
    assert len(text.encode()) <= 65_536
    assert text.count("more did not fit") >= 5
    assert "rule-0/fail" in text
    assert text.count("<details>") == text.count("</details>") > 0


def test_the_graph_groups_rules_with_the_same_edges_and_drops_implied_ones():
    after = {"a": (), "b": ("a",), "c": ("a",), "d": ("a", "b", "c"), "e": ()}
    drawing = draw([rule(check(), name=name, predecessors=before) for name, before in after.items()])
    top = {"".join(node.rule.id for node in box.nodes): box.y for box in drawing.boxes}
    assert top["a"] == top["e"] < top["bc"] < top["d"]
    assert len(drawing.arrows) == 2
    assert all(0 <= box.x <= drawing.width - box.width for box in drawing.boxes)


def test_html_sets_backticks_as_code_and_escapes_what_they_hold_once():
    page = html.render(result_of(rule(check("safe", "fail", cited(note="`a<b>` is run.")))))
    assert "<code>a&lt;b&gt;</code> is run." in page


@pytest.mark.parametrize("module", [sarif, github, codequality])
def test_a_code_host_gets_paths_from_the_repositorys_root(module):
    result = result_of(rule(check("safe", "fail", cited("app/db.py"))), folder="services/api/")
    assert "services/api/app/db.py" in module.render(result)


def test_markdown_keeps_a_quoted_name_as_code():
    assert markdown.escaped("Use `a_b[0]`, not (`<c>`) or *d*.") == r"Use `a_b[0]`, not (`<c>`) or \*d\*."
