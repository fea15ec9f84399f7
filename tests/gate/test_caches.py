"""Caches save time, and never change a result."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from repojudge.analysis.syntax import pool
from repojudge.cache import NO_CACHE, Cache, WarmCache
from repojudge.evaluation import run
from repojudge.evaluation.check import check_change
from repojudge.results import EvaluationResult
from repojudge.settings import load_settings
from repojudge.source import remembering
from tests.gate.shop import INJECTION, SHOP, SINKS, loading, view
from tests.gate.test_thresholds import SWALLOWING, module

RUNNER = "import os\n\n\ndef run(command):\n    os.system({})\n"
CALLER = view('run(request.args["c"])').replace("import os", "from shop.tools import run")
TEXTS = [
    INJECTION, view(SINKS["sql"], "find"), CALLER, RUNNER.format("command"), RUNNER.format('"ls"'), SWALLOWING,
    module("a"), "# @generated\n" + INJECTION, "import shop.views\nimport shop.tools\n", "def test():\n    assert 1\n",
    view(SINKS["shell"] + "  # repojudge: " + "ignore[command-injection] Staff only."), "def broken(:\n", "",
    *(f'TOKEN = "ghp_{letters * 3}"\n' for letters in ("a8Xk2LmQ9zT4", "Zr7Bn3Vc5Hy1")),
]  # fmt: skip
PATHS = st.sampled_from(["shop/views.py", "shop/tools.py", "shop/ab_test.py", "shop/vendor/x.py", "tests/test_a.py"])
EDITS = st.one_of(
    st.tuples(st.just("write"), st.builds(lambda path, text: {path: text}, PATHS, st.sampled_from(TEXTS))),
    st.tuples(st.just("write"), PATHS.map(loading)),
    st.tuples(st.just("write"), st.just({".gitattributes": "shop/views.py linguist-generated\n"})),
    st.tuples(st.just("rename"), st.tuples(st.integers(0, 9), PATHS)),
    st.tuples(st.just("delete"), st.integers(0, 9)),
    st.tuples(st.just("commit"), st.none()),
)
START = {**SHOP, "shop/views.py": CALLER, "shop/tools.py": RUNNER.format('"ls"'), "shop/a.py": module("a")}


def edit(make_repo, root, action, argument):
    files = sorted(path for path in (root / "shop").rglob("*.py") if path.name != "__init__.py")
    if action in ("write", "commit"):
        make_repo(argument or {}, root=root, git=action == "commit")
    elif files and action == "delete":
        files[argument % len(files)].unlink()
    elif files:
        (root / argument[1]).parent.mkdir(exist_ok=True)
        files[argument[0] % len(files)].replace(root / argument[1])


def everything(result):
    untimed = {"created_at": True, "duration_s": True, "rules": {"__all__": {"duration_s"}}}
    return result.model_dump(exclude=untimed)


def news(result):
    leads = [
        lead["fingerprint"] for rule in result["rules"] for c in rule["checks"] for lead in c["leads"] if lead["new"]
    ]
    findings = [(found["fingerprint"], (found["evidence"] or {}).get("path")) for found in result["comparison"]["new"]]
    return result["verdict"], findings, leads


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=3)
@example([[("write", {"shop/a.py": text})] for text in ("# @generated\n" + INJECTION, module("b") + module("b"))])
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=3, max_size=3))
def test_after_any_edits_check_with_and_without_caches_and_evaluate_agree(make_repo, run_json, rounds):
    root = make_repo(START, git=True)
    check_change(load_settings(), root)
    warm = WarmCache(load_settings().cache_of("default", str(root)).folder)
    check_change(load_settings(), root, cache=warm)
    for edits in rounds:
        for action, argument in edits:
            edit(make_repo, root, action, argument)
        warm.end_run()
        from_memory = check_change(load_settings(), root, cache=warm)
        cached = check_change(load_settings(), root)
        assert (
            everything(cached)
            == everything(from_memory)
            == everything(check_change(load_settings(), root, cache=NO_CACHE))
        )
    brief = check_change(load_settings(), root, brief=True)
    assert (brief.verdict, brief.comparison.new) == (cached.verdict, cached.comparison.new)
    assert news(run_json("evaluate", root, "--baseline", "HEAD")[1]) == news(cached.model_dump())


def test_only_what_changed_is_searched_and_parsed_again(shop, judge, monkeypatch):
    judge(shop, {})
    searched, parsed, read_file, parse = [], [], remembering.read_file, pool.parse
    monkeypatch.setattr(remembering, "read_file", lambda path, *rest: searched.append(path) or read_file(path, *rest))
    monkeypatch.setattr(pool, "parse", lambda job: parsed.append(job.path) or parse(job))
    assert judge(shop, {"shop/prices.py": INJECTION}).verdict == "fail"
    assert searched == parsed == ["shop/prices.py"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(shop, judge):
    assert judge(shop, {"shop/views.py": INJECTION.replace("os.system", "str.lower")}).verdict == "pass"
    before = (shop / "shop/views.py").stat()
    (shop / "shop/views.py").write_text(INJECTION)
    os.utime(shop / "shop/views.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert judge(shop, {}).verdict == "fail"


def test_damaged_caches_change_nothing(shop, judge, home):
    expected = everything(judge(shop, {"shop/views.py": INJECTION}))
    damages = [lambda data: data[: len(data) // 2], lambda data: data.replace(b"fail", b"pass"), lambda data: b""]
    for damage in damages:
        shelves = list(home.glob("cache/*/content/*/*"))
        assert shelves
        for shelf in shelves:
            shelf.write_bytes(damage(shelf.read_bytes()))
        assert everything(judge(shop, {})) == expected


def test_nothing_in_the_cache_confirms_a_guess_at_a_secret(make_repo, judge, home, monkeypatch):
    key = "k7Qz" + "19XbT4mW8vLp2RfY"
    root = make_repo({"app.py": 'DB_PASSWORD = "Winter2026!"\n', "notes.txt": f"Use {key} here.\n"}, git=True)
    judge(root, {})
    blob = subprocess.check_output(["git", "hash-object", "app.py"], cwd=root).strip()
    stored = b"".join(path.read_bytes() for path in home.glob("cache/*/content/*/*"))
    assert not any(part in stored for part in (b"Winter2026", blob, key.encode()))
    monkeypatch.setenv("OUR_API_KEY", key)
    assert judge(root, {}).snapshot == check_change(load_settings(), root, cache=NO_CACHE).snapshot


def test_processes_that_share_a_cache_and_split_the_rules_agree_with_one_that_does_neither(make_repo, shop):
    make_repo({f"shop/m{n}.py": module(f"m{n}", 2) for n in range(50)}, root=shop, git=True)
    make_repo({"shop/views.py": INJECTION, "shop/copy.py": module("a") + module("a")}, root=shop)
    command = [sys.executable, "-m", "repojudge", "check", "--format", "json"]
    processes = [subprocess.Popen(command, cwd=shop, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    with ThreadPoolExecutor(1) as thread:  # a process with threads is never forked
        alone = thread.submit(check_change, load_settings(), shop, cache=NO_CACHE).result()
    for result in (*map(EvaluationResult.model_validate_json, outputs), check_change(load_settings(), shop)):
        assert everything(result) == everything(alone)


def test_a_shelf_drops_the_entries_that_were_used_longest_ago(tmp_path):
    for name in "abcdef":
        shelf = Cache(tmp_path).shelf("notes", bytes)
        shelf.get("a")
        shelf.put(name, bytes(1_000_000))
        shelf.save()
    shelf = Cache(tmp_path).shelf("notes", bytes)
    assert [name for name in "abcdef" if shelf.get(name)] == list("adef")
    assert Cache(tmp_path).shelf("notes", bytes, made_by=("source",)).get("a") is None


def test_an_evaluation_with_no_model_is_the_next_one_and_the_next_baseline(make_repo, shop, run_json, monkeypatch):
    def untimed(result):
        return [{**rule, "duration_s": None} for rule in result["rules"]]

    make_repo({"shop/views.py": INJECTION}, root=shop, git=True)
    first = run_json("evaluate", shop)[1]
    probed, probe_rule = [], run.probe_rule

    def counted(rule, context, policy):
        if "shop/views.py" in context.analysis.snapshot.files:  # a fix is checked on the few files that it edits
            probed.append(rule.id)
        return probe_rule(rule, context, policy)

    monkeypatch.setattr(run, "probe_rule", counted)
    assert untimed(run_json("evaluate", shop)[1]) == untimed(first)
    assert probed.count("sql-injection") == 0
    make_repo({"shop/find.py": view(SINKS["sql"], "find")}, root=shop, git=True)
    change = run_json("evaluate", shop, "--baseline", "HEAD~1")[1]
    assert {found["evidence"]["path"] for found in change["comparison"]["new"]} == {"shop/find.py"}
    assert probed.count("sql-injection") == 1
    run_json("evaluate", shop, "--no-reuse")
    assert probed.count("sql-injection") == 2
