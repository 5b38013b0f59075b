#!/usr/bin/env bash
# Runs tare ab or tare merge, and exits with its status.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

[[ $INPUT_KEY =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$ ]] || fail "key must be up to 64 letters, digits, underscores, dots and dashes"
out=$RUNNER_TEMP/tare/$INPUT_KEY
mkdir -p "$RUNNER_TEMP/tare"
rm -f "$out.json" "$out.html"

case $INPUT_COMMAND in
ab)
  # HEAD, not the working tree: earlier steps may have left files there.
  args=(ab "$BASE_COMMIT" HEAD)
  ;;
history)
  # Every benchmark needs its point, and the steps are the gate.
  args=(ab "$BASE_COMMIT" HEAD --all --fail-on none)
  ;;
merge)
  find_input_files
  [[ ${#files[@]} -gt 0 ]] || fail "there is no shard in $INPUT_FILES"
  args=(merge "${files[@]}")
  ;;
*) fail "command must be ab, merge, comment or history" ;;
esac
args+=(--out "$out.json")
if [[ -n $INPUT_SHARD ]]; then
  args+=(--shard "$INPUT_SHARD" --fail-on none)
else
  args+=(--out "$out.html")
fi
if [[ -n $ACCEPTING_LABEL ]]; then
  args+=(--accept "the pull request has the label \"$ACCEPTING_LABEL\"")
fi
add_input_args

status=0
run_tare "${args[@]}" || status=$?
[[ -f $out.json ]] || exit "$status"

# Prints a number or truth value of the analysis's gate. tare writes one key a line, and not every runner has jq.
gate() { sed -n -e '/^ "gate": {/,/^ }/!d' -e "s/^  \"$1\": \([0-9a-z.+-]*\),\{0,1\}\$/\1/p" "$out.json"; }

if [[ $status -gt 1 ]]; then
  outcome=error
elif [[ $(gate inconclusive) == true ]]; then
  outcome=inconclusive
elif [[ $status -eq 0 ]]; then
  outcome=passed
else
  outcome=failed
fi
if [[ $outcome == inconclusive && $status -eq 1 ]]; then
  echo "::error title=tare is inconclusive::A slowdown cannot be ruled out. The log names a budget that would do."
fi
bound=$(gate bound)
output analysis "$out.json"
output outcome "$outcome"
output bound "${bound#null}"
exit "$status"
