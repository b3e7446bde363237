# Deployments for a Prefect work pool. docs/prefect.md shows how to use this file.
# Workers need seedbed installed, and the workspace on a file system that they can all reach.

name: seedbed

# Nothing is fetched: the flows come from the installed package.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $SEEDBED_WORKSPACE }}"

definitions:
  work_pool: &pool
    name: seedbed
    job_variables:
      env:
        SEEDBED_WORKSPACE: "{{ $SEEDBED_WORKSPACE }}"
        DO_NOT_TRACK: "1"
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"

deployments:
  - name: grow
    entrypoint: seedbed.flows.grow.grow
    work_pool: *pool

  - name: bootstrap
    entrypoint: seedbed.flows.bootstrap.bootstrap
    work_pool: *pool

  - name: evaluate
    entrypoint: seedbed.flows.evaluate.evaluate
    work_pool: *pool

  - name: index
    entrypoint: seedbed.flows.index.index
    work_pool: *pool

  - name: refresh
    entrypoint: seedbed.flows.refresh.refresh
    work_pool: *pool
    # schedules:
    #   - cron: "0 6 * * *"
    #     timezone: Europe/Paris
