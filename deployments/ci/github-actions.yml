# Save as .github/workflows/repojudge.yml. Set the variable REPOJUDGE_PACKAGE to what pip should install:
# the URL of a wheel, or git+URL@COMMIT of your checkout.
name: repojudge
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  evaluate:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # the baseline needs history
          persist-credentials: false
      - run: pipx install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.REPOJUDGE_PACKAGE }}
      # Fails on new findings only, and by the base branch's policy.
      - run: >-
          repojudge evaluate . --baseline "$BASE"
          --format sarif --output "$RUNNER_TEMP/repojudge.sarif"
          --format markdown --output "$GITHUB_STEP_SUMMARY"
        env:
          REPOJUDGE_POLICY_REF: ${{ env.BASE }}
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: ${{ runner.temp }}/repojudge.sarif
