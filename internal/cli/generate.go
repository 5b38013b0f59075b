package cli

// The manual's page of commands and flags is made from their help.
//go:generate go test -run TestDocsReference -update-reference
