#!/usr/bin/env bash
# Sets the output label to the label that accepts slowdowns, if the pull request has it.
#
# It asks GitHub, because a merge group's event has no labels, and a job that is run again gets its old event.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

number=$PULL_NUMBER
# Each pull request in a queue has a group of its own, whose base holds those ahead of it.
# So the slowdowns that are found are those of the one pull request that the branch is named after.
if [[ $GITHUB_EVENT_NAME == merge_group && $GITHUB_REF =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
  number=${BASH_REMATCH[1]}
fi
[[ -n $number && -n $INPUT_LABEL ]] || exit 0

# An issue has at most 100 labels. The token goes by standard input, to stay out of the list of processes.
address="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$number/labels?per_page=100"
answer=$(mktemp "$RUNNER_TEMP/tare-labels.XXXXXX")
if ! curl --fail --silent --show-error --location --retry 3 --max-time 30 --header @- --output "$answer" \
  "$address" <<<"Authorization: Bearer $GITHUB_TOKEN"; then
  echo "::warning title=tare::Cannot read the labels. The job needs curl, and the permission pull-requests: read."
  if [[ $EVENT_HAS_LABEL == true && $GITHUB_RUN_ATTEMPT == 1 ]]; then output label "$INPUT_LABEL"; fi
  exit 0
fi

# Not every runner has jq. A description cannot pass for a name, since its quotes are escaped.
quoted=$(printf '%s\n' "$INPUT_LABEL" | sed 's/[\\"]/\\&/g')
if grep -qiF -e "\"name\":\"$quoted\"" -e "\"name\": \"$quoted\"" "$answer"; then
  output label "$INPUT_LABEL"
fi
