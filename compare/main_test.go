package compare_test

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// The simulations make much garbage and keep nothing, so the collector would run all the time.
	debug.SetGCPercent(800)
	m.Run()
}
