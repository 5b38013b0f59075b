package tare_test

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare"
)

// The folder is no repository, so a job that got as far as its subject would give another error.
func TestEveryJobRefusesOptionsThatDoNotApply(t *testing.T) {
	commands := []tare.Command{{Line: "true"}}
	for _, c := range []struct {
		opts     tare.Options
		commands []tare.Command
		jar      string
		want     string
	}{
		{tare.Options{Packages: []string{"./p"}}, commands, "", "--pkg is for Go benchmarks"},
		{tare.Options{Variants: map[string]tare.Build{"race": {}}}, commands, "", "--variant is for Go benchmarks"},
		{tare.Options{Build: tare.Build{Tags: []string{"x"}}}, nil, "a.jar", "--tags is for Go benchmarks"},
		{tare.Options{}, commands, "a.jar", "--cmd cannot be combined with JARs"},
		{tare.Options{JMH: []string{"-f", "1"}}, nil, "", "--jmh needs a JAR"},
	} {
		c.opts.Dir = t.TempDir()
		_, ab := tare.AB(t.Context(), tare.ABOptions{Options: c.opts, Commands: c.commands, Head: tare.Side{Jar: c.jar}})
		_, run := tare.Run(t.Context(), tare.RunOptions{Options: c.opts, Commands: c.commands, Jar: c.jar})
		_, bisect := tare.Bisect(t.Context(), tare.BisectOptions{Options: c.opts, Commands: c.commands, Jar: c.jar})
		for job, err := range map[string]error{"AB": ab, "Run": run, "Bisect": bisect} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", job, err, c.want)
			}
		}
	}
}

func TestOnlyABTakesAPrecision(t *testing.T) {
	opts := tare.Options{Dir: t.TempDir()}
	opts.Policy.Precision = 0.005
	_, run := tare.Run(t.Context(), tare.RunOptions{Options: opts})
	_, bisect := tare.Bisect(t.Context(), tare.BisectOptions{Options: opts})
	for job, err := range map[string]error{"Run": run, "Bisect": bisect} {
		if err == nil || !strings.Contains(err.Error(), "precision") {
			t.Errorf("%s: got %v", job, err)
		}
	}
}
