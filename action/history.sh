#!/usr/bin/env bash
# Adds an analysis to the history on a git branch, and then reports the steps and draws the dashboard.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

ref=refs/heads/$INPUT_BRANCH
git check-ref-format "$ref" || fail "history-branch is not the name of a branch"
[[ $ref != "$GITHUB_REF" ]] || fail "history-branch must not be the branch that is measured"
work=$(mktemp -d "$RUNNER_TEMP/tare-history.XXXXXX")
mkdir -p "$work/new/history" "$work/all"
# A throwaway runner's own name would start a new series every night.
run_tare history add --store "$work/new/history" --runner "${INPUT_RUNNER:-${RUNNER_ENVIRONMENT:-runner}-$RUNNER_OS-$RUNNER_ARCH}" \
  --branch "$GITHUB_REF_NAME" -- "$ANALYSIS"
file=$(basename "$work"/new/history/run-*.json)

# Runs git in a folder of $work with an index of its own, so that the checkout stays as it is.
git_dir=$(git rev-parse --absolute-git-dir)
git_in() (
  cd "$work/$1" && shift
  GIT_INDEX_FILE=$work/index git --git-dir="$git_dir" --work-tree=. -c core.sparseCheckout=false -c core.autocrlf=false \
    -c user.name=tare -c user.email=tare@invalid "$@"
)

# Puts the new file on top of the branch as it is now. Each run has a file of its own, so there is nothing to merge.
push_run() {
  local listed tree commit tip=
  listed=$(git ls-remote origin "$ref") || return
  if [[ -n $listed ]]; then
    git fetch --quiet --no-tags --no-recurse-submodules origin "$ref" && tip=$(git rev-parse FETCH_HEAD) || return
  fi
  git_in new read-tree "${tip:---empty}" || return
  # A job that is run again, or a push whose answer was lost, has nothing to add. Only the end of the file's name may differ.
  if [[ -n $(git_in new ls-files "history/${file%-*}-*") ]]; then return; fi
  git_in new add --force --ignore-removal . && tree=$(git_in new write-tree) || return
  commit=$(git_in new commit-tree --no-gpg-sign ${tip:+-p "$tip"} -m "Add a run of $(git rev-parse --short HEAD)" "$tree") || return
  git push --quiet --no-verify origin "$commit:$ref"
}

for ((try = 1; ; try++)); do
  if push_run 2>"$work/errors"; then break; fi
  if ((try == 30)) || grep -qE 'error: 403|Permission .*denied| declined' "$work/errors"; then
    cat "$work/errors" >&2
    fail "cannot push to $INPUT_BRANCH; the job needs the permission contents: write. The analysis is in $ANALYSIS"
  fi
  # Jobs that lost the race must not all come back at once.
  sleep "$((RANDOM % (1 + try / 3))).$((RANDOM % 10))"
done

git_in all checkout-index --all
run_tare history view --store "$work/all/history" --branch "$GITHUB_REF_NAME" --out "$RUNNER_TEMP/tare/dashboard"
output dashboard "$RUNNER_TEMP/tare/dashboard"
args=(history changes --store "$work/all/history" --branch "$GITHUB_REF_NAME" --out "$work/changes.md")
add_input_args
status=0
run_tare "${args[@]}" || status=$?
if [[ -f $work/changes.md && -n ${GITHUB_STEP_SUMMARY:-} ]]; then
  summary=$(head -c 500000 "$work/changes.md")
  # The suggested commands are run elsewhere, in a worktree of the branch as docs/guides/history-ci.md makes it.
  printf '%s\n' "${summary//"$work/all"/../tare-history}" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
