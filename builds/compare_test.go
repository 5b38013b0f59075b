package builds_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/builds"
)

func compared(t *testing.T, before, after []madeCase) *builds.Comparison {
	t.Helper()
	c, err := builds.Compare(cubeOf("a", before...), cubeOf("b", after...))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// expectRows compares rows with their JSON values, item_id aside, joined by spaces.
func expectRows[R any](t *testing.T, rows []R, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		text, _ := json.Marshal(row)
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		_, _ = decoder.Token()
		var values []string
		for decoder.More() {
			var value any
			if key, _ := decoder.Token(); decoder.Decode(&value) == nil && key != "item_id" {
				values = append(values, fmt.Sprint(value))
			}
		}
		got = append(got, strings.Join(values, " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%T:\n%s\nwant:\n%s", rows, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEveryMoveBetweenStatuses(t *testing.T) {
	statuses := []builds.Status{builds.Fail, builds.Missing, builds.Pass, builds.Skip}
	var before, after []madeCase
	for _, was := range statuses {
		for _, is := range statuses {
			name := string(was[:1] + is[:1])
			if was != builds.Missing {
				before = append(before, made(name, was))
			}
			if is != builds.Missing {
				after = append(after, made(name, is))
			}
		}
	}
	c := compared(t, before, after)
	expectRows(t, c.Tables.Statuses,
		"ff fail fail fail_to_fail", "fm fail missing removed", "fp fail pass fail_to_pass", "fs fail missing removed",
		"mf missing fail added", "mp missing pass added",
		"pf pass fail pass_to_fail", "pm pass missing removed", "pp pass pass pass_to_pass", "ps pass missing removed",
		"sf missing fail added", "sp missing pass added")
	expectRows(t, c.Tables.MissingOrAdded, "fm removed", "fs removed", "mf added", "mp added", "pm removed", "ps removed", "sf added", "sp added")
	expectRows(t, c.Tables.Skips, "fs fail skip fail_to_skip", "ps pass skip pass_to_skip", "sf skip fail skip_to_fail", "sp skip pass skip_to_pass")
	expectRows(t, c.Tables.Actions, "fp run 1 0 -1", "pf run 0 1 1")
	expectRows(t, []builds.PairMeasures{c.Measures}, "2 1 1 1 4 4")
	if changes := c.Changes(); changes["new_failure"] != 3 || changes["pass_to_skip"] != 1 || len(c.Facts) != 11 {
		t.Errorf("changes %v, and the facts of %d tests", changes, len(c.Facts))
	}
}

func TestFailuresAreCountedByKind(t *testing.T) {
	c := compared(t,
		[]madeCase{made("shifts", builds.Fail, "failure"), made("retries", builds.Pass), made("same", builds.Fail, "panic")},
		[]madeCase{made("shifts", builds.Fail, "timeout"), made("retries", builds.Pass, "failure", "failure", "pass"), made("same", builds.Fail, "panic")})
	expectRows(t, c.Tables.Actions, "retries run 0 2 2")
	expectRows(t, c.Tables.Asserts, "retries 0 2 2", "shifts 1 0 -1")
	expectRows(t, c.Tables.FailKinds, "retries run failure 0 2 2", "shifts run failure 1 0 -1", "shifts run timeout 0 1 1")
	if facts := c.Facts[0]; facts.Name != "retries" || len(facts.Candidate.Actions) != 3 || facts.Candidate.Asserts[1].Message == "" {
		t.Errorf("facts %+v", facts)
	}
}

func TestMetricsCompareOnlyWithTheSameNameAndUnit(t *testing.T) {
	test := made("T", builds.Pass)
	c := compared(t,
		[]madeCase{test.scalars("time", "ms", 90, 110, 1000, 1).scalars("zero", "", 0).scalars("size", "B", 1024).scalars("gone", "s", 1).scalars("debt", "", -10)},
		[]madeCase{test.scalars("time", "ms", 110).scalars("zero", "", 3).scalars("size", "KiB", 1).scalars("new", "s", 1).scalars("debt", "", -10)})
	expectRows(t, c.Tables.Metrics, "T debt  -10 -10 0 0", "T time ms 100 110 10 0.1", "T zero  0 3 3")
	expectRows(t, c.Tables.Units, "T size [B] [KiB]")
}

func TestVectorsDriftOnlyOnEvidence(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	around := func(name string, level, noise float64, n int) madeCase {
		values := make([]float64, n)
		for i := range values {
			values[i] = level * (1 + noise*r.NormFloat64())
		}
		return made(name, builds.Pass).vector("latency", "ms", values...)
	}
	c := compared(t,
		[]madeCase{around("down", 100, .01, 30), around("few", 100, .01, 2), around("same", 100, .002, 30), around("up", 100, .01, 30), around("wide", 100, .2, 10)},
		[]madeCase{around("down", 80, .01, 30), around("few", 120, .01, 1), around("same", 100, .002, 30), around("up", 120, .01, 30), around("wide", 104, .2, 10)})
	var got []string
	for _, row := range c.Tables.Drifts {
		got = append(got, row.Drift)
	}
	if !slices.Equal(got, []string{"down", "unsure", "same", "up", "unsure"}) || len(c.Tables.Metrics) > 0 {
		t.Fatalf("drifts %v, deltas %v", got, c.Tables.Metrics)
	}
	if up := c.Tables.Drifts[3]; *up.Low > .2 || *up.High < .2 || *up.High > .3 || up.BaselineCount != 30 {
		t.Errorf("+20%% is given as %v to %v", *up.Low, *up.High)
	}
}

func randomCases(r *rand.Rand) (cases []madeCase) {
	pick := func(among ...string) string { return among[r.IntN(len(among))] }
	for i := range 12 {
		status := builds.Status(pick("pass", "pass", "fail", "skip", "missing"))
		if status == builds.Missing {
			continue
		}
		c := made(fmt.Sprint("T", i), status)
		if status != builds.Skip {
			c = made(c.name, status, pick("pass", "failure", "panic"), pick("pass", "failure", "timeout"))
		}
		for range r.IntN(5) {
			values := make([]float64, 1+r.IntN(12))
			level := float64(r.IntN(4) - 1)
			for i := range values {
				values[i] = level * float64(100+r.IntN(3))
			}
			if name, unit := pick("x", "y"), pick("s", "s", "ms"); r.IntN(2) == 0 {
				c = c.scalars(name, unit, values[:1+r.IntN(min(2, len(values)))]...)
			} else {
				c = c.vector(name, unit, values...)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

func TestACubeAgainstItselfShowsNoChange(t *testing.T) {
	for seed := range uint64(200) {
		cases := randomCases(rand.New(rand.NewPCG(seed, 0)))
		tables := compared(t, cases, cases).Tables
		moved := len(tables.Actions)+len(tables.Asserts)+len(tables.FailKinds)+len(tables.MissingOrAdded)+len(tables.Units)+len(tables.Skips) > 0 ||
			slices.ContainsFunc(tables.Statuses, func(row builds.StatusChange) bool { return row.Baseline != row.Candidate }) ||
			slices.ContainsFunc(tables.Metrics, func(row builds.MetricDelta) bool { return row.Delta != 0 }) ||
			slices.ContainsFunc(tables.Drifts, func(row builds.Drift) bool { return row.Delta != 0 || row.Drift == "up" || row.Drift == "down" })
		if moved {
			t.Fatalf("seed %d: %+v", seed, tables)
		}
	}
}

// mirror swaps the sides of decoded JSON. Ratios have no exact opposite, and are dropped.
func mirror(value any, swap bool) any {
	opposite := map[string]string{"added": "removed", "removed": "added", "up": "down", "down": "up"}
	switch v := value.(type) {
	case []any:
		rows := []any{}
		for _, row := range v {
			rows = append(rows, mirror(row, swap))
		}
		return rows
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			text, _ := field.(string)
			switch was, is, moves := strings.Cut(text, "_to_"); {
			case slices.Contains([]string{"delta_ratio", "change", "low", "high", "p"}, key):
				continue
			case !swap:
			case key == "delta":
				field = 0 - field.(float64)
			case moves:
				field = is + "_to_" + was
			case opposite[text] != "":
				field = opposite[text]
			default:
				key = strings.NewReplacer("baseline", "candidate", "candidate", "baseline").Replace(key)
			}
			fields[key] = mirror(field, swap)
		}
		return fields
	}
	return value
}

func TestSwappingTheSidesMirrorsEveryRow(t *testing.T) {
	filled := map[string]bool{}
	rows := func(c *builds.Comparison) (tables map[string]any) {
		var document map[string]any
		if err := json.Unmarshal([]byte(textOf(c)), &document); err != nil {
			t.Fatal(err)
		}
		tables = document["comparisons"].(map[string]any)
		tables["facts"] = document["facts"]
		for name, table := range tables {
			filled[name] = filled[name] || len(table.([]any)) > 0
		}
		return tables
	}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		a, b := randomCases(r), randomCases(r)
		forward, backward := rows(compared(t, a, b)), rows(compared(t, b, a))
		for name := range forward {
			if got, want := mirror(backward[name], false), mirror(forward[name], true); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %s:\n%v\nwant:\n%v", seed, name, got, want)
			}
		}
	}
	if slices.Contains(slices.Collect(maps.Values(filled)), false) {
		t.Errorf("some tables were never tried: %v", filled)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 2))
		a, b := append(randomCases(r), made("[{\"\\,\n<é>}]", builds.Fail)), randomCases(r)
		if cube, err := builds.ReadCube(saveText(t, dir, "cube", textOf(cubeOf("a", a...)))); err != nil || !reflect.DeepEqual(cube, cubeOf("a", a...)) {
			t.Fatalf("seed %d: %v, %+v", seed, err, cube)
		}
		text := textOf(compared(t, a, b))
		if c, err := builds.ReadComparison(saveText(t, dir, "pair", text)); err != nil || textOf(c) != text {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
	}
}
