id: resource-cleanup
title: What is opened is closed, on every path
pass: reliability
why: A leak on the error path goes unseen until the day of many errors, when it empties the pool or holds the lock.
checks:
  - id: released
    expect: Files, connections and locks are released even when the code that uses them fails.
    fix: Use `with`, try-with-resources, `defer` or `finally`.
    guidance: |
      Each lead opens a file, connection or response, or takes a lock, outside any construct that would release
      it. Follow every way out of the function, early returns and errors included.
      Confirm when some path leaves it open or held, in code that runs many times in one process.
      Dismiss when ownership passes to something that releases it (read that code), when it is meant to last as
      long as the process, or when a short script ends straight afterwards.
      If it passes to code that you cannot read, say that you cannot tell.
    leads: {builtin: reliability.resource_cleanup.unscoped}
  - id: safe-temporary-files
    severity: minor
    expect: No temporary file is named first and created later, which lets another process take the name.
    fix: Create and open the file in one step, with NamedTemporaryFile or mkstemp.
    probe: {builtin: reliability.resource_cleanup.racy_temporary_files}
