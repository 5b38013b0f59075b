package doctor

// This file says what ails one case, and which setting mends it.

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// mostThreshold, in percent, is the largest with which a benchmark still guards anything.
	mostThreshold = 100
	// thresholdStep, in percent, is what an advised threshold is rounded up to.
	thresholdStep = 5
	// sampleLength is what advised iterations aim at: long enough to be steady, and cheap to repeat.
	sampleLength = 100 * time.Millisecond
	// longestDetail is the most characters that are kept of a message.
	longestDetail = 200
)

// An ailment is one case's problem. Its mending has no selector yet.
type ailment struct {
	kind    doctor.ProblemKind
	detail  string
	mending settings.Section
}

var exclusion = settings.Section{Exclude: true}

// diagnose returns the worst that ails a case, or nil.
func (e *examination) diagnose(c *examined) *ailment {
	if c.works() {
		return cmp.Or(e.slow(c), growing(c), e.crowded(c), e.noisy(c))
	}
	switch failure := c.failure(); {
	case failure.Status != report.Failed:
		return nil
	case e.cutShort(failure.Message) && c.Began:
		// It was quick at first, so a busy machine is as likely a cause.
		return nil
	case e.cutShort(failure.Message):
		detail := fmt.Sprintf("a call had not ended after %v, so it hangs, or a verdict takes over %d minutes",
			e.timeout, int((callsInVerdict * e.timeout).Minutes()))
		return &ailment{doctor.Slow, detail, exclusion}
	default:
		return &ailment{doctor.Broken, e.gist(failure.Message), exclusion}
	}
}

// gist is the start of a message, on one line. A secret that is cut in two could not be blanked later.
func (e *examination) gist(message string) string {
	message = e.blank(e.shorten(message))
	words := []rune(strings.Join(strings.Fields(message), " "))
	if len(words) > longestDetail {
		return string(words[:longestDetail]) + "…"
	}
	return string(words)
}

func (e *examination) slow(c *examined) *ailment {
	verdict := c.cost(engine.PlannedRounds)
	if c.Whole || c.Method.Name != report.SameCPU {
		verdict /= time.Duration(e.Lanes) // it holds them all
	}
	// The default budget grows to hold a parsed command's verdict.
	if verdict <= slowFrom(c.Reading) || c.suite.Parsed {
		return nil
	}
	detail := fmt.Sprintf("a verdict takes about %v", verdict.Round(time.Second))
	if c.Iterations > 1 && !c.Warmed {
		fewer := int(float64(c.Iterations) * float64(callsInVerdict*sampleLength) / float64(verdict))
		detail += fmt.Sprintf(" with %d iterations", c.Iterations)
		if verdict/time.Duration(c.Iterations) < slowVerdict/2 {
			return &ailment{doctor.Slow, detail, settings.Section{Iterations: max(1, fewer)}}
		}
	}
	return &ailment{doctor.Slow, detail, exclusion}
}

func growing(c *examined) *ailment {
	metrics := c.Gating()
	if len(metrics) == 0 || metrics[0].Unit != units.Time || c.Whole {
		return nil
	}
	base, head := metrics[0].Base.Samples, metrics[0].Head.Samples
	// On one side alone it may have been a stall.
	if !engine.GrowsWithIterations(base) || !engine.GrowsWithIterations(head) {
		return nil
	}
	detail := "its time per operation grows with the iterations, so its figure depends on their number"
	return &ailment{doctor.Growing, detail, settings.Section{Iterations: int(head.At(0).Iterations)}}
}

func (e *examination) crowded(c *examined) *ailment {
	// Unless it has worked for a while by itself, it may just fail now and then.
	if !c.CrowdedOut || len(c.Changes) < leastRounds {
		return nil
	}
	return &ailment{doctor.Crowded, e.gist(c.Method.Reason), settings.Section{Method: report.InTurn}}
}

func (e *examination) noisy(c *examined) *ailment {
	if e.noise(c) != doctor.OwnNoise {
		return nil
	}
	spread, _ := c.spread()
	detail := fmt.Sprintf("%d rounds differ by %.0f%% (SD), so a run proves only a change of %.0f%%",
		len(c.Changes), 100*spread, 100*e.resolution(c, spread))
	// The threshold has to hold on a worse day too.
	_, most := bounds(spread, len(c.Changes))
	percent := thresholdStep * math.Ceil(100*e.resolution(c, most)/thresholdStep)
	if percent > mostThreshold {
		return &ailment{doctor.Noisy, detail, exclusion}
	}
	// Its other metrics, such as allocations, keep their threshold.
	mending := settings.Section{Metric: c.Gating()[0].Name, Threshold: int(percent)}
	return &ailment{doctor.Noisy, detail, mending}
}
