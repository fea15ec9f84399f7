id: input-validation
title: Request data is checked before it is used
pass: security
why: An unchecked value can name a file outside its folder, a server inside the network or a site that imitates yours.
checks:
  - id: targets-confined
    expect: Request data cannot choose an arbitrary file path, outbound URL or redirect target.
    fix: Resolve the path and check that it is inside its folder. Check hosts and redirect targets against a fixed list.
    guidance: |
      Each lead uses request data in a file path, the URL of an outbound call, or a redirect. Read everything
      between the request and that use, including any function that checks the value.
      Confirm when `../` or an absolute path can leave the intended folder, when the sender can choose the host
      that is called, or when they can send a browser to another site. Joining or normalising a path does not
      confine it. A substring test on a URL does not fix its host, and `//other.example` starts with a slash.
      Dismiss when the value is reduced to a base name or a number, looked up in a table, compared with a fixed
      list, or checked for containment after it is resolved; or when it only fills the query of a fixed URL.
      If the check is in code that you cannot read, say that you cannot tell.
    leads: {builtin: security.input_validation.targets}
  - id: entry-points-validate
    expect: Handlers check the type and range of what they are sent before they store it or act on it.
    fix: Declare a schema for each request body, with bounds, and pass on only the fields that it names.
    guidance: |
      You are given handlers that read a request. Read up to five, those that change state first, with the
      schemas, forms or middleware that they use.
      Fail when a handler stores or acts on fields that nothing has checked, and you can say what harm follows: a
      whole body copied into a record, a negative amount, an unbounded page size. Cite that handler.
      Pass when a schema, form, typed binding with constraints or explicit test covers what each handler uses.
      Validation in middleware or in the service that the handler calls counts. Do not fail for a missing length
      limit alone. A framework that only hands requests to its users' code is not applicable.
    start_from: {builtin: security.input_validation.entry_points}
