package format

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/report"
)

// wrk reads what the HTTP load generators wrk and wrk2 print.
type wrk struct {
	runList
	load *wrkLoad
}

// A wrkLoad is a test that has begun.
type wrkLoad struct {
	report.Case
	line int
	// variation is the deviation of a thread's rate, relative to its mean.
	variation                 *float64
	requests, errors, seconds float64
}

const wrkFigure = `(\d+(?:\.\d+)?)([a-zA-Z]*)`

var (
	wrkStart   = regexp.MustCompile(`Running \d+\w* test @ (\S+)`)
	wrkSetting = regexp.MustCompile(`^(\d+) threads and (\d+) connections$`)
	wrkStats   = regexp.MustCompile(`^(Latency|Req/Sec|\d[\d.]*%)\s+` + wrkFigure + `(?:\s+` + wrkFigure + `\s.*%)?$`)
	wrkTotal   = regexp.MustCompile(`^(\d+) requests in ` + wrkFigure)
	wrkCount   = regexp.MustCompile(` (\d+)(?:,|$)`)
	wrkRate    = regexp.MustCompile(`^Requests/sec:\s+(` + decimal + `)$`)
	// wrkScales are the suffixes of times, in seconds, and of counts.
	wrkScales = map[string]float64{"": 1, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "k": 1e3, "M": 1e6}
)

func wrkValue(number, suffix string) float64 { return parseFigure(number).value * wrkScales[suffix] }

func (r *wrk) cues() []string { return []string{" test @ "} }

func (r *wrk) line(number int, raw []byte) {
	if bytes.Contains(raw, []byte(" test @ ")) {
		if match := wrkStart.FindSubmatch(raw); match != nil {
			r.finish()
			r.load = &wrkLoad{Case: report.Case{Identity: report.Identity{Name: string(match[1])}}, line: number}
			r.load.Metrics = []report.Metric{{Name: "throughput", Unit: "requests/s", Direction: report.Higher}}
		}
	}
	if r.load == nil {
		return
	}
	load, text := r.load, strings.TrimSpace(string(raw))
	if match := wrkSetting.FindStringSubmatch(text); match != nil {
		load.Params = map[string]string{"threads": match[1], "connections": match[2]}
	} else if match := wrkStats.FindStringSubmatch(text); match != nil {
		load.statistic(match)
	} else if match := wrkTotal.FindStringSubmatch(text); match != nil {
		load.requests, load.seconds = wrkValue(match[1], ""), wrkValue(match[2], match[3])
	} else if strings.HasPrefix(text, "Socket errors:") || strings.HasPrefix(text, "Non-2xx or 3xx responses:") {
		for _, count := range wrkCount.FindAllStringSubmatch(text, -1) {
			load.errors += wrkValue(count[1], "")
		}
	} else if match := wrkRate.FindStringSubmatch(text); match != nil {
		load.end(parseFigure(match[1]))
		r.finish()
	}
}

func (load *wrkLoad) statistic(match []string) {
	const mostMetrics = 30
	value := wrkValue(match[2], match[3])
	switch {
	case match[1] == "Req/Sec":
		if value > 0 && match[4] != "" {
			load.variation = new(wrkValue(match[4], match[5]) / value)
		}
	case len(load.Metrics) == mostMetrics:
	case match[1] == "Latency":
		load.Metrics = append(load.Metrics, aside("latency", "s/op", &value))
	default:
		name := fmt.Sprint("p", parseFigure(strings.TrimSuffix(match[1], "%")).value)
		load.Metrics = append(load.Metrics, aside(name, "s/op", &value))
	}
}

func (load *wrkLoad) end(rate figure) {
	summary := &report.Summary{}
	// The rate is sampled ten times a second, but samples that close are far from independent.
	if load.variation != nil {
		summary.Error = new(rate.value * *load.variation / math.Sqrt(max(1, load.seconds)))
	}
	load.Metrics[0].Summary = rate.asMean(summary)
	// A server that answers with errors looks fast.
	const mostErrors = 0.01
	if load.errors > mostErrors*load.requests {
		load.Status = report.Failed
		load.Message = fmt.Sprintf("it had %.0f errors in %.0f requests", load.errors, load.requests)
	}
	load.Metrics = append(load.Metrics, aside("errors", "", &load.errors))
}

func (r *wrk) finish() {
	load := r.load
	r.load = nil
	// autocannon begins with the same line, but not with the same second one.
	if load == nil || load.Params == nil {
		return
	}
	if load.Metrics[0].Summary == nil {
		load.Status, load.Message, load.Metrics = report.Failed, noOutcome, nil
	}
	r.keep(load.line, load.Case)
	r.endRun()
}
