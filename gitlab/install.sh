#!/usr/bin/env bash
# Puts tare and job.sh into the project's .tare/bin, which GitLab hands to the pipeline's other jobs.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$CI_PROJECT_DIR/.tare
commit=$(git rev-parse HEAD)
installed=$folder/installed/$commit
if [[ ! -x $installed/tare ]]; then
  rm -rf "$folder/installed"
  CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off GOFLAGS='' GOEXPERIMENT='' GOOS='' GOARCH='' \
    go build -buildvcs=false -o "$installed/tare" ./cmd/tare
fi
mkdir -p "$folder/bin"
cp "$installed/tare" gitlab/job.sh "$folder/bin"
