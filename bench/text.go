package bench

import (
	"fmt"
	"os"
	"strings"
	"sync"
)

// This file writes the lines that a benchmark prints beside its results. The package's comment describes them.

func (h *harness) suiteLines() string {
	return "Suite " + strings.Join(h.suites, "\nSuite ") + "\n"
}

func (h *harness) metaLine() string {
	s := &h.settings
	var words []string
	add := func(holds bool, format string, args ...any) {
		if holds {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(s.purpose != Measurement, "tag=%s", s.purpose)
	for _, tag := range s.tags {
		add(true, "tag=%s", tag)
	}
	add(!s.selected(), "filtered")
	add(s.domain != CPU, "domain=%s", s.domain)
	add(s.isolate, "isolate")
	add(s.counters, "counters")
	add(s.minBatchTime > 0, "min-batch-time=%v", s.minBatchTime)
	add(s.minBatches > 0, "min-batches=%d", s.minBatches)
	add(s.maxTime > 0, "max-time=%v", s.maxTime)
	if words = append(words, h.last.Facts...); len(words) == 0 {
		return ""
	}
	return "Meta " + h.name + " " + strings.Join(words, " ") + "\n"
}

// unitLines give benchstat the directions.
func (h *harness) unitLines() (lines string) {
	for _, fact := range h.last.Facts {
		switch key, unit, _ := strings.Cut(fact, "="); key {
		case "lower", "higher":
			lines += "Unit " + unit + " better=" + key + "\n"
		case "rate":
			lines += "Unit " + unit + " better=higher\n"
		}
	}
	return lines
}

func (h *harness) noteLines() (lines string) {
	for _, note := range h.last.Notes {
		lines += "Note " + h.name + " " + note + "\n"
	}
	return lines
}

var printed sync.Map

// printOnce prints those of the lines that this process has not printed yet.
func printOnce(lines string) {
	for line := range strings.Lines(lines) {
		if _, again := printed.LoadOrStore(line, true); !again {
			_, _ = os.Stdout.WriteString(line)
		}
	}
}

// printNotes prints a note for the first benchmark that has it. Most concern the machine.
func printNotes(name string, notes []string) {
	for _, note := range notes {
		if _, again := printed.LoadOrStore(note, true); !again {
			printOnce("Note " + name + " " + note + "\n")
		}
	}
}
