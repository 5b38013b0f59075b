# Comments on pull requests from forks, whose own token is read-only.
# It has the right to write, so it must never check out or run their code.
# It must be on the default branch, and name the measuring workflow under "workflows".
name: Benchmark comment

on:
  workflow_run:
    workflows: [Benchmarks]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency:
  group: ${{ github.workflow }}-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  tare-comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # If the action is a folder of this repository, add actions/checkout here. Give it
      # no ref, so that it takes the default branch and not the fork's.
      - uses: actions/download-artifact@v8
        with:
          # Unlike a name, a pattern may match nothing.
          pattern: tare
          path: ${{ runner.temp }}/from-fork
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # tare asks GitHub which pull request the run was for. The artifact has no say in that.
      - uses: YOUR_ORG/tare@main
        with:
          command: comment
          files: ${{ runner.temp }}/from-fork
