id: change-plan
title: The module can be changed safely
pass: plan
why: Tests that pin today's behaviour, right or wrong, show what a change has altered.
applies_when: ['*.php', '*.inc', '*.java']
checks:
  - id: behaviour-pinned
    expect: Tests assert the result of each main branch of the module.
    guidance: |
      Look for the module's tests and read them. A test that only builds the object, or asserts nothing about a
      result, pins nothing. Use the earlier rules' responsibilities and dependencies to propose the first tests: each
      records what the code does now, oddities included, and not what it ought to do. Propose no change to the code.
    fix: Write the tests in `first_tests` before any other change.
    start_from: ['*.php', '*.inc', '*.java']
fields:
  risks:
    type: list
    description: What a change is likely to break, or what is already unsafe, worst first. Cite the code of each.
    max: 10
    items:
      type: object
      fields:
        risk: {type: text, required: true}
        severity: {type: enum, values: [high, medium, low], required: true}
  first_tests:
    type: list
    description: The characterisation tests to write first, in order. Cite the branch that each one pins.
    max: 10
    items:
      type: object
      fields:
        given: {type: text, description: 'The input, and what must be faked.', required: true}
        then: {type: text, description: What the code does today., required: true}
