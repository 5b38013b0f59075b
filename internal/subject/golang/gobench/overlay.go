package gobench

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

//go:embed hook/*.go.txt
var hookFiles embed.FS

// hookVariable passes the pipes to a binary. Its name in a binary also shows
// that the hook was compiled in.
const hookVariable = "TARE_HOOK"

// A hookWriter adds the hook to a toolchain's standard library. All its edits keep line numbers.
type hookWriter struct {
	gotool.Overlay
	source string
	err    error
}

// hookOverlay returns the edits that add the hook, and with turns, lock step too.
func (b *Builder) hookOverlay(goroot string, turns bool) (gotool.Overlay, error) {
	w := &hookWriter{Overlay: gotool.Overlay{}, source: filepath.Join(goroot, "src")}
	w.extendTesting(b.Counters)
	w.watchFiles()
	if b.Profiling {
		w.add("testing", "profile")
	}
	if turns {
		w.add("testing", "turns")
		w.extendRuntime()
	} else {
		w.add("testing", "noturns")
	}
	return w.Overlay, w.err
}

func (w *hookWriter) path(pkg, name string) string {
	return filepath.Join(w.source, filepath.FromSlash(pkg), "tare_"+name+"_hook.go")
}

// add puts one of the hook's files into a package, with some texts in it replaced.
func (w *hookWriter) add(pkg, name string, oldNew ...string) {
	text, err := hookFiles.ReadFile("hook/" + name + ".go.txt")
	w.err = errors.Join(w.err, err)
	w.Overlay[w.path(pkg, name)] = strings.NewReplacer(oldNew...).Replace(string(text))
}

// patch applies the first set of edits that fits a file, and returns its index.
func (w *hookWriter) patch(file string, versions ...[]gotool.Edit) int {
	var err error
	for i, edits := range versions {
		if err = w.Patch(filepath.Join(w.source, filepath.FromSlash(file)), edits...); err == nil {
			return i
		}
	}
	if w.err == nil {
		w.err = err
	}
	return 0
}

func replace(old, with string) []gotool.Edit { return []gotool.Edit{{Old: old, New: with, Count: 1}} }

func (w *hookWriter) extendTesting(counters fs.FS) {
	edits := func(now, since string) []gotool.Edit {
		start, stop := "b.start = "+now, "b.duration += "+since
		const counted, reset = "b.netBytes += memStats.TotalAlloc - b.startBytes", "b.duration = 0"
		return []gotool.Edit{
			{Old: "if sub.run1() {\n\t\tsub.run()\n\t}", New: "tareServe(sub)\n\n", Count: 1},
			{Old: start, New: "tareStart(b); " + start, Count: 2},
			{Old: stop, New: stop + "; tareStop(b)", Count: 1},
			{Old: counted, New: counted + "; tareStopped(b)", Count: 1},
			{Old: reset, New: reset + "; tareReset(b)", Count: 1},
		}
	}
	w.patch("testing/benchmark.go",
		edits("highPrecisionTimeNow()", "highPrecisionTimeSince(b.start)"),
		edits("time.Now()", "time.Since(b.start)")) // before Go 1.23
	clocks, events := "portable", "perf_other"
	if runtime.GOOS == "linux" {
		clocks, events = "linux", "perf_linux"
	}
	for _, name := range []string{"serve", "timer", "heap", "contact", clocks} {
		w.add("testing", name)
	}
	for _, name := range []string{"perf", events} {
		text, err := fs.ReadFile(counters, "bench/"+name+".go")
		w.err = errors.Join(w.err, err)
		w.Overlay[w.path("testing", name)] = strings.Replace(string(text), "package bench", "package testing", 1)
	}
}

// watchFiles uses the log that go test keeps for its cache. What C, a system call or a child
// process opens is not in there, and only Linux can show it.
func (w *hookWriter) watchFiles() {
	w.add("internal/testlog", "testlog")
	w.patch("os/exec.go", replace("testlog.Open(name)", "testlog.Open(testlog.TareProcess)"))
	if runtime.GOOS == "linux" {
		w.add("syscall", "seccomp")
	}
}

func (w *hookWriter) extendRuntime() {
	atomic := "internal/runtime/atomic"
	if _, err := os.Stat(filepath.Join(w.source, atomic)); err != nil {
		atomic = "runtime/internal/atomic" // before Go 1.23
	}
	w.add("runtime", "runtime", "internal/runtime/atomic", atomic)
	w.patch("runtime/time_nofake.go", replace("return nanotime1()", "return tareNanotime()"))

	const setProcs = "func GOMAXPROCS(n int) int {"
	w.patch("runtime/debug.go", replace(setProcs, setProcs+" if TareProcs != 0 { return tareSetProcs(n) }"))

	// On one P, the scavenger would return a setup's garbage to the system on the loop's clock.
	const scavenge = "func (s *scavengerState) run() (released uintptr, worked float64) {"
	w.patch("runtime/mgcscavenge.go", replace(scavenge, scavenge+" if TareProcs != 0 { return 0, 0 }"))

	const handler = "func sighandler(sig uint32, info *siginfo, ctxt unsafe.Pointer, gp *g) {"
	w.patch("runtime/signal_unix.go", replace(handler, handler+" if sig == TareSignal && TareOnSignal != nil { TareOnSignal(); return }"))

	const reading = "sec, nsec, mono := "
	clocks := []string{"runtimeNow()", "now()"} // the second before Go 1.24
	version := w.patch("time/time.go", replace(reading+clocks[0], reading+"tareNow()"), replace(reading+clocks[1], reading+"tareNow()"))
	w.add("time", "time", clocks[0], clocks[version])
}
