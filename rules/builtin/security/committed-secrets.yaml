id: committed-secrets
title: No credentials are committed
pass: security
severity: critical
why: Everyone who can read the repository, now or from its history, can use a credential that is in it.
checks:
  - id: no-secrets
    expect: There is no private key, provider token or filled .env file outside tests, examples and docs.
    fix: Revoke the credential first, since the history keeps it. Then read it from the environment or a secret store.
    probe: {builtin: security.committed_secrets.certain_secrets}
  - id: no-literal-credentials
    severity: major
    expect: No password, key or token that a real system accepts is written as a literal.
    fix: Change the credential, read it from the environment or a secret store, and refuse to start without it.
    guidance: |
      Each lead is a literal that looks like a credential. Its value is masked, so judge by its name, its file
      and how it is used; follow the name to where it is read.
      Confirm when production code or deployed configuration uses it to log in, sign or decrypt, including as the
      fallback for a missing environment variable. Confirm a provider's token in a test or a page of docs when
      the text around it shows that it is a working one.
      Dismiss a value that only serves a developer's own machine or a throwaway CI service, one that the program
      refuses in production, an identifier that is public by design (a publishable key, a client ID), and a
      name, label or pattern that is not itself a credential.
      If nothing shows where the value is used, say that you cannot tell. Never guess at the masked text.
    leads: {builtin: security.committed_secrets.possible_secrets}
