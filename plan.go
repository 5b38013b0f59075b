package tare

import (
	"context"
	"time"

	"github.com/tare-bench/tare/internal/coverage"
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// CoverOptions are the settings of Cover. Of Options it heeds those that choose and build benchmarks.
type CoverOptions struct {
	Options
	// Jar has JMH benchmarks to cover, instead of the working tree's.
	Jar string
	// File has a coverage to read, instead of finding one: tare's JSON, or bencher's text.
	File string
	// Source defaults to plan.VTA, and for a JAR, where that can take minutes, to plan.RTA. plan.CHA needs a JAR.
	Source plan.Source
	// Each gives every benchmark a call graph of its own. NoReflection keeps a JAR's from following constant names.
	Each, NoReflection bool
	// Units defaults to plan.Functions, and to all of a File. Lines and Subs need the source plan.Dynamic.
	Units plan.Units
	// Subs covers each sub-benchmark, or combination of parameters, by itself too.
	Subs bool
	// Include has patterns for the import paths, or prefixes of the classes, whose code is listed.
	// The default is the repository's packages, or all of the JAR but JMH.
	Include []string
	// JaCoCo is its folder, or one of its JARs. By default it is looked for in the local Maven repository.
	JaCoCo string
	// Note, if set, is told the result's Notes when the job ends, even if it fails.
	Note func(report.Note)
}

// Cover finds the code that each benchmark of the working tree, or of a JAR, reaches. One that
// fails or does not build is listed with the error, unless that is so for all.
func Cover(ctx context.Context, opts CoverOptions) (*plan.Coverage, error) {
	cover, err := opts.coverOptions()
	if err != nil {
		return nil, err
	}
	return coverage.Cover(ctx, cover)
}

func (o CoverOptions) coverOptions() (coverage.CoverOptions, error) {
	ab := ABOptions{Options: o.Options, Head: Side{Jar: o.Jar}}
	_, err := ab.subject()
	return coverage.CoverOptions{
		Settings: ab.settings(), Go: ab.goOptions(), JVM: ab.jvmOptions(), File: o.File, Note: o.Note,
		Options: reach.Options{
			Source: o.Source, Units: o.Units, Each: o.Each, NoReflection: o.NoReflection,
			Subs: o.Subs, Include: o.Include, JaCoCo: o.JaCoCo,
		},
	}, err
}

// PlanOptions are the settings of Plan. Coverage is found as by Cover, except that with a base
// and no setting that asks for other coverage, it is that of the changed code alone.
type PlanOptions struct {
	CoverOptions
	// Order has the strategy and the budget. Plan fills in what the other settings give.
	Order plan.Options
	// Base, a revision, or BaseJar puts first what the change from it can reach.
	// With ChangedOnly, only the coverage of changed functions counts.
	Base, BaseJar string
	ChangedOnly   bool
	// Weights, Changes and Durations name files. Weights is a table with the columns class, method, params and
	// value. Changes has name, perf_params and min, and for Previous also v2. Durations is an analysis of AB.
	Weights, Changes, Durations string
	// Store is as in HistoryOptions. It gives the past changes and the durations that no file does.
	Store string
	// LogWeights takes 1 + log10 of each weight. Previous leaves out the changes of later versions.
	LogWeights bool
	Previous   string
	// ForkTime is added to the estimate of a JMH benchmark for each JVM that it starts.
	ForkTime time.Duration
}

// Plan orders the benchmarks of the working tree, of a JAR, or of a coverage file.
func Plan(ctx context.Context, opts PlanOptions) (*plan.Plan, error) {
	cover, err := opts.coverOptions()
	if err != nil {
		return nil, err
	}
	return coverage.Plan(ctx, coverage.PlanOptions{
		CoverOptions: cover, Order: opts.Order, Base: opts.Base, BaseJar: opts.BaseJar, ChangedOnly: opts.ChangedOnly,
		Weights: opts.Weights, Changes: opts.Changes, Durations: opts.Durations, Store: opts.Store,
		LogWeights: opts.LogWeights, Previous: opts.Previous, ForkTime: opts.ForkTime,
	})
}
