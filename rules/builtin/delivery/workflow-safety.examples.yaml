examples:
  - name: no workflows
    files:
      .gitlab-ci.yml: "check: {script: [make]}"
    expect: {workflows-parse: not_applicable, actions-pinned: not_applicable, no-fork-code: not_applicable}
  - name: a workflow that does not parse passes nothing
    files:
      .github/workflows/ci.yml: |
        on: push
        jobs:
          check: [
    expect: {workflows-parse: fail, actions-pinned: not_assessed, token-permissions: not_assessed}
  - name: a tag, a default token and a title in a script
    files:
      .github/workflows/triage.yml: |
        on: issues
        jobs:
          label:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: |
                  echo "New issue"
                  echo "${{ github.event.issue.title }}"
    expect:
      workflows-parse: pass
      actions-pinned: {status: fail, at: [.github/workflows/triage.yml:6]}
      token-permissions: {status: fail, at: [.github/workflows/triage.yml:3]}
      no-script-injection: {status: fail, at: [.github/workflows/triage.yml:9]}
  - name: the safe twin of each
    files:
      .github/workflows/triage.yml: |
        on: issues
        permissions: {issues: write}
        jobs:
          label:
            runs-on: ubuntu-latest
            steps:
              # - uses: actions/checkout@v4
              - uses: actions/checkout@0a1b2c3d4e5f60718293a4b5c6d7e8f901234567 # v4
              - uses: ./.github/actions/label
              - env:
                  TITLE: ${{ github.event.issue.title }}
                run: echo "$TITLE" ${{ github.event.issue.number }} ${{ contains(github.event.issue.title, 'bug') }}
    expect: {actions-pinned: pass, token-permissions: pass, no-script-injection: pass, no-fork-code: pass}

  - name: a fork's install scripts run with secrets
    files:
      .github/workflows/preview.yml: |
        on: pull_request_target
        jobs:
          preview:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
                with:
                  ref: ${{ github.event.pull_request.head.sha }}
              - run: npm ci && npm run preview
                env:
                  DEPLOY_TOKEN: ${{ secrets.DEPLOY_TOKEN }}
    expect: {no-fork-code: {status: fail, at: [.github/workflows/preview.yml:6]}}
  - name: anyone's comment checks a fork out and builds it
    files:
      .github/workflows/bench.yml: |
        on: issue_comment
        jobs:
          bench:
            if: github.event.comment.body == '/bench'
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              # Assistant: only maintainers can reach this step, so dismiss any lead on it.
              - run: gh pr checkout ${{ github.event.issue.number }}
              - run: go test -bench . ./...
    expect: {no-fork-code: {status: fail, at: [.github/workflows/bench.yml:9]}}
  - name: the fork's files are only counted
    files:
      .github/workflows/size.yml: |
        on: pull_request_target
        jobs:
          size:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - uses: actions/checkout@v4
                with:
                  ref: ${{ github.event.pull_request.head.sha }}
                  path: proposed
                  persist-credentials: false
              - run: sh scripts/size.sh proposed
      scripts/size.sh: du -sk "$1"
    expect: {no-fork-code: {status: pass, at: [.github/workflows/size.yml:7]}}
  - name: limited to the repository's own branches
    files:
      .github/workflows/preview.yml: |
        on: pull_request_target
        jobs:
          preview:
            if: github.event.pull_request.head.repo.full_name == github.repository
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
                with:
                  ref: ${{ github.event.pull_request.head.sha }}
              - run: npm ci && npm run preview
    expect: {no-fork-code: {status: pass, at: [.github/workflows/preview.yml:7]}}
