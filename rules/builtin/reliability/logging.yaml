id: logging
title: Logs hold no secrets, and no debugging aids are left in
pass: reliability
why: Logs are kept longer and read more widely than the data they describe, and a breakpoint hangs a server.
checks:
  - id: no-debugger
    expect: No breakpoint, debugger statement or dump-and-die call is left in production code.
    fix: Remove the statement.
    probe: {builtin: reliability.logging.debuggers}
  - id: no-sensitive-data
    expect: Passwords, tokens, keys and personal data are not written to logs.
    fix: Log an ID or a masked form, and name the fields to log instead of logging whole requests.
    guidance: |
      Each lead logs a value whose name suggests a secret or personal data, or a whole set of headers, cookies or
      request fields. Find what the value really holds, and whether the logger masks it.
      Confirm when a password, session or API token, private key, card number, government ID or a person's contact
      details would be written in full, at any log level.
      Dismiss when the value is masked, hashed or only an ID, when a configured filter removes it, when the name
      misleads (a parser's token, a page token), or when a command prints a new credential for the person who
      asked for it.
      If you cannot learn what the value holds, say that you cannot tell.
    leads: {builtin: reliability.logging.sensitive_values}
