// Package release has the tests of the ways to install tare: a release's archive, its .deb, and a clone.
// Beside them, extras.sh makes the files that .goreleaser.yaml packs with the program.
package release
