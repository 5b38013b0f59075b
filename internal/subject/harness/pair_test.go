package harness

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
)

func TestABrokenProjectStandsForItsSuites(t *testing.T) {
	base := []*Program{{Project: "a", Group: "one"}, {Project: "a", Group: "two"}, {Project: "b", Group: "old"}}
	head := []*Program{{Project: "a", Broken: "no"}, {Project: "b", Group: "new"}, {Project: "c", Broken: "no"}}
	var got []string
	for _, p := range pairUp([2][]*Program{base, head}) {
		got = append(got, fmt.Sprint(p.group, " ", p.programs[engine.Base].works(), " ", p.programs[engine.Head].isBroken()))
	}
	want := []string{"new false false", "one true true", "two true true", "old true false", "the project in c/ false true"}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestWhichClockASampleHas(t *testing.T) {
	computes := Reading{Iterations: 10, Wall: 200, CPU: 100, Queued: 90, Use: engine.Use{Seen: 100}}
	waits := Reading{Iterations: 10, Wall: 200, CPU: 10, Queued: 90, Use: engine.Use{Seen: 200, Waiting: 190}}
	threads := Reading{Iterations: 10, Wall: 200, CPU: 350, Queued: 90, Use: engine.Use{Seen: 350, Helped: 250}}
	own := Reading{Iterations: 10, Wall: 200, CPU: 1, Queued: 90, OwnClock: true, Use: engine.Use{Seen: 100}}
	for name, c := range map[string]struct {
		reading Reading
		shared  bool
		want    time.Duration
	}{
		"on a shared CPU": {computes, true, 100}, "by itself": {computes, false, 110},
		"waiting": {waits, false, 200}, "with threads": {threads, false, 200}, "by its own clock": {own, false, 200},
	} {
		if o := c.reading.observation(c.shared, 1); o.Timed != c.want || o.Values[0].Value != float64(c.want)/10 {
			t.Errorf("%s: %+v", name, o)
		}
	}
}
