# Measures each pull request, comments on it, and fails if it is slower.
# The check to require is "tare".
name: Benchmarks

# Add no paths here, since a required check that never starts blocks the merge. Add no label events
# either: a run that skips its jobs would replace this one's check. label.yml handles labels.
on:
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

# An older run must not write over the comment of a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: YOUR_ORG/tare@main
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: tare
          path: ${{ runner.temp }}/tare
          if-no-files-found: ignore
          overwrite: true
