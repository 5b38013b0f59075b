// Package planfile reads the files that a plan is made from: coverage, and tables of
// weights, durations and changes. It stands between the user's files and package plan, which orders the benchmarks.
//
// A table has a header, and semicolons, commas or tabs between its columns. It may have a title above the
// header, and decimal commas.
package planfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/coverage/covtext"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Coverage reads what tare cover writes: its JSON, or bencher's text.
func Coverage(path string) (*plan.Coverage, error) {
	data, err := textin.ReadDocument(path)
	if err == nil && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return covtext.Read(path, string(data))
	}
	var c plan.Coverage
	if err == nil {
		err = limit.NewTally().CheckJSON(data, coverageItemSize)
	}
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		path += ":" + strconv.Itoa(1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	} else if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err == nil || mistyped && c.Kind != plan.CoverageKind {
		err = c.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &c, nil
}

// rowSize is the bytes that a unit, a benchmark or a table's row takes, with its share of what holds it.
const rowSize = 200

// coverageItemSize is the bytes that an item of a list takes while it is decoded.
func coverageItemSize(key []byte, depth int) int {
	const numberSize = 10 // eight at most, and its slice's spare room
	if depth > 1 && slices.Contains([]string{"units", "probability", "depth", "counts"}, string(key)) {
		return numberSize
	}
	return rowSize
}

// rows hands over the named columns of each row of a table with a header.
func rows(path string, titles []string, use func(cells []string) error) error {
	data, err := textin.ReadDocument(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	tally := limit.NewTally()
	r, columns := findHeader(tally, data, titles)
	if r == nil {
		lacking := titles[slices.Index(columns, -1)]
		return fmt.Errorf("%s: the header has no column %q; it needs %s", path, lacking, strings.Join(titles, ";"))
	}
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if strings.TrimSpace(strings.Join(record, "")) == "" && record != nil {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := tally.Add(limit.Memory, rowSize); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = strings.TrimSpace(record[column])
		}
		if err := use(cells); err != nil {
			line, _ := r.FieldPos(0)
			return fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
}

// findHeader returns a reader that stands after the first row with all the titles, and their columns.
// A spreadsheet may have a title or a "sep=" line above it. If there is no such row, the reader is nil,
// and the columns are those of the likeliest one, with -1 for each title that it lacks.
func findHeader(tally *limit.Tally, data []byte, titles []string) (*limit.CSVReader, []int) {
	const mostRowsAbove = 20
	var likeliest []int
	fewest := len(titles) + 1
	for _, comma := range csvtable.Separators {
		r := tally.NewCSVReader(data)
		r.Comma, r.LazyQuotes, r.FieldsPerRecord = comma, true, -1
		for range mostRowsAbove {
			header, _ := r.Read()
			columns := make([]int, len(titles))
			lacking := 0
			for i, title := range titles {
				columns[i] = slices.IndexFunc(header, func(cell string) bool {
					return strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(cell), " ", "_"), title)
				})
				if columns[i] < 0 {
					lacking++
				}
			}
			if lacking == 0 {
				r.FieldsPerRecord = len(header)
				return r, columns
			} else if lacking < fewest {
				likeliest, fewest = columns, lacking
			}
		}
	}
	return nil, likeliest
}

// decimalComma is a number whose comma cannot be one of thousands.
var decimalComma = regexp.MustCompile(`^-?(\d+,(\d{1,2}|\d{4,})|0,\d+)$`)

func number(text string) (float64, error) {
	if decimalComma.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a number such as 1234.5", text)
	}
	return value, nil
}

// Weights reads class;method;params;value. A function that is not listed weighs 0,
// and a line what its function does. unmatched lists the rows that name none of the units.
// For Java, params is as in "int,java.lang.String". For Go, class is the package, method is F or T.M, and
// params is empty.
func Weights(path string, logarithmic bool, units []plan.Unit) (weight func(plan.Unit) float64, unmatched []string, err error) {
	key := func(u plan.Unit) [3]string { return [3]string{u.Group, u.Name, u.Signature} }
	weights, known := map[[3]string]float64{}, map[[3]string]bool{}
	for _, u := range units {
		known[key(u)] = true
	}
	err = rows(path, []string{"class", "method", "params", "value"}, func(cells []string) error {
		value, err := number(cells[3])
		if value < 0 {
			return fmt.Errorf("the weight %v is negative", value)
		} else if logarithmic {
			value = max(0, math.Log10(value)+1)
		}
		if weights[[3]string(cells)] = value; !known[[3]string(cells)] {
			unmatched = append(unmatched, cells[0]+"."+cells[1])
		}
		return err
	})
	return func(u plan.Unit) float64 { return weights[key(u)] }, unmatched, err
}

// Durations takes the time that each benchmark used from an analysis of tare ab.
func Durations(path string) (map[string]float64, error) {
	r, err := format.Read(format.ReadOptions{}, path)
	if err != nil {
		return nil, err
	}
	seconds := map[string]float64{}
	for _, c := range r.Cases {
		if c.Method.Seconds == 0 || c.Status != report.Measured || r.Context.Pairing == "" {
			continue
		}
		for _, id := range Entries(c.Identity) {
			seconds[id] += c.Method.Seconds
		}
	}
	if len(seconds) == 0 {
		return nil, fmt.Errorf("%s records no durations; an analysis of tare ab does", path)
	}
	return seconds, nil
}

// Entries returns the IDs of the entries of a plan that a measured case belongs to.
func Entries(c report.Identity) []string {
	top, _, sub := strings.Cut(c.Name, "/")
	ids := []string{report.Identity{Group: c.Group, Name: top}.ID()}
	if combination, isJMH := jmhCombination(c.Params); isJMH && len(combination) > 0 {
		ids = append(ids, report.Identity{Group: c.Group, Name: c.Name, Params: combination}.ID())
	} else if sub {
		ids = append(ids, report.Identity{Group: c.Group, Name: c.Name}.ID())
	}
	return ids
}

// jmhCombination takes the mode out of a JMH case's parameters.
func jmhCombination(params map[string]string) (combination map[string]string, ok bool) {
	combination = maps.Clone(params)
	delete(combination, "mode")
	if own, renamed := params["@Param mode"]; renamed {
		delete(combination, "@Param mode")
		combination["mode"] = own
	}
	return combination, params["mode"] != ""
}
