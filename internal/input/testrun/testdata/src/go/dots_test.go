package dots

import (
	"fmt"
	"testing"
)

func TestWait(t *testing.T) {
	for _, name := range []string{"one", "two"} {
		t.Run(name, func(*testing.T) { fmt.Print("...") })
	}
}

func TestSkips(t *testing.T) {
	fmt.Print("...")
	t.SkipNow()
}

func TestFails(t *testing.T) {
	fmt.Print("...")
	t.Fail()
}
