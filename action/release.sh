#!/usr/bin/env bash
# Takes the binary of the action's own release, if there is one. The output found says so.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

install=$(dirname "$0")/install.sh
args=(release "$RUNNER_TEMP/tare-program")
# The runner unpacks an action into _actions/OWNER/NAME/REF. Inside a composite action,
# github.action_ref and github.action_repository may name another action, or none.
if [[ ${GITHUB_ACTION_PATH//\\//} =~ /_actions/([^/]+/[^/]+)/(.*[^/])/?$ ]]; then
  args+=("$GITHUB_SERVER_URL/${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}")
fi

status=0
bash "$install" "${args[@]}" || status=$?
case $status in
0) output found true ;;
3) output found false ;;
*) fail "cannot install the release's binary; see the log" ;;
esac
key=$(bash "$install" key)
output key "$key"

# A pull request's entries serve only that pull request. Events such as issue_comment may run
# a stranger's code with the default branch's cache, which every job reads. A merge group's is never read again.
case $GITHUB_EVENT_NAME in
pull_request | push | schedule | workflow_dispatch) output may-save true ;;
esac
