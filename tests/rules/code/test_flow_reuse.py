"""After an edit, values are followed again only if the edit reaches them, and the results are those of a fresh run."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repojudge.analysis.core import Analysis
from repojudge.analysis.declared import Declared
from repojudge.analysis.flow.engine import Flow
from repojudge.analysis.syntax import index_syntax
from repojudge.cache import NO_CACHE, Cache
from repojudge.rules.policy import Policy
from repojudge.rules.probe import ProbeContext
from repojudge.rules.probing import probe_rule
from repojudge.source.snapshot import snapshot_of
from tests.rules.code.test_flows import APPLICATIONS, RULES

WORD = re.compile(r"[A-Za-z_]\w*")
VIEWS = """\
from flask import Flask, request
from shop.tools import Job, ping, tidy

app = Flask(__name__)

@app.get("/ping")
def check():
    return ping(tidy(request.args["host"]))
"""
TOOLS = """\
import os

class Job:
    def __init__(self):
        self.command = "ls"

    def run(self):
        os.system(self.command)

def tidy(text):
    return text.strip()

def ping(host):
    os.system("ping " + host)

def clean(folder):
    os.system("rm " + folder)

def nightly():
    clean("/tmp/old")

def total(prices):
    return sum(prices)
"""
SHOP = {"shop/views.py": VIEWS, "shop/tools.py": TOOLS}
NEW_VIEW = "from flask import request\nfrom shop.tools import Job, clean\n\ndef view(job: Job):\n    {}\n"


def results(code_rules, files, folder=None, declared=None):
    snapshot, cache = snapshot_of(files), Cache(folder) if folder else NO_CACHE
    context = ProbeContext(Analysis(snapshot, index_syntax(snapshot, cache=cache), declared, cache))
    rules = (probe_rule(rule, context, Policy()).result for rule in code_rules if rule.id in RULES)
    checks = {check.id: check for rule in rules for check in rule.checks}
    assert [check.reasoning for check in checks.values() if check.status == "error"] == []
    return checks


def edited(files, action, *numbers):
    """Makes one small edit of the kind that may open or close a way from a request to a sink."""

    def one_of(choices, which):
        return choices[numbers[which] % len(choices)]

    path = one_of(sorted(files), 0)
    lines = files[path].split("\n")
    at, other = numbers[1] % len(lines), one_of(lines, 2)
    if action == "remove the file" and len(files) > 1:
        return {name: text for name, text in files.items() if name != path}
    if action == "change a word" and (words := WORD.findall(lines[at])):
        lines[at] = lines[at].replace(one_of(words, 2), one_of(WORD.findall(files[path]), 3), 1)
    else:
        lines[at : at + 1] = {"delete": [], "copy": [other, lines[at]]}.get(action, ["", lines[at]])
    return files | {path: "\n".join(lines)}


ACTIONS = ["delete", "copy", "add a blank line", "change a word", "change a word", "remove the file"]
EDITS = st.tuples(st.sampled_from(ACTIONS), *[st.integers(0, 999)] * 4)


@settings(max_examples=60)
@given(st.sampled_from(sorted(APPLICATIONS)), st.lists(EDITS, min_size=1, max_size=3))
def test_any_edits_and_their_undoing_give_the_results_of_a_fresh_run(code_rules, name, edits):
    versions = [APPLICATIONS[name]]
    for edit in edits:
        versions.append(edited(versions[-1], *edit))
    fresh = [results(code_rules, files) for files in versions]
    with tempfile.TemporaryDirectory() as folder:
        for at in [*range(len(versions)), *reversed(range(len(versions) - 1))]:
            assert results(code_rules, versions[at], Path(folder)) == fresh[at]


@pytest.fixture
def after(code_rules, tmp_path, monkeypatch):
    """Judges the shop, then the shop with these files. Returns the second run's findings, and if it followed values."""

    def run(changes, declared=None):
        results(code_rules, SHOP, tmp_path)
        expected = results(code_rules, SHOP | changes, declared=declared)
        followed, follow = [], Flow._follow
        monkeypatch.setattr(Flow, "_follow", lambda flow, start: followed.append(start) or follow(flow, start))
        checks = results(code_rules, SHOP | changes, tmp_path, declared)
        assert checks == expected
        found = checks["no-request-text-run"]
        return sorted(place.start_line for place in found.evidence if found.status == "fail"), bool(followed)

    return run


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"shop/tools.py": TOOLS + "\ndef added(text):\n    return text.strip()\n"}, 14),
        ({"shop/tools.py": "import json\n\nLIMIT = 3\n\ndef added(text):\n    return json.loads(text)\n" + TOOLS}, 20),
        ({"shop/tools.py": TOOLS.replace("sum(prices)", "round(sum(prices), 2)")}, 14),
        ({"shop/tools.py": TOOLS.replace("def ping(host):\n", "# One packet is enough.\ndef ping(host):\n")}, 15),
        ({"shop/other.py": "def other():\n    return 1\n", "README.md": "# Shop\n"}, 14),
    ],
)
def test_an_edit_that_no_value_passes_only_moves_the_lines(after, changes, line):
    assert after(changes) == ([line], False)


@pytest.mark.parametrize(
    ("changes", "lines"),
    [
        ({"shop/admin.py": NEW_VIEW.format('clean(request.args["folder"])')}, [14, 17]),
        ({"shop/admin.py": NEW_VIEW.format('job.command = request.args["command"]')}, [8, 14]),
        ({"shop/tools.py": TOOLS.replace("text.strip()", "int(text)")}, []),
        ({"shop/tools.py": TOOLS.replace("def tidy(text):", "def tidy(other, text='a'):")}, []),
        ({"shop/tools.py": TOOLS + "\ndef tidy(text):\n    return 'localhost'\n"}, []),
        ({"shop/tools.py": TOOLS + "\ndef view(request):\n    os.system(request.GET['a'])\n"}, [14, 26]),
    ],
)
def test_a_new_caller_writer_body_or_sink_is_followed(after, changes, lines):
    assert after(changes) == (lines, True)


def test_a_sanitiser_that_the_policy_declares_is_followed(after):
    assert after({}, Declared(sanitisers=(("shop.tools.tidy", ()),))) == ([], True)
