package tare

import (
	"cmp"
	"context"

	"github.com/tare-bench/tare/doctor"
	examination "github.com/tare-bench/tare/internal/doctor"
)

// DefaultDoctorBudget is the time that Doctor spends measuring.
const DefaultDoctorBudget = examination.DefaultBudget

// DoctorOptions are the settings of Doctor. They should be those that AB will get.
type DoctorOptions struct {
	Options
	// Commands and Lanes are as in ABOptions. A command's BaseLine is not used.
	Commands []Command
	Lanes    int
	// Jar is a JMH JAR to measure. With Prepare, it is the path at which that builds one.
	Jar string
	// Remember keeps what each benchmark costs in .tare, for AB to plan by.
	Remember bool
}

// Doctor measures the working tree against itself. It says which methods the machine allows, what it can resolve,
// how long AB will take, and which benchmarks are too slow, noisy or broken to gate. Those are no error.
// Once measuring has begun, it returns what is known even with an error, such as ErrNothingMeasured.
func Doctor(ctx context.Context, opts DoctorOptions) (*doctor.Result, error) {
	ab := ABOptions{Options: opts.Options, Head: Side{Jar: opts.Jar}, Lanes: opts.Lanes, Remember: opts.Remember}
	if opts.Prepare == "" {
		ab.Base.Jar = opts.Jar
	}
	for _, c := range opts.Commands {
		c.BaseLine = ""
		ab.Commands = append(ab.Commands, c)
	}
	ab.Budget = cmp.Or(ab.Budget, DefaultDoctorBudget)
	subject, err := ab.subject()
	if err != nil {
		return nil, err
	}
	wholeRuns := opts.Jar != "" || len(opts.Commands) > 0
	return examination.Run(ctx, examination.Options{Settings: ab.settings(), Subject: subject, WholeRuns: wholeRuns})
}
