#!/usr/bin/env bash
# Builds tare from the action's own sources, unless a release or the cache has brought it.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

program=$(bash "$(dirname "$0")/install.sh" build "$RUNNER_TEMP/tare-program") ||
  fail "cannot build tare; see the log. If Go is missing, run actions/setup-go first"
output program "$program"
