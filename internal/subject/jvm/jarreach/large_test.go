//go:build unix

package jarreach

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
)

var libraries = []string{
	"com.google.guava:guava:33.3.1-jre", "com.fasterxml.jackson.core:jackson-databind:2.17.2", "org.apache.lucene:lucene-core:9.11.1",
	"io.netty:netty-codec-http:4.1.112.Final", "org.scala-lang:scala-library:2.13.14", "org.apache.commons:commons-lang3:3.17.0",
	"org.eclipse.collections:eclipse-collections:11.1.0", "org.eclipse.collections:eclipse-collections-api:11.1.0", "com.google.code.gson:gson:2.11.0",
}

// uses are expressions over the fields text and words. JMH itself brings commons-math.
var uses = []string{
	`com.google.common.collect.ImmutableSortedSet.copyOf(words).headSet(text).size()`,
	`com.google.common.cache.CacheBuilder.newBuilder().maximumSize(9).<String, Integer>build().get(text, text::length)`,
	`com.google.common.hash.Hashing.murmur3_128().hashUnencodedChars(text).asLong()`,
	`com.google.common.collect.Multimaps.index(words, String::length).asMap().toString()`,
	`com.google.common.base.Splitter.on(' ').trimResults().splitToList(text)`,
	`new com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(words)`,
	`new com.fasterxml.jackson.databind.ObjectMapper().readTree("[1, 2]").get(1).asInt()`,
	`new org.apache.lucene.index.IndexWriter(new org.apache.lucene.store.ByteBuffersDirectory(), new org.apache.lucene.index.IndexWriterConfig())
		.addDocument(java.util.List.of(new org.apache.lucene.document.TextField("f", text, org.apache.lucene.document.Field.Store.YES)))`,
	`new org.apache.lucene.search.IndexSearcher(new org.apache.lucene.index.MultiReader())
		.search(new org.apache.lucene.search.FuzzyQuery(new org.apache.lucene.index.Term("f", text)), 3)`,
	`new org.apache.lucene.util.automaton.RegExp("a[b-d]*").toAutomaton().getNumStates()`,
	`io.netty.buffer.PooledByteBufAllocator.DEFAULT.buffer().writeBytes(text.getBytes()).release()`,
	`new io.netty.channel.embedded.EmbeddedChannel(new io.netty.handler.codec.http.HttpServerCodec()).writeInbound(io.netty.buffer.Unpooled.wrappedBuffer(text.getBytes()))`,
	`new org.apache.commons.math3.linear.SingularValueDecomposition(org.apache.commons.math3.linear.MatrixUtils.createRealIdentityMatrix(4)).getRank()`,
	`new org.apache.commons.math3.analysis.integration.SimpsonIntegrator().integrate(999, x -> x * x, 0, 1)`,
	`scala.jdk.javaapi.CollectionConverters.asScala(words).toList().groupBy(w -> w.length()).mkString(",")`,
	`scala.math.BigDecimal.decimal(1.5).pow(text.length()).toString()`,
	`org.apache.commons.lang3.time.FastDateFormat.getInstance("yyyy-MM-dd").format(0L)`,
	`org.eclipse.collections.impl.list.mutable.FastList.newList(words).collectInt(String::length).toSortedList().makeString()`,
	`org.eclipse.collections.impl.bag.mutable.HashBag.newBag(words).topOccurrences(2)`,
	`new com.google.gson.Gson().toJson(words)`,
}

// largeProject has 200 benchmarks, each with another pair of uses.
func largeProject() jmhtest.Project {
	files := map[string]string{}
	for i, first := range uses {
		var methods strings.Builder
		for k := range 10 {
			fmt.Fprintf(&methods, "@Benchmark public void run%d(Blackhole hole) throws Exception { hole.consume(%s); hole.consume(%s); }\n", k, first, uses[(i+k)%len(uses)])
		}
		files[fmt.Sprintf("large/Bench%d.java", i)] = fmt.Sprintf(`package large;
			import org.openjdk.jmh.annotations.*;
			import org.openjdk.jmh.infra.Blackhole;
			@State(Scope.Thread) public class Bench%d {
				String text = "one two three";
				java.util.List<String> words;
				@Setup public void split() { words = java.util.Arrays.asList(text.split(" ")); }
				%s
			}`, i, &methods)
	}
	return jmhtest.Project{Files: files, Dependencies: libraries}
}

// BenchmarkLarge lists every class, and times all from the opening of the JAR.
func BenchmarkLarge(b *testing.B) {
	path := jmhtest.Build(b, largeProject())
	info, err := os.Stat(path)
	check(b, err)
	for _, opts := range []Options{
		{Algorithm: "rta"}, {Algorithm: "rta", Each: true}, {Algorithm: "rta", Reflection: true}, {Algorithm: "rta", Each: true, Reflection: true},
		{Algorithm: "vta", Reflection: true}, {Algorithm: "vta", Each: true, Reflection: true}, {Algorithm: "cha", Reflection: true},
	} {
		b.Run(fmt.Sprintf("%s/each=%t/reflection=%t", opts.Algorithm, opts.Each, opts.Reflection), func(b *testing.B) {
			debug.FreeOSMemory()
			peak, before, listed := watchMemory(), cpuSeconds(b), 0
			for b.Loop() {
				listed = coverAll(b, path, opts)
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
			b.ReportMetric((cpuSeconds(b)-before)/float64(b.N), "cpu-s")
			b.ReportMetric(peak()/1e6, "peak-MB")
			b.ReportMetric(float64(info.Size())/1e6, "jar-MB")
			b.ReportMetric(float64(listed)/200, "methods/benchmark")
		})
	}
}

// BenchmarkMisses holds each algorithm against JaCoCo, on one benchmark for each use. With -v it lists the misses.
func BenchmarkMisses(b *testing.B) {
	path := jmhtest.Build(b, largeProject())
	benchmarks, err := jmh.Find(path)
	check(b, err)
	benchmarks = slices.DeleteFunc(benchmarks, func(b jmh.Benchmark) bool { return b.Name != "run0" })
	seen := observe(b, benchmarks, path)
	for _, algorithm := range algorithms {
		b.Run(string(algorithm), func(b *testing.B) {
			all, listed := map[string]hits{}, 0
			for b.Loop() {
				found, err := Static(b.Context(), open(b, path), benchmarks, Options{Algorithm: algorithm, Each: true, Reflection: true})
				check(b, err)
				for i, f := range found {
					all[nameOf(benchmarks[i])], listed = f.Hits, listed+len(f.Hits)
				}
			}
			misses, total := missed(seen, all)
			b.Log(strings.Join(misses, "\n"))
			b.ReportMetric(float64(len(misses)), "missed")
			b.ReportMetric(float64(total), "seen")
			b.ReportMetric(float64(listed/b.N), "listed")
		})
	}
}

func coverAll(t testing.TB, path string, opts Options) (listed int) {
	benchmarks, err := jmh.Find(path)
	check(t, err)
	jar, err := classfile.Open(path)
	check(t, err)
	defer jar.Close()
	coverage, err := Cover(t.Context(), jar, benchmarks, opts)
	check(t, err)
	check(t, coverage.Validate())
	for _, b := range coverage.Benchmarks {
		listed += len(b.Units)
	}
	return listed
}

func cpuSeconds(t testing.TB) float64 {
	var usage syscall.Rusage
	check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// watchMemory samples what Go holds of the system's memory, until the function that returns the most is called.
func watchMemory() func() float64 {
	result := make(chan uint64)
	go func() {
		var most uint64
		for samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}; ; {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case result <- most:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() float64 { return float64(<-result) }
}
