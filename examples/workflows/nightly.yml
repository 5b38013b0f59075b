# Measures main against a pinned revision every night, keeps each run as a file
# on the branch tare-history, and publishes the dashboard on GitHub Pages.
name: Nightly benchmarks

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tare-nightly:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    outputs:
      dashboard: ${{ steps.tare.outputs.dashboard }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the history is ordered by ancestry
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - id: tare
        uses: YOUR_ORG/tare@main
        with:
          command: history
          base: v1.0.0 # the pinned revision; move it now and then, as at a release
          runner: ubuntu-latest
          args: --budget 20m
          changes-args: --fail-on worse
      - uses: actions/upload-pages-artifact@v5
        if: ${{ !cancelled() && steps.tare.outputs.dashboard != '' }}
        with:
          path: ${{ steps.tare.outputs.dashboard }}

  tare-pages:
    needs: tare-nightly
    if: ${{ !cancelled() && needs.tare-nightly.outputs.dashboard != '' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
