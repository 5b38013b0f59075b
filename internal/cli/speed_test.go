//go:build linux

package cli_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These run the real commands on large made-up files:
//
//	go test ./internal/cli -run '^$' -bench . -benchtime 3x

func buildTools(b *testing.B) (dir string) {
	dir = b.TempDir()
	build := exec.Command("go", "build", "-o", dir, "github.com/tare-bench/tare/cmd/tare", "golang.org/x/perf/cmd/benchstat")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as tare is released
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return dir
}

func generate(b *testing.B, path string, write func(io.Writer)) (megabytes float64) {
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(f)
	write(w)
	err = w.Flush()
	size, _ := f.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, f.Close()); err != nil {
		b.Fatal(err)
	}
	return float64(size) / 1e6
}

// A cost is the least time and the most memory of several runs.
type cost struct{ seconds, cpuSeconds, megabytes float64 }

func (c *cost) measure(b *testing.B, dir, tool string, args ...string) {
	cmd := exec.Command(filepath.Join(dir, tool), args...)
	cmd.Dir = dir
	began := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatal(tool, err)
	}
	if took := time.Since(began).Seconds(); c.seconds == 0 || took < c.seconds {
		c.seconds = took
		c.cpuSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	c.megabytes = max(c.megabytes, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
}

func goResults(seed uint64, lines, count int) func(io.Writer) {
	return func(w io.Writer) {
		r := rand.New(rand.NewPCG(seed, 0))
		_, _ = fmt.Fprint(w, "goos: linux\ngoarch: amd64\npkg: example.org/m\ncpu: Made up\n")
		for line := range lines {
			i := line / count
			_, _ = fmt.Fprintf(w, "BenchmarkWork%d/size=%d-8 \t%8d\t%10.4g ns/op\t%8d B/op\t%8d allocs/op\n",
				i/10, i%10, 1e5+r.IntN(1e4), float64(100+i%800)*(1+0.03*r.NormFloat64()), 64*(i%7), i%7)
		}
	}
}

func BenchmarkCompareGoText(b *testing.B) {
	dir := buildTools(b)
	for _, count := range []int{10, 50, 100, 5000} {
		b.Run(fmt.Sprint("count=", count), func(b *testing.B) {
			for seed, name := range []string{"base", "head"} {
				generate(b, filepath.Join(dir, name), goResults(uint64(seed), 500_000, count))
				generate(b, filepath.Join(dir, name+"-tenth"), goResults(uint64(seed), 50_000, count))
			}
			var tare, tenth, benchstat cost
			for b.Loop() {
				tare.measure(b, dir, "tare", "compare", "--fail-on=none", "base", "head")
				tenth.measure(b, dir, "tare", "compare", "--fail-on=none", "base-tenth", "head-tenth")
				benchstat.measure(b, dir, "benchstat", "base", "head")
			}
			for unit, value := range map[string]float64{
				"ns/op":           0,
				"tare-s":          tare.seconds,
				"tare-cpu-s":      tare.cpuSeconds,
				"tare-MB":         tare.megabytes,
				"benchstat-s":     benchstat.seconds,
				"benchstat-cpu-s": benchstat.cpuSeconds,
				"benchstat-MB":    benchstat.megabytes,
				"time-ratio":      tare.seconds / benchstat.seconds,
				"memory-ratio":    tare.megabytes / benchstat.megabytes,
				"times-a-tenth":   tare.seconds / tenth.seconds,
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}

// jmhResults is laid out as JMH lays it out. A benchmark has 5 forks of 10 iterations, each a histogram if there are buckets.
func jmhResults(benchmarks, buckets int) func(io.Writer) {
	return func(w io.Writer) {
		r := rand.New(rand.NewPCG(1, 0))
		list := func(depth, n int, item func(i int)) {
			for i := range n {
				_, _ = io.WriteString(w, map[bool]string{true: "[\n", false: ",\n"}[i == 0]+strings.Repeat("    ", depth+1))
				item(i)
			}
			_, _ = io.WriteString(w, "\n"+strings.Repeat("    ", depth)+"]")
		}
		mode, key := "avgt", "rawData"
		if buckets > 0 {
			mode, key = "sample", "rawDataHistogram"
		}
		list(0, benchmarks, func(i int) {
			_, _ = fmt.Fprintf(w, jmhStart, i/10, mode, i%10)
			for k, p := range strings.Fields("0.0 50.0 90.0 95.0 99.0 99.9 99.99 99.999 99.9999 100.0") {
				_, _ = fmt.Fprintf(w, "%s\n                %q : %v", ","[:min(k, 1)], p, 100+r.Float64())
			}
			_, _ = fmt.Fprintf(w, "\n            },\n            \"scoreUnit\" : \"us/op\",\n            %q : ", key)
			list(3, 5, func(int) {
				list(4, 10, func(int) {
					if buckets == 0 {
						_, _ = fmt.Fprint(w, 100+r.Float64())
						return
					}
					list(5, buckets, func(k int) {
						_, _ = fmt.Fprintf(w, "[ %v, %d ]", float64(100_000+128*k+128*r.IntN(2))/1000, 1+r.IntN(300))
					})
				})
			})
			_, _ = io.WriteString(w, "\n        },\n        \"secondaryMetrics\" : {\n        }\n    }")
		})
	}
}

const jmhStart = `{
        "jmhVersion" : "1.37",
        "benchmark" : "org.example.Suite.work%d",
        "mode" : %q,
        "threads" : 1,
        "forks" : 5,
        "jdkVersion" : "17.0.15",
        "vmName" : "OpenJDK 64-Bit Server VM",
        "warmupIterations" : 5,
        "warmupTime" : "1 s",
        "measurementIterations" : 10,
        "measurementTime" : "1 s",
        "params" : {
            "size" : "%d"
        },
        "primaryMetric" : {
            "score" : 100.49876543210987,
            "scoreError" : 0.14301234567890123,
            "scorePercentiles" : {`

func BenchmarkConvertJMH(b *testing.B) {
	dir := buildTools(b)
	for _, shape := range []struct{ benchmarks, buckets int }{{60_000, 0}, {100, 950}, {10, 9500}} {
		size := generate(b, filepath.Join(dir, "whole"), jmhResults(shape.benchmarks, shape.buckets))
		generate(b, filepath.Join(dir, "tenth"), jmhResults(shape.benchmarks/10, shape.buckets))
		for _, format := range []string{"csv", "tare"} {
			b.Run(fmt.Sprintf("benchmarks=%d/to=%s", shape.benchmarks, format), func(b *testing.B) {
				var whole, tenth cost
				for b.Loop() {
					whole.measure(b, dir, "tare", "convert", "whole", "--format", format)
					tenth.measure(b, dir, "tare", "convert", "tenth", "--format", format)
				}
				for unit, value := range map[string]float64{
					"ns/op":         0,
					"input-MB":      size,
					"MB/s":          size / whole.seconds,
					"MB/cpu-s":      size / whole.cpuSeconds,
					"peak-MB":       whole.megabytes,
					"times-a-tenth": whole.seconds / tenth.seconds,
				} {
					b.ReportMetric(value, unit)
				}
			})
		}
	}
}
