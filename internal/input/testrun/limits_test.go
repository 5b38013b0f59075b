package testrun

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tare-bench/tare/internal/input/limit"
)

func TestARunIsReadBelowALimitAndRefusedPastIt(t *testing.T) {
	const suite, test, end = `<testsuite name="s">`, `<testsuite name="s"><testcase name="t">`, `</testcase></testsuite>`
	long := strings.Repeat("x", 1000)
	for name, c := range map[string]struct {
		kind             limit.Kind
		most             int
		head, item, tail string
	}{
		"JUnit tests":   {limit.Tests, 50, suite, `<testcase name="t#"/>`, "</testsuite>"},
		"JUnit repeats": {limit.Facts, 50, suite, `<testcase name="t" time="1"/>`, "</testsuite>"},
		"reruns":        {limit.Facts, 50, test, "<flakyFailure/>", end},
		"assertions":    {limit.Facts, 50, test, "<failure/>", end},
		"output":        {limit.String, 200, test + "<system-out>", "a > b\n", "</system-out>" + end},
		"one suite":     {limit.Memory, 100_000, `<testsuite name="` + long + `">`, `<testcase name="t#"/>`, "</testsuite>"},
		"Go tests":      {limit.Tests, 50, "", `{"Action":"pass","Package":"p","Test":"T#"}` + "\n", ""},
		"Go repeats":    {limit.Facts, 50, "", `{"Action":"pass","Package":"p","Test":"T","Elapsed":1}` + "\n", ""},
		"Go samples":    {limit.Facts, 50, "", `{"Action":"output","Package":"p","Output":"BenchmarkA\t1\t1 ns/op\n"}` + "\n", ""},
		"one event":     {limit.String, 200, `{"Action":"output","Package":"p","Test":"T","Output":"`, "words", `"}`},
		"one panic": {
			limit.Memory, 200_000, `{"Action":"output","Package":"p","Output":"panic: ` + long + `\n"}` + "\n",
			`{"Action":"run","Package":"p","Test":"T#"}` + "\n", "",
		},
		"benchmarks": {limit.Tests, 50, "", "BenchmarkA# 1 1 ns/op\n", ""},
	} {
		try := func(items int) error {
			text := c.head
			for i := range items {
				text += strings.ReplaceAll(c.item, "#", fmt.Sprint(i))
			}
			_, _, err := read(limit.NewTally().With(c.kind, c.most), iotest.HalfReader(strings.NewReader(text+c.tail)), nil, "-")
			return err
		}
		if err := try(10); err != nil {
			t.Errorf("%s, a few: %v", name, err)
		}
		if refusal, ok := errors.AsType[*limit.Error](try(100)); !ok || refusal.Kind != c.kind {
			t.Errorf("%s, many: %v", name, try(100))
		}
	}
}
