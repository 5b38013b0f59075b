# Runs the workflow "Benchmarks" again when the label "slowdown accepted" is added or removed.
# It goes with pull-request.yml or shards.yml. It is a workflow of its own so that other labels
# cannot touch their check. Without it, and on a fork's pull request, re-run the check by hand.
name: Benchmark label

on:
  pull_request:
    types: [labeled, unlabeled]

permissions:
  actions: write
  pull-requests: read

jobs:
  tare-label:
    if: >-
      github.event.label.name == 'slowdown accepted' &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: ${{ github.workflow }}-${{ github.event.number }}
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          BRANCH: ${{ github.head_ref }}
          NUMBER: ${{ github.event.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
        run: |
          run=$(gh run list --workflow Benchmarks --event pull_request --branch "$BRANCH" --commit "$COMMIT" \
            --limit 1 --json databaseId --jq '.[].databaseId')
          # A run that has yet to start will see the label by itself.
          if [ -z "$run" ]; then exit 0; fi
          # Only a run that has ended can be run again.
          until [ "$(gh run view "$run" --json status --jq .status)" = completed ]; do
            gh run cancel "$run" || true
            sleep 10
          done
          # After a push, running the old commit again would cancel the run of the new one.
          latest=$(gh api "repos/$GH_REPO/pulls/$NUMBER" --jq .head.sha)
          if [ "$latest" != "$COMMIT" ]; then exit 0; fi
          gh run rerun "$run"
