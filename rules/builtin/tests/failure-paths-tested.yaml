id: failure-paths-tested
title: Tests cover what happens when things go wrong
pass: tests
why: Error paths run least often in development and matter most in production.
checks:
  - id: error-expected
    expect: At least one test expects an exception, an error value or an error status.
    fix: Give the main entry point bad input, and assert on the error that comes back.
    probe: {builtin: tests.failure_paths_tested.error_expected}
  - id: main-failures-tested
    severity: minor
    expect: The failures that matter most to this project's users each have a test.
    fix: For each refusal or outage that the code handles, add a test that causes it and checks the outcome.
    guidance: |
      From the starting points, choose up to three failures that would cost users most if they were handled wrongly:
      a refused payment or permission, bad input at the main entry point, an outage of something that the code needs.
      Search the tests for each, by its error type and by its message.
      Fail when one of them is caused by no test, and cite the line that handles it.
      A test counts if it causes the failure and checks the outcome, at any level. Guards against a programmer's
      mistake and unreachable branches need none. If the code has no failure worth testing, the check does not apply.
    start_from: {builtin: tests.failure_paths_tested.main_failures}
