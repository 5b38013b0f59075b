# Publishes what .goreleaser.yaml describes when a tag such as v1.2.0 is pushed.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: write # to make the release

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # GoReleaser reads the tags
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          # go.mod names the oldest Go that works. A release should have that line's latest fixes.
          go-version: "1.26"
          check-latest: true
          cache: false # nothing that another run stored goes into a release
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: v2.11.2 # the one that .ci/harnesses installs for the tests
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
