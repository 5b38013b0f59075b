# In place of pull-request.yml: four machines measure, and one job gates and comments.
# The check to require is "tare-merge".
name: Benchmarks

# Add no paths here, since a required check that never starts blocks the merge. Add no label events
# either: a run that skips its jobs would replace this one's check. label.yml handles labels.
on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tare-shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: YOUR_ORG/tare@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/tare
          if-no-files-found: ignore
          overwrite: true

  tare-merge:
    needs: tare-shard
    # A required check that is skipped counts as passed. So this always runs, and refuses a missing shard.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - uses: YOUR_ORG/tare@main
        with:
          command: merge
          files: ${{ runner.temp }}/shards
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: tare
          path: ${{ runner.temp }}/tare
          if-no-files-found: ignore
          overwrite: true
