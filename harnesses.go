package tare

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/criterion"
	"github.com/tare-bench/tare/internal/subject/gbench"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/subject/pytest"
	"github.com/tare-bench/tare/internal/subject/vitest"
)

// HarnessNames lists the harnesses whose benchmarks tare finds by itself.
func HarnessNames() []string {
	return []string{golang.HarnessName, gbench.Name, criterion.Name, pytest.Name, vitest.Name}
}

// found returns the subject of a job that is given no command and no JAR.
func (o ABOptions) found() (job.SubjectOptions, error) {
	if err := o.checkHarnesses(); err != nil {
		return nil, err
	}
	// Flags that only narrow or vary Go's benchmarks ask for those alone.
	onlyGo := len(o.Packages) > 0 || len(o.Tags) > 0 || o.Base.Go != "" || o.Head.Go != ""
	if len(o.Versus) > 0 || onlyGo && o.firstHarnessFlag() == "" {
		return o.goOptions(), nil
	}
	cpp := gbench.ByCMake(o.CMakeArgs)
	if len(o.Executables) > 0 {
		cpp = gbench.Prepared(o.Executables)
	}
	// Go comes first, since the prepare command needs each side's own toolchain.
	subjects := []job.Findable{o.goOptions()}
	for _, h := range []harness.Harness{cpp, criterion.Harness(o.CargoArgs), pytest.Harness(), vitest.Harness()} {
		subjects = append(subjects, harness.Options{Harness: h})
	}
	subjects = slices.DeleteFunc(subjects, func(s job.Findable) bool { return !o.takes(s.Search().Harness) })
	return job.Found{Subjects: subjects, Named: len(o.Harnesses) > 0}, nil
}

func (o ABOptions) takes(harness string) bool {
	return len(o.Harnesses) == 0 || slices.Contains(o.Harnesses, harness)
}

// A harnessFlag is an option that only one harness has.
type harnessFlag struct {
	flag, harness string
	values        []string
}

func (o ABOptions) harnessFlags() []harnessFlag {
	all := []harnessFlag{
		{"exe", gbench.Name, o.Executables}, {"cmake-args", gbench.Name, o.CMakeArgs}, {"cargo-args", criterion.Name, o.CargoArgs},
	}
	return slices.DeleteFunc(all, func(f harnessFlag) bool { return len(f.values) == 0 })
}

// firstHarnessFlag is like firstGoFlag for the options that choose or build another harness's benchmarks.
func (o ABOptions) firstHarnessFlag() string {
	if len(o.Harnesses) > 0 {
		return "harness"
	}
	return append(o.harnessFlags(), harnessFlag{})[0].flag
}

func (o ABOptions) checkHarnesses() error {
	for _, name := range o.Harnesses {
		if err := settings.OneOf("harness", name, HarnessNames()...); err != nil {
			return err
		}
	}
	flags := o.harnessFlags()
	if goFlag := o.firstGoFlag(); goFlag != "" {
		flags = append(flags, harnessFlag{flag: goFlag, harness: golang.HarnessName})
	}
	for _, f := range flags {
		if !o.takes(f.harness) {
			return fmt.Errorf("--%s is for the harness %s, which --harness leaves out", f.flag, f.harness)
		}
	}
	outside := func(path string) bool { return !filepath.IsLocal(path) }
	switch {
	case len(o.Executables) == 0:
	case o.Prepare == "":
		return errors.New("--exe has to be built in each side's copy, as by --prepare make")
	case slices.ContainsFunc(o.Executables, outside):
		return errors.New("--exe takes a path inside the repository, from its root")
	}
	return nil
}
