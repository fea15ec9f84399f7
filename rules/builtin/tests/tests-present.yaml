id: tests-present
title: The code has tests that run
pass: tests
why: Without tests, the only way to learn whether a change broke something is to ship it.
checks:
  - id: present
    expect: The repository has at least one test.
    fix: Start with one test of the main use, through the same entry point that users call.
    probe: {builtin: tests.tests_present.present}
  - id: modules-reached
    severity: minor
    expect: Tests lead to most production modules, directly or through the code that they import.
    fix: Add tests for the files listed, which are those with most logic first.
    probe: {builtin: tests.tests_present.reached_share, options: {min_share: 0.5}}
  - id: runner-finds-tests
    expect: The test runner's settings take in every test file.
    fix: Widen the runner's paths, or move the tests to where it looks.
    guidance: |
      Each lead is a setting that limits where the runner looks, and its note names a test file outside those paths.
      Check that the file really is left out, then look for another command that runs it: in the package's scripts,
      a Makefile, tox, or the CI workflows.
      Confirm when nothing runs the file, so that the suite is green without it.
      Dismiss when another command or runner takes it in, or when the file is sample input for another test.
      If the paths are computed in a way that you cannot follow, say that you cannot tell.
    leads: {builtin: tests.runners.tests_left_out}
  - id: exercise-behaviour
    expect: The tests run the project's own code and check what it does.
    fix: Call the real code with real input, replace only what is outside the process, and assert on the result.
    guidance: |
      Read a few tests from each starting file, and the code that they call. Ask of each: would it fail if that code
      gave a wrong answer?
      Fail when most would not: they replace the very thing that they claim to test, check only that something
      exists or was called, test a copy of the logic, or are a template's placeholders. Cite two of them if you can.
      Replacing the network, the clock or a database is sound, and a few weak tests among good ones are no failure.
    start_from: {builtin: tests.tests_present.sample}
