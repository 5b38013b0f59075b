package gobench

import (
	"fmt"
	"io"
	"strings"
)

// tare and the hook exchange lines over two pipes of their own, so nothing
// that a benchmark prints can get in the way. Names and messages are quoted.
//
// The hook says:
//
//	hello                     it is there
//	enter NAME                B.Run has reached a benchmark; tare answers call or leave
//	text TEXT                 lines from package bench, for benchtext.Book
//	met CHANGED TIMED CALLER  marks that have run; see Contact
//	file PATH OPENED          a file that was looked at; see Contact.addFile
//	done NUMBERS [UNIT VALUE]...   a call has ended; tare answers call or leave
//	failed NAME MESSAGE       a benchmark has failed, and is left
//	skipped NAME MESSAGE      it has skipped itself, and is left
//	left NAME                 it had sub-benchmarks, and they are over
type event struct {
	verb, name, message string
	result              Result
	contact             Contact
	opened              bool
}

// formatLaunch gives the value of hookVariable, from the descriptors that the process inherits.
func formatLaunch(in, out, shared uintptr, l Launch) string {
	only := ""
	if len(l.Benchmarks) > 0 {
		only = "/" + strings.Join(l.Benchmarks, "/") + "/"
	}
	// The system limits a variable's length. Without the list, tare is asked about every benchmark.
	if len(only) > 16<<10 {
		only = ""
	}
	return fmt.Sprintf("%d %d %d %d %t %q", in, out, shared, l.Seed, l.WatchFiles, only)
}

func formatCall(c Call) string {
	return fmt.Sprintf("call %d %d %d %d %d %t %t %t %t %d %d %q\n",
		c.N, c.Expect, c.Mark, c.Turn, c.Place, c.Pinned,
		c.WarmHeap, c.Diagnose, c.Count, c.Hertz, c.HeapRate, c.Profile)
}

func parseEvent(line string) (e event, err error) {
	verb, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	e.verb = verb
	switch verb {
	case "hello":
	case "enter", "left":
		_, err = fmt.Sscanf(rest, "%q", &e.name)
	case "text":
		_, err = fmt.Sscanf(rest, "%q", &e.message)
	case "met":
		_, err = fmt.Sscan(rest, &e.contact.Changed, &e.contact.Timed, &e.contact.Caller)
	case "file":
		_, err = fmt.Sscanf(rest, "%q %t", &e.name, &e.opened)
	case "failed", "skipped":
		_, err = fmt.Sscanf(rest, "%q %q", &e.name, &e.message)
	case "done":
		e.result, err = parseResult(strings.NewReader(rest))
	default:
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return e, fmt.Errorf("the test binary sent %q, which tare does not understand", line)
	}
	return e, nil
}

func parseResult(fields *strings.Reader) (r Result, err error) {
	_, err = fmt.Fscan(fields, &r.N, &r.Wall, &r.CPU, &r.Total, &r.Stretches, &r.Mark,
		&r.Allocs, &r.Bytes, &r.Processed, &r.LiveHeap,
		&r.Use.Seen, &r.Lost, &r.Use.Helped, &r.Use.Waiting, &r.Use.Background,
		&r.Operations, &r.Profiled)
	for err == nil && fields.Len() > 0 {
		var unit string
		var value float64
		_, err = fmt.Fscanf(fields, " %q %g", &unit, &value)
		if r.Custom == nil {
			r.Custom = map[string]float64{}
		}
		r.Custom[unit] = value
	}
	return r, err
}
