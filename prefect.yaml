# `prefect deploy --all` registers these on a Prefect server of your own; `repojudge serve` registers the same four.
# Workers import the flows from the installed package, so there is no code to pull. See docs/service.md.
name: repojudge
pull: []

deployments:
  - name: on-demand
    entrypoint: repojudge.flows.triggers.repository_flow
    work_pool: &pool
      name: repojudge

  # It gets one schedule for each `repojudge repo add --cron`, from `serve` or from the recovery deployment.
  - name: scheduled
    entrypoint: repojudge.flows.triggers.repository_flow
    work_pool: *pool

  # The outbox starts it for webhooks, the API and the dashboard.
  - name: webhook
    entrypoint: repojudge.flows.evaluate.evaluate_flow
    work_pool: *pool

  - name: recovery
    entrypoint: repojudge.flows.triggers.sweep_flow
    work_pool: *pool
    schedules:
      - interval: 600
