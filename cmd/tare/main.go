// Command tare says whether a change made Go code slower.
package main

import (
	"os"

	"github.com/tare-bench/tare/internal/cli"
	"github.com/tare-bench/tare/internal/sys/proc"
)

func main() {
	status := cli.Main(os.Args[1:], os.Stdout, os.Stderr)
	proc.KillDaemons()
	os.Exit(status)
}
