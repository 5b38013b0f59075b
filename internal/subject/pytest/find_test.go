package pytest

import "testing"

func TestHasBenchmarks(t *testing.T) {
	for text, want := range map[string]bool{
		"def test_a(benchmark):":                                        true,
		"def test_a(\n    size,\n    benchmark: Fixture,\n):":           true,
		"async def test_a(self, aio_benchmark):":                        true,
		"@pytest.fixture(autouse=True)\ndef set_up(self, benchmark):":   true,
		"@pytest.mark.usefixtures('timed')\nclass TestA(TestCase): ...": true,
		"def test_report(tmp_path, benchmark_results):":                 false,
		"def test_report(old_benchmark):":                               false,
		"def plot(benchmark):":                                          false,
		"def test_a(untimed):":                                          false,
	} {
		if got := hasBenchmarks([]byte(text), []string{"timed"}); got != want {
			t.Errorf("%q: %v, want %v", text, got, want)
		}
	}
}
