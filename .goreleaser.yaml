# What a release holds. .github/workflows/release.yml publishes it for a tag, and
# `goreleaser release --snapshot --clean` only builds it, into dist/.
# The GitHub action downloads the archives and checksums.txt by these names.
version: 2
project_name: tare

env:
  - CGO_ENABLED=0

before:
  hooks:
    - bash tools/release/extras.sh

builds:
  - main: ./cmd/tare
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    # The go command records the commit, and whether the tree differs from it.
    flags: [-trimpath, -buildvcs=true]
    # A snapshot is no repository's release, so it names none.
    ldflags:
      - -s -w
      - -X github.com/tare-bench/tare/internal/sys/version.number=v{{ .Version }}
      - >-
        {{ if and (not .IsSnapshot) (isEnvSet "GITHUB_REPOSITORY") -}}
        -X github.com/tare-bench/tare/internal/sys/version.repository={{ .Env.GITHUB_SERVER_URL }}/{{ .Env.GITHUB_REPOSITORY }}
        {{- end }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "tare_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - src: extras/THIRD_PARTY_LICENSES
        strip_parent: true
      - src: 'extras/completions/{{ if eq .Os "windows" }}powershell{{ else }}unix{{ end }}/*'
        dst: completions
        strip_parent: true

nfpms:
  - file_name_template: "tare_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [deb]
    description: says whether a change made code slower
    maintainer: The tare project
    license: Apache-2.0
    section: devel
    recommends: [git]
    contents:
      - src: extras/completions/unix/tare.bash
        dst: /usr/share/bash-completion/completions/tare
      - src: extras/completions/unix/_tare
        dst: /usr/share/zsh/vendor-completions/_tare
      - src: extras/completions/unix/tare.fish
        dst: /usr/share/fish/vendor_completions.d/tare.fish
      - src: LICENSE
        dst: /usr/share/doc/tare/copyright
      - src: extras/THIRD_PARTY_LICENSES
        dst: /usr/share/doc/tare/THIRD_PARTY_LICENSES

checksum:
  name_template: checksums.txt

# CHANGELOG.md says what changed for users, which a list of commits does not.
changelog:
  disable: true

release:
  prerelease: auto
  header: CHANGELOG.md in this tag's source says what changed.
