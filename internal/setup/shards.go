package setup

// This file estimates how long the benchmarks take, and so how many machines they need.

import (
	"time"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/job/costs"
)

const (
	// RunnerCPUs is what the smallest hosted runners of both services have.
	RunnerCPUs = 2
	// FamilyCases is the guess for the cases of a benchmark that has sub-benchmarks or parameters.
	FamilyCases = 5
	// mostShards bounds what init spends unasked, since each shard builds everything.
	mostShards = 8
	// shardLimit is GitLab's for parallel jobs. GitHub's is higher.
	shardLimit = 200
	// commandCost is the guess for a command, on all CPUs together.
	commandCost = 2 * time.Minute
)

// An Estimate is how long one runner would measure if a change reached every benchmark. It leaves out the builds.
type Estimate struct {
	Time time.Duration
	// Remembered counts the benchmarks whose time is that of an earlier run here, and Guessed the others.
	Remembered, Guessed int
}

func (p *project) chooseShards() {
	p.Estimate = estimate(p.Found, costs.Load(p.Root))
	if p.Options.Shards > 0 {
		p.Result.Shards = p.Options.Shards
		return
	}
	needed := job.ShardsFor(p.Estimate.Time, p.Estimate.Remembered+p.Estimate.Guessed)
	p.Result.Shards = max(1, min(mostShards, needed))
	if needed > mostShards {
		p.note("A change that reaches every benchmark may need %d shards, and be inconclusive with %d. "+
			"Exclude benchmarks in tare.toml, or use --shards.", needed, mostShards)
	}
}

// estimate takes the remembered cost of each benchmark that has one, and guesses the others.
func estimate(found []Benchmarks, remembered costs.Table) (e Estimate) {
	var total time.Duration
	// Only a run tells what the other harnesses call their benchmarks, so those are taken together.
	var unnamed int
	var unnamedGuess time.Duration
	namedGroups := map[string]bool{}
	for _, b := range found {
		if b.named == nil {
			unnamed += b.Declared
			unnamedGuess += b.guess()
		}
		for key, family := range b.named {
			namedGroups[key.group] = true
			cost := remembered.Of(key.group, key.name)
			if cost > 0 {
				e.Remembered++
			} else {
				e.Guessed++
				cost = guessOne(b.Harness, family)
			}
			total += cost
		}
	}
	if unnamed > 0 {
		known, cost := sumOutside(remembered, namedGroups)
		unknown := max(0, unnamed-known)
		e.Remembered += known
		e.Guessed += unknown
		total += cost + unnamedGuess/time.Duration(unnamed)*time.Duration(unknown)
	}
	e.Time = total / RunnerCPUs
	return e
}

// guess is the time of all the benchmarks on one CPU.
func (b Benchmarks) guess() time.Duration {
	plain, families := time.Duration(b.Declared-b.Families), time.Duration(b.Families)
	return plain*guessOne(b.Harness, false) + families*guessOne(b.Harness, true)
}

func guessOne(harness string, family bool) time.Duration {
	switch {
	case harness == "":
		return commandCost
	case family:
		return FamilyCases * languageOf(harness).caseCost
	}
	return languageOf(harness).caseCost
}

// sumOutside counts and adds the costs of all but some groups.
func sumOutside(table costs.Table, groups map[string]bool) (n int, sum time.Duration) {
	for group, names := range table {
		for name := range names {
			if !groups[group] {
				n++
				sum += table.Of(group, name)
			}
		}
	}
	return n, sum
}
