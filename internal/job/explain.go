package job

import (
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

// recordExplainArguments lets each worse verdict be shown with its tare explain command.
func (j *Job) recordExplainArguments(a *compare.Analysis) {
	if j.Scope.ExplainArguments != nil && !j.Alone() {
		a.Head.Provenance[cmdline.ArgumentsKey] = cmdline.Line(j.Scope.ExplainArguments()...)
	}
}
