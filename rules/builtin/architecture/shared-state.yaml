id: shared-state
title: One request's data cannot leak into another's
pass: architecture
why: State that calls share works in every test, and gives one user another's data as soon as two overlap.
checks:
  - id: no-mutable-defaults
    expect: No Python function has a list, dict or set as a default argument.
    fix: Default to None and make the value inside the function, or use a tuple or frozenset.
    probe: {builtin: architecture.shared_state.mutable_defaults}
  - id: no-request-state-in-globals
    expect: Data that belongs to one request or job is not kept in a global, a static field or a singleton.
    fix: Pass it as an argument, or keep it on an object that is made for each request.
    guidance: |
      Each lead changes a variable that outlives the call. Find out who calls the function, and who reads the variable.
      Confirm when the value belongs to one request, user or job (the current user, a basket, rows being gathered),
      and calls can overlap or follow each other in one process, so that one sees another's data. Also confirm an
      unguarded write from several threads or goroutines that can corrupt the value.
      Dismiss configuration and registries that are filled at start-up, a cache whose key holds all that its value
      depends on, a guarded counter or store that is meant to be shared, and a script or browser page that serves
      one user. PHP forgets its globals after each request, unless the code runs in a long-lived worker.
      If you cannot find a caller, say that you cannot tell.
    leads: {builtin: architecture.shared_state.changed_globals}
