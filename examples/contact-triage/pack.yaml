name: contact-triage
version: 1
# A message that fails a check is routed differently; it does not fail the run.
gate: {fail_on: none, min_score: 0}
passes:
  - {id: main, max_turns: 3}
