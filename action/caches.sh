#!/usr/bin/env bash
# Names the two things that are cached between jobs: tare's linker, and the costs that it remembers.
# The rest of tare's cache folder holds copies of the user's code, and stays on the runner.
#
# For each, the outputs are a path, the prefix by which an entry is found, and a key. The key follows
# the files' contents and is empty without any, so after measuring it tells whether there is news to save.
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

digest() { git hash-object --stdin | cut -c1-16; }

case $RUNNER_OS in
Windows) folder=${LOCALAPPDATA:-}/tare ;;
macOS) folder=${HOME:-}/Library/Caches/tare ;;
*) folder=${XDG_CACHE_HOME:-${HOME:-}/.cache}/tare ;;
esac
folder=${TARE_CACHE_DIR:-$folder}
[[ $folder =~ ^(/|[A-Za-z]:) ]] || folder=$PWD/$folder

# A linker is made for one version of tare and of Go. With those in the prefix, old ones do not pile up.
if toolchain=$(GOTOOLCHAIN=local go version 2>/dev/null); then
  prefix=tare-linker-$PROGRAM_KEY-$(digest <<<"$toolchain")-
  output linker-path "$folder/linker"
  output linker-prefix "$prefix"
  # Their names are digests already.
  if linkers=$(ls "$folder/linker" 2>/dev/null) && [[ -n $linkers ]]; then
    output linker-key "$prefix$(digest <<<"$linkers")"
  fi
fi

# These costs guide one machine's plan, and play no part in dealing benchmarks to shards. So shards
# may start with different ones. Each keeps its own, and falls back on those of any job with this key.
costs=$(git rev-parse --show-toplevel)/.tare/costs.json
family=tare-costs-$RUNNER_OS-$RUNNER_ARCH-$(digest <<<"$INPUT_KEY $(git rev-parse --show-prefix)")-
prefix=$family$(digest <<<"$INPUT_SHARD")-
output costs-path "$costs"
output costs-family "$family"
output costs-prefix "$prefix"
if [[ -f $costs ]]; then output costs-key "$prefix$(digest <"$costs")"; fi
