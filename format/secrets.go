package format

import (
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// blank is what all results pass on their way from a reader to its caller.
func (opts ReadOptions) blank(err error, reports ...*report.Report) error {
	blanker := secret.Inherited()
	if err == nil && !opts.KeepSecrets {
		blanker.Reports(reports...)
	}
	return blanker.Error(err)
}

// blankTable is blank for ReadHistory.
func (opts ReadOptions) blankTable(h *history.History, notes []string, err error) error {
	blanker := secret.Inherited()
	if err != nil || opts.KeepSecrets {
		return blanker.Error(err)
	}
	titles := make([]*report.Identity, len(h.Series))
	for i, s := range h.Series {
		titles[i] = &report.Identity{Name: s.Name}
	}
	blanker.Identities(titles)
	for i, title := range titles {
		h.Series[i].Name = title.Name
	}
	blanker.Document(h)
	for i, note := range notes {
		notes[i] = blanker.Text(note)
	}
	return nil
}
