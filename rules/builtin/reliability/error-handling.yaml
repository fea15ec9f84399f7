id: error-handling
title: Errors are handled or passed on, never lost
pass: reliability
why: A lost error turns a failure that could be fixed in minutes into wrong data that is found weeks later.
checks:
  - id: no-swallowed-errors
    expect: No catch-all is empty without a comment that says why.
    fix: Catch the one error that you expect, or log it, or say in a comment why it is safe to ignore.
    probe: {builtin: reliability.error_handling.swallowed}
  - id: no-return-from-finally
    severity: minor
    expect: No finally block returns, which would discard an error on its way up.
    fix: Move the return after the try statement.
    probe: {builtin: reliability.error_handling.return_from_finally}
  - id: broad-catches-justified
    expect: Code that catches every error and carries on does not pass a failure off as success.
    fix: Catch only the errors that you can handle, and report the rest to the caller.
    guidance: |
      Each lead catches every kind of error, or drops an error value, and does not raise it again. Read what was
      attempted, and what the caller does with the result.
      Confirm when a failure then looks like success or like ordinary emptiness, and that matters: a write that is
      reported as done, an outage that reads as "no records", a permission check that lets the caller through.
      Dismiss a boundary that records the error and reports failure (a request handler, a worker loop, main),
      best-effort work whose loss is harmless (metrics, a cache, clean-up), and a test of whether something works.
      If the harm depends on a caller that you cannot find, say that you cannot tell.
    leads: {builtin: reliability.error_handling.broad_catches}
  - id: cause-kept
    severity: minor
    expect: An error that replaces another keeps the original as its cause.
    fix: Pass the caught error as the cause (`from error`, `{cause}`, `%w`, or the constructor's argument).
    guidance: |
      Each lead raises or returns a new error while handling another, and does not pass the first one on.
      Confirm when the first error could have had several causes (I/O, the network, a database) and nothing
      records it, so that whoever reads the log cannot learn what went wrong.
      Dismiss when the original is logged or attached nearby, when it is hidden from an outside caller on purpose,
      or when the new message already says all that it could, as with a failed lookup or number conversion.
    leads: {builtin: reliability.error_handling.lost_causes}
