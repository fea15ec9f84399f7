id: llm-isolation
title: Calls to a language model are contained
pass: reliability
why: A provider can be slow, down or costly, and the product must be able to limit it, replace it or do without it.
checks:
  - id: calls-contained
    expect: Provider calls go through one module, with a timeout, a cap on output and a way to switch them off.
    fix: Put the provider behind one interface that sets a timeout and a token cap, and that a setting can disable.
    guidance: |
      Each lead calls a model provider; its note says which limits were not seen in that file. Look for them where
      the client is made and in the settings.
      Confirm when handlers or business logic call the provider's SDK directly, when a call has no timeout of the
      project's choosing or no cap on tokens, or when nothing short of a code change can stop the calls.
      Dismiss a call inside the one adapter that the rest of the code uses, when a timeout and a cap apply to it
      and a setting (a flag, an absent key or another implementation) switches it off.
      If the client is built in code that you cannot read, say that you cannot tell.
    leads: {builtin: reliability.llm.provider_calls}
  - id: no-keys-in-browser
    expect: No provider client is made to run in a browser with a key that is built into the page.
    fix: Call the provider from your server, and have the page call that.
    probe: {builtin: reliability.llm.browser_keys}
