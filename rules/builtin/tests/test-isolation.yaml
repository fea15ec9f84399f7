id: test-isolation
title: Tests give the same answer anywhere, in any order
pass: tests
severity: minor
why: A suite that fails at random, or quietly runs only a part of itself, teaches a team to ignore it.
checks:
  - id: no-focused-tests
    severity: major
    expect: No test is focused with `.only`, `fit` or `fdescribe`.
    fix: Remove the focus, and pick tests with the runner's name filter instead.
    probe: {builtin: tests.test_isolation.focused}
  - id: skips-give-a-reason
    expect: Each skipped test has a reason, a condition or a comment.
    fix: Say why it is skipped and what would bring it back, or delete it.
    probe: {builtin: tests.test_isolation.silent_skips}
  - id: no-fixed-waits
    expect: No test sleeps in the hope that something has finished.
    fix: Wait for the event or poll for the condition with a deadline, or use a fake clock.
    guidance: |
      Each lead waits for a fixed time. Ask whether the test would fail on a machine that is ten times slower.
      Confirm when an assertion after the wait needs other work (a thread, a server, a timer) to have finished by then.
      Dismiss a pause between polls in a loop with a deadline, a stub that stands for slow work, a wait that only has
      to be long enough for a timestamp to change or a value to expire, and a clock that is faked.
      If the function is defined somewhere that you cannot find, say that you cannot tell.
    leads: {builtin: tests.test_isolation.sleeps}
  - id: no-real-hosts
    expect: The tests that run by default do not need a host outside the machine.
    fix: Serve the reply from a local server or a stub, or make the test one that must be asked for.
    guidance: |
      Each lead hands an outside address to something that can open a connection. Look for what stands in between:
      a patch, a fake transport, a fixture, or the runner's set-up files.
      Confirm when the request would really leave the machine in an ordinary run.
      Dismiss when it is intercepted, when the address is only parsed or stored, or when the test runs only on
      request (a marker that is off by default, a build tag, an environment variable).
    leads: {builtin: tests.test_isolation.real_hosts}
  - id: order-independent
    expect: Each test passes when it is run alone.
    fix: Make what a test needs in the test or in a fixture, and undo changes to shared state afterwards.
    guidance: |
      Each lead fixes the order of tests, or changes a variable that other tests can see. Read those other tests.
      Confirm when one of them would fail if it ran alone or in another order, and name it.
      Dismiss when the state is restored or reset for each test, when every test sets what it reads, or when no other
      test reads it.
    leads: {builtin: tests.test_isolation.order_dependence}
