id: import-cycles
title: Modules do not depend on each other in circles
pass: architecture
why: >-
  Modules in a cycle work only when they happen to load in the right order, and none of them can be read, tested or
  reused without the rest.
checks:
  - id: no-cycles
    expect: No production modules import each other while they load. Type-only and deferred imports do not count.
    fix: Move what both modules need into a third, or pass it in from the caller.
    probe: {builtin: architecture.import_cycles.at_load_time}
  - id: no-hidden-tangles
    severity: minor
    expect: Deferred imports and lazily loaded classes do not hide parts that depend on each other.
    fix: Decide which part is the lower one, and have it call upward only through an interface or a callback.
    guidance: |
      Each lead closes a cycle that the language tolerates: an import inside a function, or an import between Java or
      PHP packages. Read both ends, and find out what each takes from the other.
      Confirm when two separate concerns call each other's logic (billing and orders, a model and its view), so that
      neither can change or be tested alone.
      Dismiss when both ends are one concept split for size (a tree and its nodes, a class and its builder), when a
      factory or registry loads its own plug-ins or defaults, or when the way back is only an exception, a constant
      or an interface.
      If you cannot find the way back, say that you cannot tell.
    leads: {builtin: architecture.import_cycles.hidden_tangles}
