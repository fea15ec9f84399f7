id: docs-match-code
title: The README describes the code as it is now
pass: synthesis
severity: minor
why: A reader trusts the docs, so a stale instruction costs more time than a missing one.
checks:
  - id: commands-exist
    expect: The scripts, tasks and files that the README's commands run exist.
    fix: Update the command, or restore what it runs.
    probe: {builtin: synthesis.docs_match_code.missing_commands}
  - id: paths-exist
    expect: The repository's files and folders that the README names exist.
    fix: Update the path, or remove the sentence.
    probe: {builtin: synthesis.docs_match_code.missing_paths}
  - id: behaviour-matches
    severity: major
    expect: What the README says the software does is what the code does.
    fix: Correct whichever of the two is wrong, and run the README's samples in a test.
    guidance: |
      Pick up to five claims that a new user would rely on first and that code can settle: names and arguments in
      a sample, flags, environment variables, defaults, routes. Find the code behind each.
      Fail when the code contradicts a claim: the name does not exist, the default differs, the option is never
      read. Cite the README's line and the code's. Before you call a name missing, search for it exactly; it may
      be re-exported, inherited, or built from a prefix.
      Features that the README leaves out, simplified samples, and claims about speed or other projects do not
      count. When you pass, say which claims you checked. If it makes no such claim, the check does not apply.
    start_from: {builtin: synthesis.docs_match_code.claims}
