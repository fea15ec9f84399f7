id: layer-boundaries
title: Business rules do not depend on the machinery around them
pass: architecture
why: >-
  A rule that reads the HTTP request or calls a vendor cannot be tested without them, or reused from a job, a command
  or the next framework.
checks:
  - id: domain-is-independent
    expect: Domain and service code does not import the web layer, and domain code no database driver or vendor SDK.
    fix: Pass plain values in, and reach the outside through an interface that the inner layer owns.
    guidance: |
      Each lead is an import in a file whose path suggests an inner layer. The name may mislead, so first read the
      file and decide whether it holds business rules. Then see what it does with this import and any like it.
      Confirm when business rules read the request or session, shape an HTTP response, run SQL, or call a vendor
      directly.
      Dismiss when the file is really an adapter, a handler or wiring code; when it takes only a constant, a plain
      value type or a mapping annotation; when the project plainly uses active records as its design; or when the
      project is itself a web or database library, so that this is its subject.
      If you cannot tell what the file is for, say so.
    leads: {builtin: architecture.layer_boundaries.outward_imports}
  - id: dependencies-point-inward
    severity: minor
    expect: Lower-level folders do not import the higher-level code that uses them.
    fix: Move the shared piece down, or let the higher layer pass it in.
    guidance: |
      Work out the order of the folders from their contents and from any architecture notes: entry points and user
      interface on top, then use cases, then storage and general-purpose code. The starting points show one import
      for each pair of folders.
      Fail only for an import that you can cite, where a lower folder takes behaviour or state from a higher one:
      storage importing a route, a general library importing one feature.
      An adapter that imports the interface it implements points inward. So does an entry point that imports
      everything, and a package's index that re-exports its parts. Folders of equal rank may use each other.
      If the folders have no order that you can defend, the check does not apply.
    start_from: {builtin: architecture.layer_boundaries.folder_dependencies}
