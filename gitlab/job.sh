#!/usr/bin/env bash
# The jobs of examples/gitlab. Usage: job.sh measure|shard|merge|note [FLAGS FOR TARE]
# install.sh puts this file beside the program. It keeps to bash 3.2, which macOS has.
set -euo pipefail

fail() {
  echo "tare: $*" >&2
  exit 2
}

shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
has_commit() { git cat-file -e "$1^{commit}" 2>/dev/null; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# Sets base to the commit that HEAD differs from by the merge request alone.
pick_base() {
  case ${CI_MERGE_REQUEST_EVENT_TYPE:-} in
  # HEAD is the source branch, which lacks whatever the target has gained since it began.
  detached) base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-} ;;
  # HEAD was made on top of the target, or of the train's car in front. Its first parent
  # would not do: a train that fast-forwards rebases the commits, and adds no merge.
  merged_result | merge_train) base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-} ;;
  *) fail "this job needs a merge request pipeline; keep the rules that the example gives it" ;;
  esac
  [[ $base =~ ^[0-9a-f]{40,64}$ ]] || fail "GitLab names no base commit for this pipeline; run a new one"
  if ! has_commit "$base" && shallow; then
    # A server may refuse a commit that no ref names. Base is in HEAD's history, even in a fork.
    fetch --depth=1 origin "$base" || fetch --unshallow origin "$(git rev-parse HEAD)" || true
  fi
  has_commit "$base" || fail "cannot fetch the base commit $base; set the variable GIT_DEPTH to 0"
}

# Sets base, and ends the job if there is nothing to measure.
prepare() {
  # It is here only if the variable has no environment scope, and the measured code has no use for it.
  unset GITLAB_TOKEN
  # The runner has put the program and the caches here, and they are no part of the project.
  echo '*' >"$folder/.gitignore"
  # A runner that is not root could not clear a read-only module cache from the project's folder.
  if [[ ${GOMODCACHE:-} == "$CI_PROJECT_DIR"/* ]] && command -v go >/dev/null; then
    GOFLAGS="$(GOTOOLCHAIN=local go env GOFLAGS) -modcacherw"
    export GOFLAGS
  fi
  rm -rf "$report"
  pick_base
  if [[ $(git rev-parse "$base^{tree}") == "$(git rev-parse 'HEAD^{tree}')" ]]; then
    echo "Nothing to measure: the merge request changes no file."
    exit 0
  fi
}

# Sets gate to the flags of the job that gives the verdict.
set_gate() {
  mkdir -p "$report"
  gate=(--out "$report/tare.json" --out "$report/tare.html" --out "$report/tare.xml")
  # GitLab joins the labels with commas, and allows none in a label.
  if [[ -n $label && ,${CI_MERGE_REQUEST_LABELS:-}, == *,"$label",* ]]; then
    gate+=(--accept "the merge request has the label \"$label\"")
  fi
}

note() {
  if [[ ! -f $report/tare.json ]]; then
    echo "The pipeline left no analysis to post."
    exit 0
  fi
  # The runner puts the certificates of a GitLab with its own authority into this file.
  if [[ -n ${CI_SERVER_TLS_CA_FILE:-} ]]; then export SSL_CERT_FILE=${SSL_CERT_FILE:-$CI_SERVER_TLS_CA_FILE}; fi
  exec "$program" comment "$report/tare.json" "$@"
}

[[ -n ${CI_PROJECT_DIR:-} ]] || fail "this script is for GitLab's jobs; elsewhere, run tare itself"
folder=$CI_PROJECT_DIR/.tare
program=$folder/bin/tare
report=$folder/report
label=${TARE_CI_LABEL:-}
# tare would take these for settings that it does not know.
unset TARE_CI_URL TARE_CI_REF TARE_CI_LABEL

# Each job measures HEAD, not the working tree, in which earlier commands may have left files.
case ${1:-} in
measure)
  prepare
  set_gate
  exec "$program" ab "$base" HEAD "${gate[@]}" "${@:2}"
  ;;
shard)
  prepare
  # GitLab unpacks the artifacts of all shards into one folder, so each needs a name of its own.
  index=${CI_NODE_INDEX:-1}
  mkdir -p "$folder/shards"
  exec "$program" ab "$base" HEAD --shard "$index/${CI_NODE_TOTAL:-1}" --fail-on none \
    --out "$folder/shards/$index.json" "${@:2}"
  ;;
merge)
  prepare
  shards=("$folder"/shards/*.json)
  [[ -f ${shards[0]} ]] || fail "no shard left an analysis; see the logs of their jobs"
  set_gate
  exec "$program" merge "${shards[@]}" "${gate[@]}" "${@:2}"
  ;;
note) note "${@:2}" ;;
*) fail "the first argument must be measure, shard, merge or note" ;;
esac
