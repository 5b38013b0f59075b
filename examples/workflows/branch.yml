# Measures each push to main, and each week's changes together, which finds
# slowdowns that add up. The results are in the job summary.
name: Benchmarks of main

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      base:
        description: Branch, tag or full commit ID to compare with

permissions:
  contents: read

jobs:
  tare-branch:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: YOUR_ORG/tare@main
        with:
          base: ${{ inputs.base }}
          since: 7 days
          args: --budget 10m
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: tare
          path: ${{ runner.temp }}/tare
          if-no-files-found: ignore
          overwrite: true
