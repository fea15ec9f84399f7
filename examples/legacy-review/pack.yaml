name: legacy-review
version: 1
# The findings are proposals for whoever must change the module, so they do not fail the run.
gate: {fail_on: none, min_score: 0}
passes:
  - id: understand
  - {id: plan, after: [understand]}
