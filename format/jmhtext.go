package format

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// jmhConsole reads what JMH prints while it runs. Its final table adds the benchmarks that the log lacks.
type jmhConsole struct {
	runList
	table  jmhTable
	margin margin
	// mode and threads are from the header of the benchmark to come.
	mode    string
	threads int
	current *jmhProgress
}

// jmhProgress is a benchmark that has begun.
type jmhProgress struct {
	report.Case
	line    int
	metrics []*printedMetric
	// fork is 0 in a fork that only warms up.
	fork uint32
	// waiting says that an iteration has begun, and scored that its score has come.
	waiting, scored bool
}

// jmhScore is the pattern of a score. A tiny one is "≈ 10⁻⁴" or "≈ 0", with any sign garbled.
const jmhScore = `(-?` + decimal + `|NaN|[^\s\w]+ (?:0|10[^\s\w]*[⁰¹²³⁴-⁹]*))`

var (
	jmhModes     = map[string]string{"Throughput": "thrpt", "Average": "avgt", "Sampling": "sample", "Single": "ss"}
	jmhHeading   = regexp.MustCompile(`^(.*?)# (JMH version|VM version|Threads|Benchmark mode): +(\S+?),?(?: (.*))?$`)
	jmhIteration = regexp.MustCompile(`(Warmup )?Iteration +\d+:`)
	jmhPrimary   = regexp.MustCompile(jmhScore + `(?: \S*\(99[.,]9%\) \S+)? (ops/\w+|\w+/op)$`)
	jmhSecondary = regexp.MustCompile(`^(\S+): +` + jmhScore + `(?: \S*\(99[.,]9%\) \S+)? (\S+)$`)
	jmhFailure   = regexp.MustCompile(`<(failure|forked VM failed.*|failed to invoke.*|binary link had failed.*)>$`)
	jmhParameter = regexp.MustCompile(`(?:^|, )([\pL_$][\pL\d_$]*) = `)
)

func (r *jmhConsole) cues() []string {
	return []string{"# JMH version", "# VM version", "# Threads: ", "# Benchmark mode", "Units"}
}

func (r *jmhConsole) line(number int, text []byte) {
	if bytes.Contains(text, []byte("# ")) && r.heading(text) {
		return
	}
	if header := jmhTableHeader(text); header != nil {
		r.endBenchmark()
		r.endTable()
		r.mode = ""
		r.table.begin(header)
	} else if r.current != nil || r.mode != "" {
		r.progress(number, r.margin.strip(text))
	} else {
		r.table.line(r.resultSet, number, text)
	}
}

func (r *jmhConsole) owns(text []byte) bool { return r.table.owns(text) }

// heading takes a line that comes before a benchmark's name.
func (r *jmhConsole) heading(text []byte) bool {
	if !bytes.Contains(text, []byte("version: ")) && !bytes.Contains(text, []byte("# Threads: ")) &&
		!bytes.Contains(text, []byte("# Benchmark mode: ")) {
		return false
	}
	match := jmhHeading.FindStringSubmatch(strings.TrimSpace(string(text)))
	if match == nil {
		return false
	}
	r.endBenchmark()
	r.endTable()
	r.margin = marginOf(match[1])
	switch word := match[3]; match[2] {
	case "JMH version":
		r.record(report.HarnessVersionKey, word)
	case "VM version":
		// The rest is the JDK's version, the VM's name, and its version.
		if parts := strings.Split(match[4], ", "); len(parts) == 3 {
			r.record(report.ToolchainKey, parts[1]+" "+parts[0])
		}
	case "Threads":
		r.threads, _ = strconv.Atoi(word)
	default:
		r.mode = jmhModes[word]
	}
	return true
}

func (r *jmhConsole) progress(number int, text string) {
	b := r.current
	if name, ok := strings.CutPrefix(text, "# Benchmark: "); ok && b == nil {
		r.current = &jmhProgress{Case: jmhCase(name, r.mode, nil), line: number, fork: 1}
		return
	}
	switch {
	case b == nil || text == "":
	case strings.HasPrefix(text, "# Parameters: ("):
		list := strings.TrimSuffix(strings.TrimPrefix(text, "# Parameters: ("), ")")
		b.Case = jmhCase(b.Source, r.mode, jmhParameters(list))
	case strings.HasPrefix(text, "# Warmup Fork: "):
		b.fork = 0
	case strings.HasPrefix(text, "# Fork: "):
		fork, _ := strconv.ParseUint(strings.Fields(text)[2], 10, 32)
		b.fork = max(1, uint32(fork))
	case jmhFailure.MatchString(text):
		b.Status = report.Failed
		b.waiting = false
		if !strings.HasSuffix(text, "<failure>") && b.Message == "" {
			b.Message = jmhFailure.FindStringSubmatch(text)[1]
		}
	case b.Status == report.Failed && b.Message == "":
		b.Message = text
	default:
		r.iteration(number, text)
	}
}

// jmhParameters reads "a = 1, b = 2". The names are in order, which tells them from most text in a value.
func jmhParameters(list string) map[string]string {
	params := map[string]string{}
	name, from := "", 0
	for _, at := range jmhParameter.FindAllStringSubmatchIndex(list, -1) {
		if next := list[at[2]:at[3]]; next > name {
			params[name] = list[from:at[0]]
			name, from = next, at[1]
		}
	}
	params[name] = list[from:]
	delete(params, "")
	return params
}

// iteration takes the start of an iteration, its score, and the secondary scores below that.
// The benchmark's own output comes between the first two.
func (r *jmhConsole) iteration(number int, text string) {
	b := r.current
	if start := jmhIteration.FindStringSubmatch(text); start != nil {
		b.waiting = start[1] == "" && b.fork > 0
		b.scored = false
	}
	if b.waiting {
		if match := jmhPrimary.FindStringSubmatch(text); match != nil {
			r.score(number, primary(match[2]), match[1])
			b.waiting, b.scored = false, true
		}
	} else if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "Result") {
		b.scored = false
	} else if match := jmhSecondary.FindStringSubmatch(text); match != nil && b.scored {
		r.score(number, jmhPrintedMetric(b.Name, match[1], match[3]), match[2])
	}
}

func (r *jmhConsole) score(line int, m report.Metric, score string) {
	b := r.current
	i := slices.IndexFunc(b.metrics, func(known *printedMetric) bool { return known.Name == m.Name })
	if i < 0 {
		if !r.within(line, limit.CaseWidth, len(b.metrics)+1) {
			return
		}
		i = len(b.metrics)
		b.metrics = append(b.metrics, &printedMetric{Metric: m})
	}
	if f, ok := jmhFigure(score); ok {
		r.addSample(line, b.metrics[i], r.convert(line, f, m.Unit, b.metrics[i].Unit), report.Sample{Process: b.fork})
	}
	if i == 0 && isMagnitude(score) {
		b.Message = jmhTooSmall
	}
}

const jmhTooSmall = "JMH printed only the order of magnitude; run it with another time unit (-tu), or with -rf json"

func isMagnitude(score string) bool { return strings.Contains(score, " ") }

var superscripts = strings.NewReplacer(
	"⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

// jmhFigure reads what matches jmhScore, unless that is NaN or garbled.
func jmhFigure(score string) (f figure, ok bool) {
	_, magnitude, _ := strings.Cut(score, " ")
	switch magnitude {
	case "":
		return parseFigure(score), score != "NaN"
	case "0":
		return figure{}, true
	}
	exponent, err := strconv.Atoi(superscripts.Replace(strings.TrimPrefix(magnitude, "10")))
	// It lies between a third and three times this.
	value := math.Pow10(exponent)
	return figure{value: value, rounding: value}, err == nil
}

func (r *jmhConsole) endBenchmark() {
	b := r.current
	if b == nil {
		return
	}
	r.current, r.mode = nil, ""
	b.Method.Name = threadsMethod(r.threads)
	switch {
	case b.Status == report.Failed:
	case b.Message == jmhTooSmall:
		b.Status = report.Unmeasured
	case len(b.metrics) == 0:
		b.Status, b.Message = report.Failed, noOutcome
	default:
		for _, m := range b.metrics {
			b.Metrics = append(b.Metrics, m.settle())
		}
	}
	r.table.passOver(b.Case)
	r.keep(b.line, b.Case)
}

// endTable ends the run too, if it has come to its table.
func (r *jmhConsole) endTable() {
	if r.table.header != "" {
		r.table.endRow(r.resultSet)
		r.table = jmhTable{}
		r.endRun()
	}
}

func (r *jmhConsole) finish() {
	if r.current != nil {
		r.warn(report.Suspect, r.current.line, "JMH's output ends in %s, so later benchmarks may be missing",
			r.current.Source)
	}
	r.endBenchmark()
	r.endTable()
}
