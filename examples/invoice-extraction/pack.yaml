name: invoice-extraction
version: 1
requires_human_approval: true
gate: {fail_on: major, min_score: 0}
passes:
  - {id: main, max_turns: 3}
