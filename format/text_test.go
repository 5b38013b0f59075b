package format_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestAStrayByteInLogTextChangesNothing(t *testing.T) {
	for _, results := range []string{
		"name,value\ngröße,1 µs\n",
		"BenchmarkGröße 1 2 µs/op\n",
		"test größe ... bench: 5 ns/iter\n",
		`[{"name": "größe", "unit": "µs", "value": 1}]` + "\n",
	} {
		want := outline(mustParse(t, results))
		for _, text := range []string{"caf\xe9\n" + results, results + "caf\xe9\n", "\ufeff" + results + "\xff"} {
			if got := outline(mustParse(t, text)); got != want {
				t.Errorf("%q gives %s, want %s", text, got, want)
			}
		}
	}
}

func TestANameOrUnitThatIsNoTextIsRefused(t *testing.T) {
	for text, line := range map[string]int{
		"name,value\ngröße,1\ngr\xfcn,2\n":                          3,
		"name,value\na,1 ms\na,2 \xb5s\n":                           3,
		"name,value,unit\na,1,ms\na,2,\xb5s\n":                      3,
		"name,time (\xb5s)\na,1\n":                                  1,
		"name,param: x,value\na,\xe9,1\n":                           2,
		"log\nBenchmark\xc4 1 2 ns/op\n":                            2,
		"BenchmarkA 1 2 ns/op\nBenchmarkA 1 2 ns/op 3 \xb5J/op\n":   2,
		"goos: linux\npkg: \xe9\nBenchmarkA 1 2 ns/op\n":            2,
		"test \xe9 ... bench: 5 ns/iter\n":                          1,
		"a time:   [1.0 \xb5s 2.0 \xb5s 3.0 \xb5s]\n":               1,
		"[\n{\"name\": \"\xe9\", \"unit\": \"s\", \"value\": 1}]\n": 2,
	} {
		_, err := parse(text)
		message := fmt.Sprint(err)
		if !errors.Is(err, report.ErrSyntax) || !strings.HasSuffix(message, "save the file as UTF-8") ||
			!strings.HasPrefix(message, fmt.Sprintf("standard input:%d: ", line)) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAReplacementCharacterInValidTextIsAName(t *testing.T) {
	if name := mustParse(t, "BenchmarkValid/\ufffd 1 2 ns/op\n").Cases[0].Name; name != "Valid/\ufffd" {
		t.Errorf("got %q", name)
	}
}
