name: builtin
version: 1
passes:
  - id: survey
  - id: architecture
    after: [survey]
  - id: security
    after: [survey]
  - id: reliability
    after: [survey]
  - id: tests
    after: [survey]
  - id: delivery
    after: [survey]
  - id: synthesis
    after: [architecture, security, reliability, tests, delivery]
