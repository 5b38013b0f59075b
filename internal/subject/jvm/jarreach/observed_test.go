package jarreach

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

// observe returns the methods that JaCoCo sees each benchmark's methods call.
func observe(t testing.TB, benchmarks []jmh.Benchmark, jars ...string) map[string][]plan.Unit {
	t.Helper()
	agent := jmhtest.Artifact(t, "org.jacoco:org.jacoco.agent:"+jmhtest.JaCoCo+":jar:runtime")
	analyser := jmhtest.Artifact(t, "org.jacoco:org.jacoco.cli:"+jmhtest.JaCoCo+":jar:nodeps")
	const and = string(os.PathListSeparator)
	args := []string{
		"-XX:TieredStopAtLevel=1", "-Dshop.open=true", "-javaagent:" + agent + "=output=none,exclclassloader=jdk.*:com.sun.*",
		"-cp", agent + and + analyser, "testdata/Observer.java", strings.Join(jars, and),
	}
	own := map[[3]string]bool{}
	for _, b := range benchmarks {
		words := []string{nameOf(b), b.Class}
		for _, m := range b.Methods {
			words, own[[3]string{nameOf(b), m.Class, m.Name}] = append(words, m.Name), true
		}
		args = append(args, strings.Join(words, " "))
	}
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), "java", args...)
	cmd.Stderr = &log
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	seen := map[string][]plan.Unit{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		if unit := reach.Method(classfile.Ref{Class: words[1], Name: words[2], Descriptor: words[3]}); !own[[3]string{words[0], unit.Group, unit.Name}] {
			seen[words[0]] = append(seen[words[0]], unit)
		}
	}
	return seen
}

func missed(seen map[string][]plan.Unit, found map[string]hits) (misses []string, total int) {
	for name, units := range seen {
		for _, unit := range units {
			if total++; found[name][unit].Depth == 0 {
				misses = append(misses, fmt.Sprintf("%s: %s.%s(%s)", name, unit.Group, unit.Name, unit.Signature))
			}
		}
	}
	slices.Sort(misses)
	return misses, total
}

func TestHoldsWhatJaCoCoSees(t *testing.T) {
	if testing.Short() {
		t.Skip("this test runs a JVM")
	}
	for name, jars := range map[string][]string{"shop": {shop(t)}, "tricky": {tricky(t), shop(t)}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			benchmarks, err := jmh.Find(jars[0])
			check(t, err)
			seen := observe(t, benchmarks, jars...)
			for _, algorithm := range algorithms {
				for _, each := range []bool{false, true} {
					misses, total := missed(seen, static(t, jars[0], Options{Algorithm: algorithm, Each: each, Reflection: true}))
					if len(misses) > 0 || total < 100 {
						t.Errorf("%s, each %t, misses %d of %d:\n%s", algorithm, each, len(misses), total, strings.Join(misses, "\n"))
					}
				}
			}
			misses, total := missed(seen, static(t, jars[0], Options{Algorithm: "vta", Each: true}))
			t.Logf("without reflection, vta misses %d of %d:\n%s", len(misses), total, strings.Join(misses, "\n"))
			for _, miss := range misses {
				if !strings.HasPrefix(miss, "Reflective.") && !strings.HasPrefix(miss, "JsonBench.") {
					t.Errorf("%s needs no reflection, but is missed without it", miss)
				}
			}
		})
	}
}
