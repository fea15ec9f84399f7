id: transactions
title: Related writes succeed or fail together
pass: reliability
why: A crash between two writes, or a message that arrives twice, leaves data that no code expects.
checks:
  - id: atomic-writes
    expect: Writes that belong together share a transaction, and no message announces a write that may not happen.
    fix: Put the writes in one transaction. Send messages after the commit, or through an outbox table.
    guidance: |
      Each lead is a function that makes several writes with no transaction in sight, or that both writes and
      sends a message. Imagine that the process dies between the two steps. Check whether a caller, a decorator or
      a setting opens a transaction around the function.
      Confirm when the half-done state breaks something that must hold (money leaves one account and reaches none,
      an order has no lines), or when a message goes out before a commit that can still fail.
      Dismiss when a transaction covers the writes, when they are alternatives or independent of each other, when
      running the function again repairs the state, or when the second step is a courtesy that may be lost.
      If you cannot find how the function is called, say that you cannot tell.
    leads: {builtin: reliability.transactions.split_writes}
  - id: safe-to-redeliver
    expect: Handling the same message, job or webhook twice has the same effect as handling it once.
    fix: Record each message's ID under a unique key in the same transaction as its effect, or make the write an upsert.
    guidance: |
      Each lead handles a queue message, a background job or a webhook. All of these can be delivered twice. Read
      what the handler does, through the functions that it calls.
      Confirm when a second delivery would charge, credit, count or insert again.
      Dismiss when the handler records and checks the message's ID, passes an idempotency key, relies on a unique
      constraint, only sets a state to a given value, or only reads.
      If the effect is in a system that you cannot see, say that you cannot tell.
    leads: {builtin: reliability.transactions.consumers}
