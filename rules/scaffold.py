"""The files that `rules new` writes: a rule that works as it stands, with examples that pass."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from repojudge.errors import UsageError
from repojudge.rules.layout import BUILTIN, is_rule_file
from repojudge.rules.spec import Id

_RULE = """\
id: '{id}'
title: Production code logs and does not print
severity: minor  # critical, major or minor
why: Printed text has no level, time or destination, so operators cannot find it.
checks:
  # A `probe` decides a check with no model. It takes `files`, and a `regex` or an ast-grep `pattern`.
  - id: no-print-exc
    expect: No code calls traceback.print_exc.
    fix: Call log.exception.
    probe: {{language: python, pattern: traceback.print_exc($$$), must: not-match}}

  # `leads` finds places, and a model confirms or dismisses each. With neither key, a model investigates.
  - id: no-debug-prints
    expect: No print call is left over from debugging.
    guidance: A command that prints its result for the user is fine. Printing a value only to watch it is not.
    fix: Remove the call, or log at debug level.
    leads: {{language: python, pattern: print($$$)}}
"""

_EXAMPLES = """\
# `repojudge rules test` checks the probes against these; `repojudge calibrate` measures a model on them.
examples:
  - name: a traceback and a stray value are printed
    files:
      shop/orders.py: |
        import traceback

        def total(order):
            print("here", order)
            try:
                return sum(order.prices)
            except TypeError:
                traceback.print_exc()
    expect:
      no-print-exc: {status: fail, at: [shop/orders.py:8]}
      no-debug-prints: {status: fail, at: [shop/orders.py:4]}

  - name: a command prints its result
    files:
      shop/cli.py: |
        def main(order):
            print(f"Total: {sum(order.prices)}")
    expect:
      no-print-exc: pass
      no-debug-prints: {status: pass, at: [shop/cli.py:2]}
"""


def write_rule(rule_id: str, folder: Path) -> list[Path]:
    """Never overwrites a file."""
    try:
        TypeAdapter(Id).validate_python(rule_id)
    except ValidationError as error:
        raise UsageError(f"{error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
    rule, examples = folder / f"{rule_id}.yaml", folder / f"{rule_id}.examples.yaml"
    if not is_rule_file(rule) or str(folder) == BUILTIN:
        raise UsageError(f"{rule} would not be read as a rule of yours. Choose another name.")
    try:
        for path in (rule, rule.with_suffix(".yml"), examples):
            if path.exists():
                raise UsageError(f"{path} already exists. Edit it, or choose another ID.")
        folder.mkdir(parents=True, exist_ok=True)
        rule.write_text(_RULE.format(id=rule_id), encoding="utf-8")
        examples.write_text(_EXAMPLES, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}. Choose another --dir.") from None
    return [rule, examples]
