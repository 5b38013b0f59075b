package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// An Option applies to a benchmark, or to all that a suite holds. Of two that
// disagree, the inner one holds.
type Option func(*settings)

// The tags that say what a benchmark is for. Each benchmark has one of them.
const (
	// Measurement is the default. Only measurements can fail tare's gate.
	Measurement = "measurement"
	// Perspective is a point of comparison for other benchmarks.
	Perspective = "perspective"
	// Diagnostic serves an investigation.
	Diagnostic = "diagnostic"
)

// Tag adds tags, which are single words.
//
// TARE_TAG and tare's --tag take a list such as "measurement,codec,!slow". It
// selects the benchmarks that have any of its tags, and none of those with a "!".
// An ordinary testing.B benchmark counts as "measurement". tare calls it once to find
// out that it is one, and reports a failure of that call.
func Tag(tags ...string) Option {
	return func(s *settings) {
		for _, tag := range tags {
			switch {
			case tag == "" || tag != word(tag) || strings.ContainsAny(tag, ",!"):
				s.refuse("the tag %q is not one word without \",\" or \"!\"", tag)
			case tag == Measurement || tag == Perspective || tag == Diagnostic:
				s.purpose = tag
			case !slices.Contains(s.tags, tag):
				s.tags = append(slices.Clip(s.tags), tag)
			}
		}
	}
}

// Param adds "/key=value" to the name, and so to the benchmark's identity.
// It serves for inputs, and for metadata such as the model of a device.
func Param(key string, value any) Option {
	return func(s *settings) {
		if key == "" || strings.ContainsAny(key, "/=") {
			s.refuse("the key %q is empty, or has a \"/\" or an \"=\"", key)
		}
		s.params += "/" + word(key) + "=" + word(strings.ReplaceAll(fmt.Sprint(value), "/", "_"))
	}
}

// A Domain is where a benchmark's work is done.
type Domain string

// The domains.
const (
	CPU   Domain = "cpu"
	GPU   Domain = "gpu"
	IO    Domain = "io"
	Mixed Domain = "mixed"
)

// In sets the domain, which is CPU by default. Any other becomes part of the
// name, and tare never judges it by CPU time.
func In(domain Domain) Option {
	return func(s *settings) {
		if s.domain = domain; !slices.Contains([]Domain{CPU, GPU, IO, Mixed}, domain) {
			s.refuse("the domain %q is not cpu, gpu, io or mixed", domain)
		}
	}
}

// Isolate gives each benchmark a process of its own. It inherits no other
// benchmark's heap or globals, and may print anything or end the process.
// The enclosing suites' functions run again there. go test's -cpuprofile does not see into it.
func Isolate() Option { return func(s *settings) { s.isolate = true } }

// Counters adds the CPU's and the kernel's event counts per operation, on Linux.
// They are taken in a batch of their own, which is not timed, and cover all threads.
// tare ab takes one in each of a benchmark's first 18 rounds.
//
// The hardware events, in user mode, are cycles, instructions, branches, branch-misses,
// cache-references, cache-misses, L1i-misses, frontend-stalls and backend-stalls, from
// which instructions/cycle follows. The kernel's are task-clock-ns, page-faults,
// context-switches and migrations. For a [Domain] other than CPU, they count the host's
// side of the work.
//
// Where there are more events than counters, the kernel takes turns, and each count is
// scaled up. counter-coverage-% is the least share of the time for which any of them
// ran. Below 90%, take the counts as estimates.
//
// A counter that cannot be had is left out, never zero, and a note says why. Counting
// needs a kernel.perf_event_paranoid of 2 or less, and a container that allows
// perf_event_open. Context switches and migrations need 1 or less, or CAP_PERFMON.
// There are no counters for a loop that stops its timer for each operation, since
// reading them would outweigh it, nor for a benchmark of memory or of figures alone.
func Counters() Option { return func(s *settings) { s.counters = true } }

// MinBatchTime is the least length of a batch or a window. The default is 50 ms.
// For a window it is that times the workers for each CPU, up to 500 ms. Under tare, it
// lengthens the samples.
func MinBatchTime(d time.Duration) Option {
	return func(s *settings) { s.minBatchTime = positive(s, "MinBatchTime", d) }
}

// MinBatches is the least number of batches, even past MaxTime. The default is 5.
// tare takes at least so many samples, as far as its budget allows.
func MinBatches(n int) Option {
	return func(s *settings) { s.minBatches = positive(s, "MinBatches", n) }
}

// MaxTime is the time after which no further batch begins. It defaults to go
// test's -benchtime. tare goes on for at least 18 rounds, or 5 processes in tare run.
func MaxTime(d time.Duration) Option {
	return func(s *settings) { s.maxTime = positive(s, "MaxTime", d) }
}

// MaxLeak fails a measurement of memory in which an iteration leaves more than
// this many bytes behind.
func MaxLeak(bytes int) Option {
	return func(s *settings) {
		if s.maxLeak = &bytes; bytes < 0 {
			s.refuse("MaxLeak(%d) is negative", bytes)
		}
	}
}

// settings are the options in force. A limit of 0 was not set.
type settings struct {
	purpose string
	tags    []string
	// params wait for the next name.
	params            string
	domain            Domain
	isolate, counters bool

	minBatchTime, maxTime time.Duration
	minBatches            int
	maxLeak               *int

	filter []string
	err    error
}

func (s *settings) batchTime() time.Duration { return cmp.Or(s.minBatchTime, 50*time.Millisecond) }
func (s *settings) batches() int             { return cmp.Or(s.minBatches, 5) }

// fromEnvironment returns the settings that a top-level suite starts with.
func fromEnvironment() settings {
	s := settings{purpose: Measurement, domain: CPU}
	s.filter = strings.FieldsFunc(os.Getenv("TARE_TAG"), func(r rune) bool { return r == ',' || r == ' ' })
	for name, on := range map[string]*bool{"TARE_ISOLATE": &s.isolate, "TARE_COUNTERS": &s.counters} {
		var err error
		if *on, err = strconv.ParseBool(cmp.Or(os.Getenv(name), "false")); err != nil {
			s.refuse("%s is %q, which is neither true nor false", name, os.Getenv(name))
		}
	}
	return s
}

func (s settings) with(options []Option) settings {
	for _, option := range options {
		option(&s)
	}
	return s
}

func (s *settings) refuse(format string, args ...any) {
	s.err = errors.Join(s.err, fmt.Errorf(format, args...))
}

func positive[T ~int | ~int64](s *settings, option string, value T) T {
	if value <= 0 {
		s.refuse("%s(%v) is not above zero", option, value)
	}
	return value
}

// selected applies the filter to the tags.
func (s *settings) selected() bool {
	wanted, found := false, false
	for _, entry := range s.filter {
		tag, negated := strings.CutPrefix(entry, "!")
		has := tag == s.purpose || slices.Contains(s.tags, tag)
		if negated && has {
			return false
		}
		wanted, found = wanted || !negated, found || has
	}
	return found || !wanted
}

// word makes text a name that package testing will leave as it is.
func word(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !strconv.IsPrint(r) {
			return '_'
		}
		return r
	}, text)
}
