id: static-checks
title: A linter and a type checker guard each change
pass: tests
severity: minor
why: They find whole classes of mistakes in code that no test reaches, but only while they run and are heeded.
checks:
  - id: linter
    expect: A linter is set up for each main language.
    fix: Configure one (Ruff, ESLint, golangci-lint, Checkstyle, PHPStan or the like) and commit its settings.
    probe: {builtin: tests.static_checks.linter}
  - id: type-checker
    expect: A type checker is set up for Python, TypeScript and PHP code.
    fix: Configure mypy or Pyright, tsconfig.json, or PHPStan or Psalm. Start leniently and tighten it.
    probe: {builtin: tests.static_checks.type_checker}
  - id: enforced
    expect: The configured checks run in CI, can fail it, and are not silenced wholesale.
    fix: Run them in CI with no `|| true`, and replace blanket exclusions with narrow ones that give a reason.
    guidance: |
      Follow CI to each tool, through scripts, Make targets, tox and pre-commit; a Maven or Gradle plugin counts
      if it is bound to a phase that CI runs. Then read the tool's settings.
      Fail when CI never runs the linter or the type checker that is configured, when its result is thrown away
      (`|| true`, `--exit-zero`, `continue-on-error`, `allow_failure`), or when it is blinded: the main source
      folder excluded, errors ignored for all modules, or most files opening with a blanket suppression.
      Single-line suppressions, a list of disabled style rules, a baseline of old findings, and exclusions for
      generated code or tests are all fine. If CI calls a workflow that is kept elsewhere, say that you cannot tell.
    start_from: {builtin: tests.static_checks.enforcement}
