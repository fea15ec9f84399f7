id: project-layout
title: The tree holds sources only, in folders that show the design
pass: survey
severity: minor
why: Stray output goes stale, bloats every clone and can leak data. Clear folders tell a newcomer where things go.
fields:
  entry_points:
    type: list
    items: {type: text}
    max: 8
    description: The paths of the files where a program starts or, for a library, its public interface.
  layers:
    type: list
    items: {type: text}
    max: 8
    description: "The main parts, outermost first, each as its folder and its job: `api/: HTTP handlers`."
checks:
  - id: no-build-output
    severity: major
    expect: No build output, installed packages, caches or compiled programs are committed.
    fix: Remove them with `git rm -r --cached`, add them to .gitignore, and build or fetch them when needed.
    probe: {builtin: survey.project_layout.build_output}
  - id: no-dumps
    expect: No databases, dumps, logs or editor backups are committed outside tests and examples.
    fix: Remove the file and ignore it. If it held personal data or credentials, purge it from the history too.
    probe: {builtin: survey.project_layout.dumps}
  - id: no-conflict-markers
    severity: major
    expect: No source or configuration file holds the markers of an unresolved merge.
    fix: Keep the side that is right, and delete the other with the three marker lines.
    probe: {builtin: survey.project_layout.conflict_markers}
  - id: ignore-file
    expect: An ignore file keeps local and generated files out of version control.
    fix: Add a .gitignore that covers build output, installed packages and .env files.
    probe: {builtin: survey.project_layout.ignore_file}
  - id: shows-architecture
    expect: Folder and file names show what the parts are and where new code belongs.
    fix: Group files by feature or by layer, name each group for its job, and delete superseded copies.
    guidance: |
      List the source folders and open an entry point or two. Ask whether a newcomer could guess where a given
      feature lives. Either grouping, by feature or by layer, is fine, and so is a framework's own convention.
      A flat package is right for a small project, and usual for a Go library of any size.
      Fail only for something that you can point at: superseded copies beside live code (`api_old`, `final2`),
      most of the logic in grab-bags named `utils` or `misc`, one concern scattered over unrelated folders, or
      folders whose names contradict what they hold. Cite the files. A layout that you would merely have done
      differently passes.
    start_from: {builtin: survey.project_layout.outline}
