// Command tare says whether a change made Go code slower.
package main

import (
	"os"

	"github.com/tare-bench/tare/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
