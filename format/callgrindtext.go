package format

import (
	"bytes"
	"regexp"

	"github.com/tare-bench/tare/report"
)

// callgrindConsole reads what iai-callgrind and gungraun print.
type callgrindConsole struct {
	runList
	current *callgrindCase
	tool    string
	// comparing says that the counts are those of another benchmark too.
	comparing bool
}

var (
	callgrindHeader = regexp.MustCompile(`^(\w+(?:::\w+)+)(?: (\w*)(?::(.*))?)?$`)
	callgrindTool   = regexp.MustCompile(`^=======+ (\w+) =+$`)
	callgrindCount  = regexp.MustCompile(`^(\w[\w +-]*):\s+(\d+(?:\.\d+)?|N/A)\s*\|\s*(?:\d|N/A)`)
	callgrindError  = regexp.MustCompile(`^(?:iai_callgrind|gungraun)\w*: Error: (.*)`)
	callgrindEnd    = regexp.MustCompile(`^(?:Iai-Callgrind|Gungraun) result: `)
)

func (r *callgrindConsole) line(number int, raw []byte) {
	if r.current == nil && bytes.IndexByte(raw, ':') < 0 {
		return
	}
	raw = bytes.TrimSpace(raw)
	if word, _, _ := bytes.Cut(raw, []byte(" ")); bytes.Contains(word, []byte("::")) {
		if match := callgrindHeader.FindStringSubmatch(string(raw)); match != nil {
			r.finish()
			r.current = newCallgrindCase(number, match[1], match[2], match[3])
			return
		}
	}
	c := r.current
	switch {
	case c == nil:
	case bytes.HasPrefix(raw, []byte("Comparison with ")):
		r.comparing = true
	case bytes.HasPrefix(raw, []byte("=======")) && callgrindTool.Match(raw):
		if r.tool = string(callgrindTool.FindSubmatch(raw)[1]); r.tool == "PERF" && !r.comparing {
			r.leaveOutPerf(c)
		}
	case bytes.IndexByte(raw, '|') > 0 && !r.comparing && r.tool != "PERF":
		// The total of several threads or processes comes last, and so stands.
		if match := callgrindCount.FindStringSubmatch(string(raw)); match != nil && match[2] != "N/A" {
			r.setCount(c, r.tool, match[1], parseFigure(match[2]).value)
		}
	case bytes.Contains(raw, []byte(": Error: ")) && len(c.Metrics) == 0 && callgrindError.Match(raw):
		c.Status, c.Message = report.Failed, string(callgrindError.FindSubmatch(raw)[1])
		r.finish()
		r.endRun()
	case bytes.Contains(raw, []byte(" result: ")) && callgrindEnd.Match(raw):
		r.finish()
		r.endRun()
	}
}

func (r *callgrindConsole) finish() {
	// A path alone could be any program's line.
	if c := r.current; c != nil && (len(c.Metrics) > 0 || c.Message != "") {
		r.keepCallgrindCase(c)
	}
	*r = callgrindConsole{runList: r.runList}
}
