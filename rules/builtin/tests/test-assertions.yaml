id: test-assertions
title: Every test can fail
pass: tests
why: A test that cannot fail counts as coverage and protects nothing.
checks:
  - id: no-always-true
    expect: No assertion is true whatever the code does.
    fix: Assert on what the code returned or changed. In Python, write `assert x, "why"` with no brackets around both.
    probe: {builtin: tests.test_assertions.always_true}
  - id: tests-assert
    severity: minor
    expect: Each test checks an outcome.
    fix: Assert on the result, or say in the test's name that not failing is the whole point.
    guidance: |
      Each lead is a test in which no assertion was found. Read it, and the fixtures, base classes and helpers that
      it uses.
      Confirm when the test is about a result and would pass with a wrong one: it drops the value, prints it, or
      compares it without asserting. Confirm an empty test too.
      Dismiss when something else does the checking (a fixture's teardown, a strict mock, a helper that throws, a
      callback that must be reached), or when its name or a comment shows that finishing without an error is the
      behaviour under test.
      If it relies on a helper that is not in the repository, say that you cannot tell.
    leads: {builtin: tests.test_assertions.without_assertion}
