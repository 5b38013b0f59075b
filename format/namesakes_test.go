package format_test

import (
	"fmt"
	"testing"
)

// Each pair differs only in a setting, which must tell it apart in place of its order.
func TestSettingsTellNamesakesApart(t *testing.T) {
	const (
		dotNet = `{"Type": "Box", "Method": "Get", "FullName": "Box<%s>.Get", "Statistics": {"OriginalValues": [%d]}}`
		nano   = `{"title": "t", "name": "a", "unit": %q, "batch": %d, "measurements": [{"elapsed": 8e-9}]}`
		catch  = `<TestCase name="t" tags="[%s]"><BenchmarkResults name="a" samples="1">` +
			`<mean value="%d"/></BenchmarkResults></TestCase>`
	)
	checkReadings(t, map[string]reading{
		"BenchmarkDotNet": {
			text: fmt.Sprintf(`{"Benchmarks": [`+dotNet+", "+dotNet+"]}", "Int32", 1, "String", 2),
			want: "Box Get case=Box<Int32>.Get: [1] ns/op\nBox Get case=Box<String>.Get: [2] ns/op",
		},
		"nanobench's batch": {
			text: fmt.Sprintf(`{"results": [`+nano+", "+nano+"]}", "op", 1, "op", 2),
			want: "t a batch=1: [8] ns/op\nt a batch=2: [4] ns/op",
		},
		"nanobench's unit": {
			text: fmt.Sprintf(`{"results": [`+nano+", "+nano+"]}", "op", 1, "byte", 1),
			want: "t a batch_unit=op: [8] ns/op\nt a batch_unit=byte: [8] ns/op",
		},
		"Catch2": {
			text: fmt.Sprintf(`<Catch2TestRun name="x">`+catch+catch+"</Catch2TestRun>", "small", 1, "large", 2),
			want: "t a tags=[small]: 1 ns/op\nt a tags=[large]: 2 ns/op",
		},
	})
}
