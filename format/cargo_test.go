package format_test

import (
	"fmt"
	"testing"
)

func TestBenchTargetsOfOneNameAreToldApartByTheirCrate(t *testing.T) {
	var log string
	for i, crate := range []string{"json", "yaml"} {
		log += fmt.Sprintf(`     Running unittests src/lib.rs (target/release/deps/%s-0123456789abcdef)
test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
     Running benches/bench.rs (target/release/deps/bench-0123456789abcde%d)
test parse ... bench:       1,000 ns/iter (+/- 5)
`, crate, i)
	}
	cases := mustParse(t, log).Cases
	if len(cases) != 2 || cases[0].ID() != `"" parse crate=json` || cases[1].ID() != `"" parse crate=yaml` {
		t.Errorf("%+v", cases)
	}
}
