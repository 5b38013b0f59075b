#!/usr/bin/env bash
# Installs the version of tare that this script belongs to, and prints the program's path. It works in any CI system.
#
#   install.sh FOLDER                    take the release's binary if there is one, or else build
#   install.sh release FOLDER [URL REF]  only the first; the status is 3 if there is no such binary
#   install.sh build FOLDER              only the second
#   install.sh key                       print a cache key for FOLDER, made of the platform and the sources
#
# A release is found from the origin and the tags of the clone that holds this script. Sources that are no clone
# need URL, the repository's web address, and REF, their tag or full commit ID. Only public releases can be had.
# A download needs git and curl, and a build Go 1.21 or later. FOLDER may be cached: if it holds a program that was
# installed from the same sources, nothing is done. Any fault, such as a wrong checksum, gives the status 2.
#
# It keeps to bash 3.2, which macOS has.
set -euo pipefail
unset CDPATH

sources=$(cd "$(dirname "$0")/.." && pwd -P)
folder=
readonly no_release=3

say() { echo "tare: $*" >&2; }

fail() {
  say "$*"
  exit 2
}

if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi
digest() { "${sha256[@]}" | cut -c1-64; }

case $(uname -s) in
Linux) os=linux ;;
Darwin) os=darwin ;;
MINGW* | MSYS* | CYGWIN*) os=windows ;;
*) os=$(uname -s) ;;
esac
# On Windows for ARM, bash is emulated and only the system's name tells.
case $(uname -sm) in
*ARM64* | *arm64 | *aarch64) arch=arm64 ;;
*x86_64 | *amd64) arch=amd64 ;;
*) arch=$(uname -m) ;;
esac
name=tare
if [[ $os == windows ]]; then name=tare.exe; fi

# Any file may be embedded in the program, so all count but those of git and of the tests.
cache_key() {
  local sum
  sum=$(
    cd "$sources"
    find . \( -name .git -o -name testdata -o -path ".${folder#"$sources"}" ! -name . \) -prune \
      -o -type f ! -name '*_test.go' -print0 | LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | digest
  ) || fail "cannot read the sources in $sources"
  echo "$os-$arch-${sum:0:32}"
}

# Sets url and tags, if the sources are a clone of their own and without edits.
describe_clone() {
  # A copy inside another repository must not pass for that one's release.
  [[ -e $sources/.git ]] || return 0
  [[ -z $(git -C "$sources" status --porcelain --untracked-files=no) ]] || return 0
  url=$(git -C "$sources" config remote.origin.url) || return 0
  ref=$(git -C "$sources" rev-parse HEAD)
  tags=$(git -C "$sources" tag --points-at HEAD)
}

# Prints the tags of url that name the same commit as ref, which is a commit or a tag such as v1.
remote_tags() {
  # Away from the job's checkout, git has none of its credentials.
  GIT_TERMINAL_PROMPT=0 git -C / -c credential.helper= -c http.lowSpeedLimit=1 -c http.lowSpeedTime=30 \
    ls-remote --tags "$url" 2>/dev/null |
    awk -v ref="$ref" '
      # The line of an annotated tag is followed by one with its commit.
      { sub(/^refs\/tags\//, "", $2); sub(/\^[{][}]$/, "", $2); commit[$2] = $1 }
      END {
        wanted = (ref in commit) ? commit[ref] : ref
        for (tag in commit) if (commit[tag] == wanted "") print tag
      }'
}

# Keeps the lines that are a release's tag.
versions() { grep -E '^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$' | LC_ALL=C sort; }

# Fetches a file of the release $1 into the scratch folder.
download() {
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$scratch/$2" "$url/releases/download/$1/$2"
}

# Unpacks the program of the release $1 into the scratch folder. It returns 1 if that cannot be had.
unpack_release() {
  local archive=tare_${1#v}_${os}_$arch.tar.gz expected actual
  if [[ $os == windows ]]; then archive=${archive%.tar.gz}.zip; fi
  download "$1" checksums.txt || return 1
  expected=$(tr -d '*\r' <"$scratch/checksums.txt" | awk -v file="$archive" '$2 == file { print $1 }')
  [[ -n $expected ]] && download "$1" "$archive" || return 1

  actual=$(digest <"$scratch/$archive")
  [[ $actual == "$expected" ]] || fail "$archive of $url has the checksum $actual, not the one in checksums.txt"
  if [[ $os == windows ]]; then
    (cd "$scratch" && unzip -q "$archive" "$name")
  else
    (cd "$scratch" && tar -xzf "$archive" "$name")
  fi || fail "cannot unpack $name from $archive"
}

take_release() {
  local url=${1:-} ref=${2:-} tags='' tag
  if [[ -z $url ]]; then describe_clone; fi
  [[ $url =~ ^(https?://)([^/]*@)?(.*)$ ]] || return 1
  # A password in the address is for git, and must not reach the log.
  url=${BASH_REMATCH[1]}${BASH_REMATCH[3]%/}
  url=${url%.git}

  tags=$(printf '%s\n' "$ref" "$tags" | versions) || tags=$(remote_tags | versions) || tags=
  for tag in $tags; do
    if unpack_release "$tag"; then
      say "took the binary of $tag from $url"
      return 0
    fi
  done
  say "$url has no public release of $ref for $os/$arch, or cannot be reached"
  return 1
}

# The job's Go settings, from variables and from "go env -w", are meant for its benchmarks.
# Only those that say where modules come from and where files go apply to tare.
use_plain_go() {
  local variable value
  local kept=" GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOAUTH GOVCS"
  kept+=" GOPATH GOMODCACHE GOCACHE GOCACHEPROG GOTMPDIR "
  for variable in $(compgen -e | grep -E '^(GO[A-Z0-9]+|C?GO_.*)$'); do
    if [[ "$kept GOENV " != *" $variable "* ]]; then unset "$variable"; fi
  done
  for variable in $kept; do
    value=$(GOTOOLCHAIN=local GOEXPERIMENT=none GOWORK=off go env "$variable") || continue
    if [[ -n $value ]]; then export "$variable=$value"; fi
  done
  # An older Go fetches the one that tare needs.
  export GOENV=off GOTOOLCHAIN=auto GOWORK=off CGO_ENABLED=0
}

build() (
  command -v go >/dev/null ||
    fail "there is no release binary to take, and building tare needs Go 1.21 or later on the path"
  say "building from $sources"
  cd "$sources"
  use_plain_go
  go build -buildvcs=false -ldflags='-s -w' -o "$scratch/$name" ./cmd/tare >&2 || fail "cannot build tare"
)

case $#:${1:-} in
1:key)
  cache_key
  exit
  ;;
[24]:release | 2:build) way=$1 && shift ;;
1:release | 1:build | 1:-* | 1: | [!1]:*)
  fail "usage: install.sh FOLDER | release FOLDER [URL REF] | build FOLDER | key"
  ;;
*) way=either ;;
esac
mkdir -p "$1" || fail "cannot make the folder $1"
folder=$(cd "$1" && pwd -P)
key=$(cache_key)

if [[ ! -x $folder/$name || $(cat "$folder/tare.key" 2>/dev/null) != "$key" ]]; then
  scratch=$(mktemp -d "$folder/install.XXXXXX") || fail "cannot write to $folder"
  trap 'rm -rf "$scratch"' EXIT
  case $way in
  release) take_release "${2:-}" "${3:-}" || exit "$no_release" ;;
  build) build ;;
  either) take_release || build ;;
  esac
  # In this order, an interrupted install never leaves a key beside another version's program.
  rm -f "$folder/tare.key"
  mv -f "$scratch/$name" "$folder/$name"
  echo "$key" >"$folder/tare.key"
fi
echo "$folder/$name"
