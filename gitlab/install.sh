#!/usr/bin/env bash
# Puts tare and job.sh into the project's .tare/bin, which GitLab hands to the pipeline's other jobs.
set -euo pipefail
cd "$(dirname "$0")/.."

installed=$CI_PROJECT_DIR/.tare/installed
bin=$CI_PROJECT_DIR/.tare/bin
no_release=3

status=0
program=$(bash action/install.sh release "$installed" "$TARE_CI_URL" "$(git rev-parse HEAD)") || status=$?
case $status in
0) ;;
"$no_release") program=$(bash action/install.sh build "$installed") ;;
*) exit "$status" ;;
esac
mkdir -p "$bin"
cp "$program" gitlab/job.sh "$bin"
