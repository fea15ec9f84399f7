import pytest

from repojudge.errors import UsageError
from repojudge.rules.graph import predecessors, rule_graph
from repojudge.rules.loader import load_pack, select
from repojudge.rules.model import Pack


def rule(name, more="", check=""):
    return f"id: {name}\ntitle: A title\nchecks:\n  - id: one\n    expect: It holds.\n{check}{more}"


@pytest.fixture
def load(make_repo):
    return lambda files, *before: load_pack([*before, str(make_repo(files))])


def test_five_lines_are_a_whole_pack(load):
    pack = load({"a.yaml": rule("thin-handlers")})
    (only,) = pack.rules
    assert (only.id, only.checks[0].kind, pack.pass_of(only).id) == ("thin-handlers", "judged", "main")


@pytest.mark.parametrize("name", ["a.yaml", "a.yml", "deep/er/A.YAML"])
@pytest.mark.parametrize(("written", "meant"), [("no", "no"), ("off", "off"), ("404", "404")])
def test_a_file_as_users_save_it_loads_as_meant(load, name, written, meant):
    text = "\ufeff---\n" + rule(written, "severity: Critical\nversion: 1.0\nneeds:\nwhy:\n").replace("\n", "\r\n")
    (only,) = load({name: text, ".hidden/b.yaml": "[", "samples/input.yaml": "[", "README.md": "["}).rules
    assert (only.id, only.severity, only.version, only.needs) == (meant, "critical", "1.0", ())


def test_a_version_keeps_its_digits(load):
    assert load({"a.yaml": rule("a", "version: 1.10")}).rules[0].version == "1.10"


def probe(text):
    return {"a.yaml": rule("a", check=f"    probe: {text}\n")}


SUM = "    probe:\n      builtin: fields.adds_up\n      options:\n        equals: total\n        {}\n"
FIELDS = "fields: {total: decimal, net: decimal, name: text}"
MISTAKES = {
    "key": ({"a.yaml": rule("a", "severty: minor")}, "a.yaml:6: unknown key `severty`. Did you mean `severity`?"),
    "required key": (
        {"a.yaml": rule("a").replace("expect", "expct")},
        "a.yaml:5: unknown key `expct`. Did you mean `expect`?",
    ),
    "probe key": (probe("{regexp: x, must: match}"), "a.yaml:6: unknown key `regexp`. Did you mean `regex`?"),
    "field key": (
        {"a.yaml": rule("a", "fields:\n  x: {type: list, items: {type: text, mx: 3}}")},
        "a.yaml:7: unknown key `mx`. Did you mean `max`?",
    ),
    "pack key": (
        {"a.yaml": rule("a"), "pack.yaml": "gate:\n  min_scor: 5"},
        "pack.yaml:2: unknown key `min_scor`. Did you mean `min_score`?",
    ),
    "choice": (
        {"a.yaml": rule("a", "severity: critcal")},
        "a.yaml:6: `severity` cannot be `critcal`. Did you mean `critical`?",
    ),
    "far choice": ({"a.yaml": rule("a", "severity: high")}, "Choose from: critical, major, minor."),
    "missing": ({"a.yaml": "id: a\nchecks: [{id: b, expect: c}]"}, "a.yaml:1: `title` is missing"),
    "no checks": ({"a.yaml": "id: a\ntitle: b\nchecks: []"}, "a.yaml:3: a rule needs at least one check"),
    "empty": ({"a.yaml": "# soon"}, "a.yaml:1: the file is empty"),
    "list": ({"a.yaml": "- id: a"}, "a.yaml:1: the file must be `key: value` lines"),
    "bad ID": ({"a.yaml": rule("../a")}, "a.yaml:1: bad value for `id`"),
    "duplicate key": ({"a.yaml": rule("a", "title: Again")}, "a.yaml:6: duplicate key `title`"),
    "duplicate check": ({"a.yaml": rule("a", "  - {id: one, expect: x}")}, "a.yaml:6: duplicate check ID `one`"),
    "duplicate rule": ({"a.yaml": rule("a"), "b.yaml": rule("a")}, "b.yaml:1: duplicate rule ID `a`, first given at"),
    "duplicate pass": ({"a.yaml": rule("a"), "pack.yaml": "passes:\n- x\n- x"}, "pack.yaml:3: duplicate pass ID `x`"),
    "needs": (
        {"a.yaml": rule("alpha"), "b.yaml": rule("b", "needs:\n- alpah")},
        "b.yaml:7: `needs` names `alpah`, which is not a rule of this pack. Did you mean `alpha`?",
    ),
    "needs built-in": ({"a.yaml": rule("a", "needs: sql-injection")}, "add `--rules builtin`"),
    "needs itself": ({"a.yaml": rule("a", "needs: [a]")}, "a.yaml:6: `a` needs itself"),
    "cycle": (
        {f"{a}.yaml": rule(a, f"needs: [{b}]") for a, b in ("ab", "bc", "ca")},
        "a.yaml:6: the rules wait for each other in a cycle: a -> b -> c -> a",
    ),
    "cycle with passes": (
        {
            "pack.yaml": "passes: [x, {id: y, after: x}]",
            "a.yaml": rule("a", "pass: y"),
            "b.yaml": rule("b", "pass: x\nneeds: a"),
        },
        "b.yaml:7: the rules wait for each other",
    ),
    "pass cycle": (
        {"pack.yaml": "passes:\n- {id: x, after: x}", "a.yaml": rule("a")},
        "pack.yaml:2: the passes form a cycle: x -> x",
    ),
    "pass": (
        {"pack.yaml": "passes: [survey]", "a.yaml": rule("a", "pass: survy")},
        "a.yaml:6: pack.yaml declares no pass `survy`. Did you mean `survey`?",
    ),
    "after": (
        {"pack.yaml": "passes:\n- one\n- {id: two, after: on}", "a.yaml": rule("a")},
        "pack.yaml:3: there is no pass `on`. Did you mean `one`?",
    ),
    "prose condition": (
        {"a.yaml": rule("a", "applies_when: there is a server")},
        "a.yaml:6: bad value for `applies_when`: give globs",
    ),
    "no must": (probe("{files: '*.pem'}"), "a.yaml:6: say what passes"),
    "regex": (probe("{regex: '(a', must: match}"), "a.yaml:6: not a valid regex"),
    "braces": (probe("{files: '*.{js,ts}', must: match}"), "a.yaml:6: braces"),
    "language": (probe("{pattern: f(), language: pyton, must: match}"), "Did you mean `python`?"),
    "language of a regex": (probe("{regex: x, language: pyton, must: match}"), "Did you mean `python`?"),
    "pattern": (probe("{pattern: 'a; b', language: python, must: match}"), "a.yaml:6: "),
    "probe": (
        probe("{builtin: fields.add_up}"),
        "a.yaml:6: there is no built-in probe `fields.add_up`. Did you mean `fields.adds_up`?",
    ),
    "other module": (probe("{builtin: os.system}"), "there is no built-in probe `os.system`"),
    "option": (
        {"a.yaml": rule("a", FIELDS, SUM.format("ad: [net]"))},
        "a.yaml:10: `fields.adds_up` has no option `ad`. Did you mean `add`?",
    ),
    "option missing": (
        {"a.yaml": rule("a", FIELDS, SUM.format(""))},
        "a.yaml:7: `fields.adds_up` needs the option `add`",
    ),
    "option's field": (
        {"a.yaml": rule("a", FIELDS, SUM.format("add: [nett]"))},
        "a.yaml:10: bad value for `add`: there is no field `nett`. Did you mean `net`?",
    ),
    "option's type": (
        {"a.yaml": rule("a", FIELDS, SUM.format("add: [name]"))},
        "`name` is text, and must be decimal or integer",
    ),
    "enum": ({"a.yaml": rule("a", "fields: {x: enum}")}, "a.yaml:6: `type: enum` needs `values`"),
    "bounds": ({"a.yaml": rule("a", "fields: {x: {type: integer, min: 3, max: 1}}")}, "`min` is greater than `max`"),
    "override": (
        {"a.yaml": rule("alpha"), "pack.yaml": "overrides:\n  alpha:\n    checks:\n      onee: off"},
        "pack.yaml:4: `alpha` has no check `onee`. Did you mean `one`?",
    ),
    "no rule": ({"README.md": "x"}, "holds no rule file"),
}


@pytest.mark.parametrize(("files", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_one_message_with_file_line_and_remedy(load, files, message):
    with pytest.raises(UsageError) as refusal:
        load(files)
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_mistakes_in_several_files_are_listed_together(load):
    with pytest.raises(UsageError, match=r"(?s)a\.yaml:6.*b\.yaml:6"):
        load({"a.yaml": rule("a", "colour: red"), "b.yaml": rule("b", "needs: {}")})


PASSES = {
    "pack.yaml": "passes: [first, {id: second, after: first}, {id: third, after: second}]",
    "a.yaml": rule("a", "pass: third"),
    "b.yaml": rule("b", "pass: second"),
    "c.yaml": rule("c", "pass: first"),
    "d.yaml": rule("d", "pass: first\nneeds: c"),
    "e.yaml": rule("e"),
}


def test_the_graph_has_the_edges_of_passes_and_needs_and_no_others(load):
    graph = rule_graph(load(PASSES))
    assert set(graph.edges) == {("c", "d"), ("c", "b"), ("d", "b"), ("b", "a")}
    assert "e" in graph


def test_skipping_a_pass_keeps_the_order_of_the_rest(load):
    assert predecessors(select(load(PASSES), [], ["second", "c"])) == {"d": (), "a": ("d",), "e": ()}


def test_selection_takes_rules_and_passes_and_refuses_what_selects_nothing(load):
    pack = load(PASSES)
    assert [chosen.id for chosen in select(pack, ["first", "a"], ["d"]).rules] == ["c", "a"]
    with pytest.raises(UsageError, match=r"--skip: there is no rule or pass `secnd`\. Did you mean `second`"):
        select(pack, [], ["secnd"])
    with pytest.raises(UsageError, match="No rule is left"):
        select(pack, ["a"], ["third"])


def test_a_later_pack_adds_to_the_built_in_one_and_changes_it(load):
    changes = """\
name: house
gate: {min_score: 90}
passes: [{id: security, max_turns: 20}]
requires_human_approval: true
overrides:
  sql-injection: {severity: minor}
  logging: off
"""
    pack = load({"pack.yaml": changes, "a.yaml": rule("ours", "pass: security")}, "builtin")
    changed, ours = pack.rule("sql-injection"), pack.rule("ours")
    assert {changed.severity_of(check) for check in changed.checks} == {"minor"}
    assert (pack.name, pack.left_out, pack.gate.min_score, pack.gate.fail_on) == (
        "builtin+house",
        ("logging",),
        90,
        "critical",
    )
    assert (pack.pass_of(ours).max_turns, pack.pass_of(ours).after) == (20, ("survey",))
    assert (ours.requires_human_approval, changed.requires_human_approval) == (True, False)


def test_a_pack_survives_storage_with_its_digests():
    pack = load_pack(["builtin"])
    stored = Pack.model_validate_json(pack.model_dump_json())
    assert [one.digest for one in stored.rules] == [one.digest for one in pack.rules]
