// Package forks runs the JMH benchmarks of two JARs for the engine. A call is one
// short fork of each side, and a fork gives one sample. The package finds how long a
// fork must warm up, and judges nothing.
//
// A fork starts in the current folder, or in the root of the copy that built its JAR. It gets the
// arguments of @Fork, TARE_SIDE, and a java.io.tmpdir of its own. The timeout bounds how much longer
// than its iterations it may take. JMH's -p cannot pass a value with a comma, so each fork of such a
// case runs all values of that parameter.
//
// # Warm-up and measurement
//
// A warm-up that the flags or @Warmup declare is kept. Otherwise a pilot fork of each side runs for 3 s
// under JMH's compiler profiler. It has settled once the JIT takes less than a fifth of an iteration, and
// the time is within 10% of the final one. A pilot that has not settled for its last third is doubled, up
// to 48 s. Both sides then get one and a half times what the slower one needed. If later forks still
// speed up, the warm-up is lengthened and the rounds start again. Where it was declared, or the budget is
// too small, the case gets a note instead.
//
// A fork measures five iterations of 200 ms, or for a quarter of the warm-up if that is longer. The flags
// -i and -r override that. @Measurement counts only for single shots, and where a fixture sets up each
// iteration. Metrics without a direction, such as gc.count, are means over the rounds that took turns.
//
// Both sides run with the longer of their warm-ups, and with head's threads and batch size. Each keeps its
// own @OperationsPerInvocation and @Fork arguments, with a note if they differ.
//
// # Sharing a CPU
//
// The sides take turns for two rounds. On Linux, if those show one thread that computes without waiting,
// the two benchmark threads then share a CPU, while the collectors and compilers stay free. A thread's wait
// for the CPU is taken out of its time, and its pauses stay in.
//
// The sides go on taking turns if the benchmark times single calls, has several threads or fixtures below
// Level.Trial, or has no warm-up. So they do with -gc or a profiler other than gc, with a single iteration,
// with iterations of under 50 ms or 20 operations, and on a JVM that does not name its threads to the
// system, such as Java 8.
package forks
