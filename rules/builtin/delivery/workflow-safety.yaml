id: workflow-safety
title: GitHub workflows cannot be turned against the project
pass: delivery
severity: major
why: A workflow holds the keys to the repository and its releases, and runs on events that strangers can cause.
checks:
  - id: workflows-parse
    expect: Each workflow is valid YAML with a trigger and jobs.
    fix: Correct the line that is named. GitHub does not run a workflow that it cannot read.
    probe: {builtin: delivery.workflow_safety.malformed}
  - id: actions-pinned
    severity: minor
    expect: Each action and reusable workflow from elsewhere is pinned to a full commit hash or an image digest.
    fix: "Write `uses: owner/action@<40-character commit> # v1.2.3`, and let an update tool move the pin."
    probe: {builtin: delivery.workflow_safety.unpinned_actions}
  - id: token-permissions
    expect: Each job's token has declared permissions, and never write-all.
    fix: "Put `permissions: {contents: read}` at the top of the workflow, and widen it only in jobs that need more."
    probe: {builtin: delivery.workflow_safety.broad_permissions}
  - id: no-script-injection
    expect: No script is built from a title, a branch name or other text that a stranger can write.
    fix: Pass the text through `env:` and use it as a quoted shell variable.
    probe: {builtin: delivery.workflow_safety.script_injection}
  - id: no-fork-code
    expect: No workflow with a privileged trigger runs code from a fork.
    fix: Build and test forks under `pull_request`. In the privileged workflow, treat their files as data only.
    guidance: |
      `pull_request_target`, `workflow_run` and `issue_comment` run with secrets and a token that can write, even
      when a fork caused the event. Each lead is a step that may fetch that fork's code or artifacts. Read the rest
      of the job.
      Confirm when a later step executes what was fetched: a build, tests, a package install (install scripts
      run), a linter that loads the checkout's configuration, a local action, or a downloaded script.
      Dismiss when the ref is the base branch, when the files are only read as data, or when a condition limits
      the job to this repository's own branches, to maintainers, or to an environment that needs approval.
      A check for a label is not enough, because the fork can push again after it is applied.
    leads: {builtin: delivery.workflow_safety.fork_code}
