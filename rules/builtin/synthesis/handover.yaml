id: handover
title: A new team could take this over
pass: synthesis
severity: minor
why: People move on. What only they know leaves with them.
fields:
  fix_first:
    type: list
    items: {type: text}
    max: 3
    description: >-
      The three things to fix first, most urgent first, drawn from the earlier rules' results and your own
      reading. Each is one sentence that names a file. Give fewer if fewer are worth doing.
checks:
  - id: contributor-guide
    expect: A contributor guide, or a section of the README, says how to work on the project.
    fix: Add CONTRIBUTING.md with the steps from a fresh clone to passing tests.
    probe: {builtin: synthesis.handover.contributor_guide}
  - id: todo-density
    expect: TODO and FIXME notes are rare in production code.
    fix: Move the notes that matter to the issue tracker, and delete the rest.
    probe: {builtin: synthesis.handover.todo_density, options: {max_per_thousand_lines: 5, ignore_up_to: 4}}
  - id: ready
    severity: major
    expect: A new team could set up, change, test and ship the project without asking its authors.
    fix: Write down, or script, each step that now needs a particular person, machine or unlisted setting.
    guidance: |
      Picture a capable team that gets this repository and cannot reach its authors. Using the earlier rules'
      results and the pages for contributors, walk through their first week: set it up, learn which settings and
      services it needs, make a change, find out whether it broke anything, and ship it.
      Fail only for an obstacle that would stop them and that you can cite: a step that needs a named person or
      machine, a required file or package that is neither here nor obtainable, required settings whose meaning is
      written nowhere, or no way at all to check a change.
      Thin prose is fine where the project follows its ecosystem's conventions. Do not fail for findings that
      earlier rules have already reported, unless they block one of these steps. A rule that was not assessed
      is unknown, not passed.
    start_from: {builtin: synthesis.handover.first_day}
