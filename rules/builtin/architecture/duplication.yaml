id: duplication
title: Logic is written once
pass: architecture
severity: minor
why: A fix is made in the copy where the fault was seen, and the others keep it.
checks:
  - id: little-duplication
    expect: Only a small share of production code repeats other code, local names and layout aside.
    fix: Keep one copy as a function, and pass in what differs.
    probe: {builtin: architecture.duplication.duplicated_share, options: {min_lines: 8, max_share: 0.05}}
  - id: copies-are-not-one-logic
    expect: The longest repeated passages are not one rule or algorithm kept in two places.
    fix: Move the passage into one function that both places call.
    guidance: |
      Each lead repeats the lines that its note names. Read both, with the code around them.
      Confirm when a change to one would have to be made to the other: the same calculation, validation or protocol.
      Dismiss when the two are meant to change apart (a frozen API version or file format), when they cannot share
      code (separately shipped programs, overloads for primitive types, sync and async twins), or when they are only
      declarations or set-up that a framework demands.
      If you cannot tell whether they must stay in step, say so.
    leads: {builtin: architecture.duplication.largest_copies, options: {min_lines: 8}}
