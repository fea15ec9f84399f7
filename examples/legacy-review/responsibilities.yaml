id: responsibilities
title: The module's jobs are known
pass: understand
why: A module can be split or replaced only once all that it does is known.
applies_when: ['*.php', '*.inc', '*.java']
checks:
  - id: one-job
    expect: The module has one reason to change.
    guidance: |
      List what the module does in the business's words, from its code and not its comments, which may be stale.
      Pricing, storage, rendering and sending mail are separate jobs. Several steps of one calculation are one job,
      and so is passing work to collaborators. Fail only if you can cite the code of two jobs.
    fix: Pin the behaviour with tests, then move one job at a time behind an interface of its own.
    start_from: ['*.php', '*.inc', '*.java']
fields:
  responsibilities:
    type: list
    description: Each job that the module does, in one sentence. Cite the code of each.
    max: 10
