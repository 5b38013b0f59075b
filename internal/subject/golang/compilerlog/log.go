// Package compilerlog asks the Go compiler what it inlines, what it puts on the heap and which bounds it checks.
//
// It takes two outputs of one build. The files of -json say where in an inlined body something is,
// and why, and only the messages of -m say which calls are inlined.
package compilerlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Position is a line of a file, whose path is absolute and has forward slashes.
type Position struct {
	File string
	Line int
}

// A Kind is a kind of remark.
type Kind int

// The kinds.
const (
	Escape Kind = iota
	BoundsCheck
)

// A Remark is an escape or a bounds check in the compiled code.
type Remark struct {
	Kind Kind
	// Chain starts in the function that was compiled, and goes through the calls that are inlined in it.
	Chain []Position
	// Value is what escapes, and Way the last step by which it does.
	Value, Way string
}

// A Log is what the compiler decided in some packages.
type Log struct {
	// Files are those of which the log is whole.
	Files map[string]bool
	// Inlined has the names of the functions that are inlined at a line, at any depth.
	Inlined map[Position][]string
	// NotInlinable says why the function that starts at a line is never inlined,
	// and NotInlined why a call at a line is not, though its function may be elsewhere.
	NotInlinable map[Position]string
	NotInlined   map[Position][]string
	// Costs are those of the functions that can be inlined, by their first line.
	Costs   map[Position]int
	Remarks []Remark

	// seen keeps the instances of a generic function from repeating a remark.
	seen map[string]bool
}

// read takes the folder of -json, and the messages of a go command that ran in dir.
func read(folder, messages, dir string) (*Log, error) {
	l := &Log{
		Files: map[string]bool{}, Inlined: map[Position][]string{}, NotInlinable: map[Position]string{},
		NotInlined: map[Position][]string{}, Costs: map[Position]int{}, seen: map[string]bool{},
	}
	l.readMessages(messages, dir)
	return l, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return l.readFile(path)
	})
}

var inliningCall = regexp.MustCompile(`(?m)^(.+?):(\d+)(?::\d+)?: inlining call to (.+?)\r?$`)

func (l *Log) readMessages(messages, dir string) {
	for _, match := range inliningCall.FindAllStringSubmatch(messages, -1) {
		file := match[1]
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		line, _ := strconv.Atoi(match[2]) // these are digits
		at := Position{filepath.ToSlash(file), line}
		if !slices.Contains(l.Inlined[at], match[3]) {
			l.Inlined[at] = append(l.Inlined[at], match[3])
		}
	}
}

// A diagnostic is a line of -json's files, in the form of the Language Server Protocol, but counted from 1.
type diagnostic struct {
	Range              span
	Code, Message      string
	RelatedInformation []struct {
		Location struct {
			URI   string
			Range span
		}
		Message string
	}
}

type span struct{ Start struct{ Line, Character int } }

func (l *Log) readFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	var header struct{ File string }
	if err := decoder.Decode(&header); err != nil {
		return fmt.Errorf("the log of %s: %w", filepath.Base(path), err)
	}
	file := filepath.ToSlash(header.File)
	l.Files[file] = true
	for decoder.More() {
		var d diagnostic
		if err := decoder.Decode(&d); err != nil {
			return fmt.Errorf("the log of %s: %w", filepath.Base(file), err)
		}
		l.add(file, d)
	}
	return nil
}

func (l *Log) add(file string, d diagnostic) {
	at := Position{file, d.Range.Start.Line}
	switch d.Code {
	case "canInlineFunction":
		l.Costs[at], _ = strconv.Atoi(strings.TrimPrefix(d.Message, "cost: ")) // 0 stands for unknown
	case "cannotInlineFunction":
		l.NotInlinable[at] = d.Message
	case "cannotInlineCall":
		l.NotInlined[at] = append(l.NotInlined[at], d.Message)
	case "isInBounds", "isSliceInBounds":
		l.addRemark(Remark{Kind: BoundsCheck}, at, d, d.Code)
	case "escape", "escapes":
		// Each escape is logged again without a message.
		if value, ok := strings.CutSuffix(d.Message, " escapes to heap"); ok {
			l.addRemark(Remark{Kind: Escape, Value: value, Way: lastStep(d)}, at, d, "escape")
		}
	}
}

func (l *Log) addRemark(r Remark, at Position, d diagnostic, code string) {
	r.Chain = []Position{at}
	columns := []int{d.Range.Start.Character}
	for _, related := range d.RelatedInformation {
		if related.Message != "inlineLoc" {
			break
		}
		start := related.Location.Range.Start
		r.Chain = append(r.Chain, Position{pathOf(related.Location.URI), start.Line})
		columns = append(columns, start.Character)
	}
	if key := fmt.Sprint(code, r.Chain, columns); !l.seen[key] {
		l.seen[key] = true
		l.Remarks = append(l.Remarks, r)
	}
}

// lastStep is the end of an escape's explanation, such as "sink = &x (assign)".
func lastStep(d diagnostic) string {
	for _, related := range slices.Backward(d.RelatedInformation) {
		step := strings.TrimSpace(strings.TrimPrefix(related.Message, "escflow:"))
		if way, ok := strings.CutPrefix(step, "from "); ok {
			return way
		}
	}
	return ""
}

// pathOf takes a file URI. On Windows the compiler puts the drive where the host belongs.
func pathOf(uri string) string {
	path := strings.TrimPrefix(uri, "file://")
	if plain, err := url.PathUnescape(path); err == nil {
		return plain
	}
	return path
}
