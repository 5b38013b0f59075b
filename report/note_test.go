package report_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestNotesAreStoredAsTheirText(t *testing.T) {
	var notes report.Notes
	notes.Addf(report.LeftOut, "%d%% of <a> & \"é\"\n\xff", 5)
	notes.Addf(report.Assumed, "twice")
	notes.Addf(report.Suspect, "twice")
	got, err := json.Marshal(notes)
	want, _ := json.Marshal(notes.Texts())
	if err != nil || string(got) != string(want) || len(notes) != 2 {
		t.Fatalf("got %s (%v), want %s", got, err, want)
	}
	err = json.Unmarshal([]byte(`["a", "b"]`), &notes)
	if err != nil || !slices.Equal(notes, report.Notes{report.FromFile.Notef("a"), report.FromFile.Notef("b")}) {
		t.Errorf("got %#v, %v", notes, err)
	}
	if json.Unmarshal([]byte(`[{"Text": "a"}]`), &notes) == nil {
		t.Error("an object was taken for a note")
	}
}
