package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tare-bench/tare/compare"
)

const sample = `fail_on = ["worse", "unsure"]

[[benchmark]]
package = "./codec"
name = "Größe"
threshold = "5%"
cpu = [1, 4]
iterations = 10

[metric."p99-ns"]
direction = "none"
floor = 3

[variant.purego]
tags = "purego"
go_flags = "-gcflags='-N -l'"

[[accept]]
name = "Decode"
up_to = "10%"
reason = "checks more"
`

func load(t *testing.T, text string) (File, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("tare.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("tare.toml", []string{"fail-on", "threshold"})
}

func TestLoadAsPeopleSaveIt(t *testing.T) {
	want := File{
		Flags:      []Flag{{Name: "fail-on", Values: []string{"worse", "unsure"}, List: true, Place: "tare.toml:1"}},
		Benchmarks: []Benchmark{{Group: "./codec", Name: "Größe", CPU: []int{1, 4}, Iterations: 10}},
		Variants:   map[string]Variant{"purego": {Tags: []string{"purego"}, Flags: []string{"-gcflags=-N -l"}}},
		Policy: compare.Policy{
			Metrics:    map[string]compare.MetricRule{"p99-ns": {Direction: "none", Floor: new(3.0)}},
			Thresholds: []compare.CaseThreshold{{Selector: compare.Selector{Group: "./codec", Name: "Größe"}, Threshold: 0.05}},
			Accept:     []compare.Acceptance{{Selector: compare.Selector{Name: "Decode"}, UpTo: 0.1, Reason: "checks more"}},
		},
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{"plain": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": wide} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, err, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"fail_on", "failon", `tare.toml:1: unknown key "failon"; did you mean "fail_on"?`},
		{"threshold", "treshold", `tare.toml:6: unknown key "treshold"; did you mean "threshold"?`},
		{`"5%"`, "5", `tare.toml:6: threshold: "5" is not a percentage`},
		{"[1, 4]", "[0]", "tare.toml:7: cpu must be between 1"},
		{"iterations = 10", `iterations = "10"`, "tare.toml:8: iterations must be a whole number"},
		{`"none"`, `"lowr"`, `tare.toml:11: unknown direction "lowr"; did you mean "lower"?`},
		{"floor = 3", "floor = -3", "tare.toml:12: "},
		{"[[benchmark]]", "[benchmarks]", `tare.toml:3: unknown key "benchmarks"; did you mean "benchmark"?`},
		{`reason = "checks more"`, "", "tare.toml:18: an accepted slowdown needs a reason"},
		{`name = "Decode"`, "", "tare.toml:18: [[accept]] needs a name or a package"},
		{`"10%"`, `"10%`, "tare.toml:20: "},
		{"ö", "\xf6", "tare.toml: line 5 is not valid text; save the file as UTF-8"},
		{"direction", "dirction", `tare.toml:11: unknown key "dirction"; did you mean "direction"?`},
		{"floor = 3", `floor = "3"`, "tare.toml:12: floor must be a number"},
		{`name = "Decode"`, "name = 3", "tare.toml:19: name must be text in quotes"},
		{`tags = "purego"`, "tags = [1]", "tare.toml:15: tags must be a list of text"},
		{"[variant.purego]", "[variant]", "tare.toml:15: variant must be written as [variant.NAME] sections"},
		{"[variant.purego]", "[variant.default]", "tare.toml:14: a variant cannot be named"},
		{"[[accept]]", "[[benchmark]]\nname = 'x'\ncpu = 0\n[[accept]]", "tare.toml:20: cpu must be between 1"},
		{"[[accept]]", "[[accept]]\n[accept.more]", `tare.toml:19: unknown key "more"`},
		{sample, "\naccept = [{name = 'x', reson = 'y'}]", `tare.toml:2: unknown key "reson"; did you mean "reason"?`},
		{sample, "\nmetric = {a = {flor = 1}}", `tare.toml:2: unknown key "flor"; did you mean "floor"?`},
		{sample, "\nmetric.a.threshold = 1", `tare.toml:2: threshold: "1" is not a percentage`},
		{sample, "\n[accept]\nname = 'x'", "tare.toml:2: an accepted slowdown needs a reason"},
	} {
		if _, err := load(t, strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestNoFileIsNoSettings(t *testing.T) {
	if f, err := Load(filepath.Join(t.TempDir(), "tare.toml"), nil); err != nil || len(f.Flags) > 0 {
		t.Errorf("%v, %v", f, err)
	}
}

func TestQuoteSurvivesWords(t *testing.T) {
	want := []string{"", "a b", `it's "so"`, `C:\go`}
	var line string
	for _, word := range want {
		line += Quote(word) + " "
	}
	if got, err := Words(line); err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}
