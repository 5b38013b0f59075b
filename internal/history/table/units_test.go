package table

import (
	"strings"
	"testing"
)

func TestAColumnKeepsAUnitOfItsOwn(t *testing.T) {
	want := map[string]string{
		"energy (J)": "J", "cost [widgets]": "widgets", "price ($)": "$", "draw (mW/core)": "mW/core",
		"parse (large)": "", "decode (lossless)": "", "sort (ints)": "", "sort (strings)": "",
	}
	header := "commit"
	for title := range want {
		header += "," + title
	}
	rows := "\nabc0001" + strings.Repeat(",1.5", len(want)) + "\nabc0002" + strings.Repeat(",2.5", len(want))
	h, _, err := read("t.csv", strings.NewReader(header+rows), "")
	if err != nil || len(h.Series) != len(want) {
		t.Fatal(h, err)
	}
	for _, s := range h.Series {
		if s.Unit != want[s.Metric] {
			t.Errorf("%s has the unit %q, want %q", s.Metric, s.Unit, want[s.Metric])
		}
	}
}
