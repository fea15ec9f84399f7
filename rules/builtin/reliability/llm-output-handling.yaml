id: llm-output-handling
title: A language model's output is treated as untrusted input
pass: reliability
why: A model can return anything, and whoever writes part of its prompt can choose what.
checks:
  - id: output-validated
    expect: Model output is validated before code acts on it, and is never executed or shown as raw HTML.
    fix: Parse the output into a schema with bounds, choose actions from a fixed list, and escape it for display.
    guidance: |
      Each lead calls a language model. Follow the reply to where it is used, through callers if it is returned.
      Confirm when it is run as code, SQL or a command, used as a path or URL, written as raw HTML, or parsed and
      then stored or acted on with no check of its fields. Parsing JSON is not validation, and neither is an
      instruction in the prompt.
      Dismiss when it is checked against a schema or a fixed list, only stored or shown as escaped text, run in a
      real sandbox, or approved by a person first.
      If it is returned to callers that you cannot find, say that you cannot tell.
    leads: {builtin: reliability.llm.output_uses}
  - id: output-not-executed
    expect: No function passes a model's reply straight to eval or to a shell.
    fix: Have the model choose from a fixed list of actions, or run its code in a sandbox.
    probe: {builtin: reliability.llm.executed_output}
