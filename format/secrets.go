package format

import (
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
