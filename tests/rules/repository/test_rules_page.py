from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "rules.md"


def row_of(rule):
    def names(kind):
        checks = [check for check in rule.checks if check.kind == kind]
        return ", ".join(f"**`{c.id}`**" if rule.severity_of(c) == "critical" else f"`{c.id}`" for c in checks)

    fields = ", ".join(f"`{name}`" for name in rule.fields)
    return f"| `{rule.id}` | {rule.title} | {names('code')} | {names('lead')} | {names('judged')} | {fields} |"


def test_the_page_lists_each_rule_as_the_pack_has_it(builtin_pack):
    sections = {part.partition("\n")[0]: part for part in PAGE.read_text().split("\n## ")}
    for each in builtin_pack.passes:
        listed = [line for line in sections[each.id].splitlines() if line.startswith("| `")]
        assert sorted(listed) == sorted(row_of(rule) for rule in builtin_pack.rules if rule.pass_id == each.id)
    assert (len(builtin_pack.rules), len(builtin_pack.passes)) == (40, 7)
