package builds_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/builds"
)

// namesakeCube derives a cube from cases of one class and name, each given as "JOB:SUITE:HOST:STATUS".
// They are in a report of Jest's, where two equal cases are two tests.
func namesakeCube(t *testing.T, id, cases string) *builds.Cube {
	t.Helper()
	elements := map[string]string{"pass": "", "fail": "<failure/>", "skip": "<skipped/>"}
	reports := map[string]string{"other": `<testcase classname="z" name="other"/>`}
	for c := range strings.FieldsSeq(cases) {
		part := strings.Split(c, ":")
		reports[part[0]] += fmt.Sprintf(
			`<testsuite name=%q hostname=%q><testcase classname="c.js" name="x">%s</testcase></testsuite>`,
			part[1], part[2], elements[part[3]])
	}
	dir := t.TempDir()
	for job, body := range reports {
		text := `<testsuites name="jest tests">` + body + `</testsuites>`
		if err := os.WriteFile(filepath.Join(dir, job+".xml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: id}, dir)
	if err != nil {
		t.Fatal(err)
	}
	return cube
}

// changed lists the tests whose status is not the same on both sides.
func changed(t *testing.T, baseline, candidate *builds.Cube) string {
	t.Helper()
	c, err := builds.Compare(baseline, candidate)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range c.Tables.Statuses {
		if row.Baseline != row.Candidate {
			rows = append(rows, row.Item+" "+row.Category)
		}
	}
	return strings.Join(rows, "; ")
}

func TestNamesakesArePairedByOrigin(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"one breaks as another is mended": {
			"j:A::fail j:B::pass", "j:A::pass j:B::fail", "c.js [A] fail_to_pass; c.js [B] pass_to_fail",
		},
		"one appears":           {"j:B::fail", "j:A::fail j:B::fail", "c.js [A] added"},
		"one vanishes":          {"j:A::fail j:B::pass", "j:B::fail", "c.js pass_to_fail; c.js [A] removed"},
		"a lone one moves":      {"shard-1:A:h1:fail", "shard-2:B:h2:fail", ""},
		"a job is lacking":      {"linux:A::pass mac:A::fail", "linux:A::fail", "c.js pass_to_fail; c.js [mac] removed"},
		"jobs trade their host": {"linux:A:h1:pass mac:A:h2:fail", "linux:A:h2:pass mac:A:h1:fail", ""},
		"build numbers in names": {
			"41-linux:A::pass 41-mac:A::fail", "42-linux:A::fail 42-mac:A::pass",
			"c.js [linux] pass_to_fail; c.js [mac] fail_to_pass",
		},
		"random names":            {"a1:A::pass b2:A::fail", "c3:A::fail d4:A::pass", ""},
		"twins change places":     {"j:A::pass j:A::fail", "j:A::fail j:A::pass", ""},
		"a second twin fails":     {"j:A::pass j:A::fail", "j:A::fail j:A::fail", "c.js [#2] pass_to_fail"},
		"the first twin vanishes": {"j:A::pass j:A::fail", "j:A::fail", "c.js [#2] removed"},
		"another browser": {
			"j:c.js:webkit:fail", "j:c.js:firefox:fail", "c.js [firefox] added; c.js [webkit] removed",
		},
	} {
		if got := changed(t, namesakeCube(t, "1", c.before), namesakeCube(t, "2", c.after)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACubeWithoutOriginsHasNamesakesAsAttempts(t *testing.T) {
	const attempt = `<testcase classname="c.js" name="x">%s</testcase>`
	merged, err := deriveText(`<testsuite><testcase classname="z" name="other"/>` +
		fmt.Sprintf(attempt+attempt+attempt, "", "<skipped/>", "<failure/>") + `</testsuite>`)
	if err != nil {
		t.Fatal(err)
	}
	for i := range merged.Facts.Cases {
		merged.Facts.Cases[i].Origin = nil
	}
	for cases, want := range map[string]string{
		"j:c.js:chromium:pass j:c.js:firefox:skip j:c.js:webkit:fail": "",
		"j:c.js:chromium:fail j:c.js:firefox:skip j:c.js:webkit:fail": "c.js [webkit] pass_to_fail",
		"j:c.js:webkit:fail": "",
	} {
		if got := changed(t, merged, namesakeCube(t, "2", cases)); got != want {
			t.Errorf("%s: got %q, want %q", cases, got, want)
		}
	}
}

func TestAnIndexFollowsNamesakesAsItsPairsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 1))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 30 {
		dir := t.TempDir()
		var edges, inputs []string
		for b := range 5 {
			var cases string
			for range random.IntN(5) {
				cases += " " + pick("linux", "mac") + ":" + pick("A", "B") + "::" + pick("pass", "fail", "skip")
			}
			id := fmt.Sprint(b)
			text := derivedBytes(t, namesakeCube(t, id, cases))
			if err := os.WriteFile(filepath.Join(dir, id+".cube.json"), text, 0o600); err != nil {
				t.Fatal(err)
			}
			inputs = append(inputs, cases)
			if b > 0 {
				const edge = `{"from_build_id":"%d","relation_kind":"previous","to_build_id":"%d"}`
				edges = append(edges, fmt.Sprintf(edge, random.IntN(b), b))
			}
		}
		meta := filepath.Join(dir, "meta.json")
		writeErr := os.WriteFile(meta, []byte(`{"relations":[`+strings.Join(edges, ",")+`]}`), 0o600)
		sum := map[string]int{}
		add := func(_ builds.Pair, c *builds.Comparison) error {
			for category, n := range c.Changes() {
				sum[category] += n
			}
			return nil
		}
		index, err := builds.NewIndex(dir, builds.IndexOptions{Meta: meta, EachPair: add})
		if err := errors.Join(writeErr, err); err != nil {
			t.Fatal(err)
		}
		if got := index.Changes(); !maps.Equal(got, sum) {
			t.Errorf("%q, %s: the index counts %v, and its pairs %v", inputs, edges, got, sum)
		}
	}
}
