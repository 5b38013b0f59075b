package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// The experiment has each of the twelve CPU workloads at five sizes in each of five packages.
const (
	experimentMany = "many"
	manyPackages   = 5
	manySizes      = 5
	manyPlanted    = 30 // percent
	// tolerance is tare's default.
	tolerance = 0.10
)

// Every case's timed loop calls Repeat, which head changes harmlessly. The plant is in the same
// package, so nothing but measuring tells the planted case from the others.
const manySharedSource = `package shared

func Repeat(op func(), times int) {
	%s {
		op()
	}
}

func Plant(name string, op func()) func() {
	if name == %q {
		return planted(op, %d)
	}
	return planted(op, 0)
}
` + plantSource

const manyBenchmarkSource = `
func Benchmark%[1]s(b *testing.B) {
	for size := %[2]d; size < %[2]d+%[3]d; size++ {
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			op := shared.Plant(b.Name(), %[1]s())
			b.ResetTimer()
			for range b.N {
				shared.Repeat(op, size)
			}
		})
	}
}
`

// manyFiles returns base's files, and the names of its cases. No two packages have a size in common.
func manyFiles() (files map[string]string, names []string) {
	source := workloads["cpu"]
	files = map[string]string{
		"go.mod":           goMod,
		"shared/shared.go": fmt.Sprintf(manySharedSource, "for i := 0; i < times; i++", "", manyPlanted),
	}
	for i := range manyPackages {
		tests := "package cpu\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n\n\t\"trial/shared\"\n)\n"
		smallest := 1 + i*manySizes
		for _, m := range workloadName.FindAllStringSubmatch(source, -1) {
			tests += fmt.Sprintf(manyBenchmarkSource, m[1], smallest, manySizes)
			for step := range manySizes {
				names = append(names, fmt.Sprintf("%s/size=%d", m[1], smallest+step))
			}
		}
		dir := fmt.Sprintf("cpu%d/", i+1)
		files[dir+"work.go"], files[dir+"work_test.go"] = source, tests
	}
	return files, names
}

// many measures a change that reaches hundreds of cases, and slows one.
func (l *lab) many(ctx context.Context, p part, number int) (run, error) {
	_, head, err := l.sides()
	if err != nil {
		return run{}, err
	}
	files, names := manyFiles()
	slowed := names[rand.New(rand.NewPCG(2, uint64(number))).IntN(len(names))]
	changed := fmt.Sprintf(manySharedSource, "for ; times > 0; times--", "Benchmark"+slowed, manyPlanted)
	if _, err := fixture.Commit(ctx, head, files); err != nil {
		return run{}, err
	}
	if err := fixture.Write(head, map[string]string{"shared/shared.go": changed}); err != nil {
		return run{}, err
	}
	r, err := l.ab(ctx, p, head, "HEAD")
	for i := range r.Cases {
		if r.Cases[i].Name == slowed {
			r.Cases[i].Planted = manyPlanted
		}
	}
	// A benchmark that tare never got to is one case, whatever it holds, so the count is the trial's own.
	r.Expected = len(names)
	return r, err
}

// manyTable has a row for each run.
func (l runLog) manyTable() table {
	t := newTable("Cases", "Outcome", "Bound", "Bounded", "Decided", "Unchanged: `worse`", "Wall clock",
		"Time", "Time a case", "Planted +30%", "Shown after")
	for _, r := range l.of(part{experimentMany, toolTare, idle}) {
		one := runLog{r}
		count := func(holds func(outcome) bool) string { return fmt.Sprint(len(one.outcomes(holds))) }
		found, shown := none, none
		for _, o := range one.outcomes(planted(manyPlanted)) {
			found = o.finding()
			if o.Shown != nil {
				shown = seconds(*o.Shown)
			}
		}
		t.add(fmt.Sprint(r.Expected), r.conclusion(), percent(r.Gate.Bound), count(outcome.bounded),
			count(outcome.decided), one.share(planted(0), outcome.anyWorse), one.wallClockShare(),
			seconds(r.Seconds), fmt.Sprintf("%.2f s", r.Seconds/float64(r.Expected)), found, shown)
	}
	return t
}

// bounded says that a slowdown beyond the tolerance was either ruled out or found.
func (o outcome) bounded() bool {
	return o.High != nil && (*o.High <= tolerance || o.Verdict == compare.Worse)
}
