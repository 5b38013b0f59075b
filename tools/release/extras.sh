#!/usr/bin/env bash
# Writes into extras/ what a release holds beside the program: its completions, and its libraries' licences.
# GoReleaser runs it before it builds.
set -euo pipefail
cd "$(dirname "$0")/../.."
rm -rf extras
mkdir -p extras/completions/{unix,powershell}

# With the release's own flag, the packages are compiled once for both.
go build -trimpath -ldflags='-s -w' -o extras/tare ./cmd/tare
extras/tare completion bash >extras/completions/unix/tare.bash
extras/tare completion zsh >extras/completions/unix/_tare
extras/tare completion fish >extras/completions/unix/tare.fish
extras/tare completion powershell >extras/completions/powershell/tare.ps1

# Prints the name and the folder of each module that is linked into the program on any system.
libraries() {
  echo "Go $(go env GOROOT)"
  for os in linux darwin windows; do
    GOOS=$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/tare
  done | sort -u
}

libraries | while read -r name folder; do
  find "$folder" -maxdepth 2 -type f ! -name '*.go' ! -path "$folder/testdata/*" \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -ipath "$folder/*licenses/*" \) |
    sort | while read -r file; do
    printf '\n==== %s: %s\n\n' "$name" "${file#"$folder/"}"
    cat "$file"
  done
done >extras/THIRD_PARTY_LICENSES
