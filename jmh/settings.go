package jmh

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A release is the x of JMH 1.x.
type release int

const (
	// longerIterations changed the defaults.
	longerIterations release = 21
	// ownPackage moved generated classes from .generated to .jmh_generated.
	ownPackage release = 24
	newest     release = math.MaxInt32
)

var versionPattern = regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})(?:[.-].+)?$`)

func parseRelease(version string) (release, error) {
	parts := versionPattern.FindStringSubmatch(version)
	if parts == nil {
		return 0, fmt.Errorf("%.40q is not a JMH version such as 1.37", version)
	}
	switch minor, _ := strconv.Atoi(parts[2]); parts[1] {
	case "0":
		return 0, nil
	case "1":
		return release(minor), nil
	}
	return newest, nil
}

// implied has the settings that nothing has set and whose defaults depend on the mode.
type implied struct {
	warmupCount, warmupTime, count, time bool
	old                                  bool
}

const oldForks = 10

func defaults(r release) Settings {
	s := Settings{Forks: 5, Threads: 1, Unit: time.Second, OperationsPerInvocation: 1, Timeout: 10 * time.Minute}
	s.Warmup.Batch, s.Measurement.Batch = 1, 1
	if s.implied = (implied{true, true, true, true, r < longerIterations}); s.implied.old {
		s.Forks = oldForks
	}
	return s
}

var (
	modeLabels = []string{"thrpt", "avgt", "sample", "ss", "all"}
	modeNames  = []string{"Throughput", "AverageTime", "SampleTime", "SingleShotTime", "All"}
)

// setModes takes names, labels, or a label's unique prefix, and fills in the defaults that go with the modes.
func (s *Settings) setModes(names []string) error {
	var chosen [5]bool
	for _, name := range names {
		i := slices.Index(modeNames, name)
		labels := slices.DeleteFunc(slices.Clone(modeLabels), func(l string) bool { return !strings.HasPrefix(l, name) })
		if len(labels) == 1 {
			i = slices.Index(modeLabels, labels[0])
		}
		if i < 0 {
			return fmt.Errorf("%.40q is not one of the modes %s", name, strings.Join(modeLabels, ", "))
		}
		chosen[i] = true
	}
	s.Modes = nil
	for i, label := range modeLabels[:4] {
		if chosen[i] || chosen[4] || i == 0 && len(names) == 0 {
			s.Modes = append(s.Modes, label)
		}
	}
	warmups, count, length := 5, 5, 10*time.Second
	if s.Modes[0] == "ss" {
		warmups, count, length = 0, 1, 0
	} else if s.implied.old {
		warmups, count, length = 20, 20, time.Second
	}
	setIf(s.implied.warmupCount, &s.Warmup.Count, warmups)
	setIf(s.implied.count, &s.Measurement.Count, count)
	setIf(s.implied.warmupTime, &s.Warmup.Time, length)
	setIf(s.implied.time, &s.Measurement.Time, length)
	return nil
}

func setIf[T any](condition bool, field *T, value T) {
	if condition {
		*field = value
	}
}

// set changes the setting that a flag of JMH names, be it from a flag, the list or an annotation.
func (s *Settings) set(flag string, values ...string) (err error) {
	if list := map[string]*[]string{"jvmArgs": &s.JVMArgs, "jvmArgsPrepend": &s.JVMArgsPrepend, "jvmArgsAppend": &s.JVMArgsAppend}[flag]; list != nil {
		*list = append([]string(nil), values...)
		return nil
	} else if len(values) != 1 {
		return fmt.Errorf("one value is needed, not %d", len(values))
	}
	switch value := values[0]; flag {
	case "f":
		s.Forks, err = parseCount(value, 0)
	case "wf":
		s.WarmupForks, err = parseCount(value, 0)
	case "wi":
		s.Warmup.Count, err = parseCount(value, 0)
		s.implied.warmupCount = false
	case "w":
		s.Warmup.Time, err = parseTime(value)
		s.implied.warmupTime = false
	case "wbs":
		s.Warmup.Batch, err = parseCount(value, 0)
	case "i":
		s.Measurement.Count, err = parseCount(value, 0)
		s.implied.count = false
	case "r":
		s.Measurement.Time, err = parseTime(value)
		s.implied.time = false
	case "bs":
		s.Measurement.Batch, err = parseCount(value, 0)
	case "t":
		s.Threads, err = parseCount(value, -1)
	case "opi":
		s.OperationsPerInvocation, err = parseCount(value, 0)
	case "to":
		s.Timeout, err = parseTime(value)
	case "tu":
		s.Unit, err = parseTime("1" + value)
	case "jvm":
		s.JVM = value
	}
	return err
}

func parseCount(text string, least int) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("%.40q is not a whole number of at least %d", text, least)
	}
	return int(n), nil
}

// units has those of flags and of the list, and the names of TimeUnit.
var units = map[string]time.Duration{
	"ns": time.Nanosecond, "nanoseconds": time.Nanosecond, "us": time.Microsecond, "microseconds": time.Microsecond,
	"ms": time.Millisecond, "milliseconds": time.Millisecond, "": time.Second, "s": time.Second, "sec": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "minutes": time.Minute, "hr": time.Hour, "hours": time.Hour, "day": 24 * time.Hour, "days": 24 * time.Hour,
}

func parseTime(text string) (time.Duration, error) {
	if text == "single-shot" {
		return 0, nil
	}
	plain := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	name := strings.TrimLeft(plain, "0123456789")
	n, err := parseCount(strings.TrimSuffix(plain, name), 0)
	if err != nil || units[name] == 0 {
		return 0, fmt.Errorf("%.40q is not a time such as 10, 500ms or 2min", text)
	}
	return times(n, units[name]), nil
}

// times multiplies, and stops at the longest Duration.
func times(n int, d time.Duration) time.Duration {
	if n > 0 && d > math.MaxInt64/time.Duration(n) {
		return math.MaxInt64
	}
	return time.Duration(n) * d
}

// Duration returns how long the iterations of one combination take, in all modes and forks, without the
// start of JVMs and the fixtures. It is false if a mode is single-shot, or if the time is past 292 years.
func (b Benchmark) Duration() (time.Duration, bool) {
	s := b.Settings
	fork := times(s.Warmup.Count, s.Warmup.Time) + times(s.Measurement.Count, s.Measurement.Time)
	total := times(max(len(s.Modes), 1), times(max(s.Forks, 1)+s.WarmupForks, fork))
	if slices.Contains(s.Modes, "ss") || fork < 0 || total == math.MaxInt64 {
		return 0, false
	}
	return total, true
}
