id: ci-runs-tests
title: CI runs the tests on every change
pass: delivery
severity: major
why: Tests that run only when someone remembers do not protect the main branch.
checks:
  - id: present
    expect: The repository is set up for a continuous integration system.
    fix: Add a pipeline that installs the project and runs its tests on each push and pull request.
    probe: {builtin: delivery.ci_runs_tests.present}
  - id: test-step
    expect: A CI step runs a test command, directly or through the repository's scripts and tasks.
    fix: Add a step with the same test command that developers run.
    probe: {builtin: delivery.ci_runs_tests.test_step}
  - id: can-fail
    expect: CI runs this repository's tests on proposed changes, and a failing test fails the run.
    fix: Run the whole suite on pull requests, and remove whatever discards its exit status.
    guidance: |
      Trace one path from a trigger to the test runner, opening each script or task on the way. Check three things.
      It starts on pull requests or on pushes, not only by hand, on a schedule or on tags, and no condition
      switches it off. The paths and filters given to the runner match where the tests really are. A failure
      survives: no `|| true`, `continue-on-error`, `allow_failure`, `-DskipTests` or `testFailureIgnore`, and no
      script that goes on after the runner and exits 0.
      One sound path is enough to pass: an experimental job that may fail, or slow tests kept for the night, is
      fine beside it. Cite the line that breaks the chain. If the steps are kept in another repository, say that
      you cannot tell. You cannot see branch protection, so do not judge it.
    start_from: {builtin: delivery.ci_runs_tests.pipeline}
