id: dependencies
title: Dependencies are declared and reproducible
pass: survey
severity: major
why: An undeclared or floating dependency works on the author's machine today and breaks the next clean install.
fields:
  frameworks:
    type: list
    items: {type: text}
    by: code
    description: The well-known frameworks among the declared dependencies.
checks:
  - id: manifest-parses
    expect: Each package manifest is valid in its own format.
    fix: Correct the line that is named, and run the package manager once to confirm.
    probe: {builtin: survey.dependencies.malformed}
  - id: imports-declared
    expect: Each third-party package that production code always imports is declared in a manifest.
    fix: Add the package to the manifest, as an extra if it is optional, or remove the import.
    probe: {builtin: survey.dependencies.undeclared}
  - id: lock-in-step
    expect: A committed lock file covers each dependency that its manifest declares.
    fix: Run the package manager's install or lock command, and commit the lock file with the manifest.
    probe: {builtin: survey.dependencies.stale_locks}
  - id: no-moving-sources
    severity: minor
    expect: No runtime dependency follows a branch or the `latest` tag without a lock file.
    fix: Depend on a release or on a commit hash, or commit a lock file.
    probe: {builtin: survey.dependencies.moving_sources}
  - id: versions-locked
    expect: Versions are locked as firmly as this kind of project needs.
    fix: For something that is deployed, commit a lock file and install from it. For a library, state ranges.
    guidance: |
      First decide whether this is deployed (a service, an application, a job) or published for others to depend on.
      What is deployed needs the same versions on every install: a lock file, requirements pinned with `==`,
      go.sum, or Maven and Gradle versions with no ranges, `+` or SNAPSHOT. Fail if it has none, or if its
      Dockerfile or CI installs in a way that ignores the lock.
      A library or an installable command needs no lock file. It should state ranges; fail one that pins its
      runtime dependencies to exact versions for no stated reason (exact versions are normal in Go and Java).
      Do not judge whether versions are recent or vulnerable. If you cannot tell how the project is delivered,
      say so.
    start_from: {builtin: survey.dependencies.locking}
