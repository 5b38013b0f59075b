package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/history"
)

func TestANewHostMendsNothing(t *testing.T) {
	text := "commit,host,decode (ms)\n"
	for i := range 60 {
		text += fmt.Sprintf("abc%04d,%s\n", i, []string{"old,100", "old,150", "new,70"}[i/20])
	}
	h, _, err := read("t.csv", strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	c, err := history.Find(h, history.Options{})
	if err != nil || len(c.Series) != 2 {
		t.Fatal(c, err)
	}
	if old, now := c.Series[0].Standing, c.Series[1].Standing; old.State != history.Ended || now.State != history.Worse {
		t.Errorf("got %s and %s", old.State, now.State)
	}
}
