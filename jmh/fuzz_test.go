package jmh

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/javasrc"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

func FuzzSource(f *testing.F) {
	files := jmhtest.Files(f, os.DirFS("testdata/tricky"))
	f.Add(files["odd/Plain.java"], "", "")
	f.Add(files["odd/base/Sizes.java"], files["odd/base/Base.java"], files["odd/Caps/lower.java"])
	f.Add(`import org.openjdk.jmh.annotations.*; class A { final int N = 1 << 2; @Benchmark @Fork(N) void m(A a) {} }`, "", "")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		var sources javasrc.Sources
		err := errors.Join(sources.Add("F.java", a), sources.Add("F.java", b), sources.Add("F.java", c))
		if err == nil {
			_, err = fromAnnotations(&sources, sources.Names(), newest)
		}
		if err != nil && !errors.Is(err, errNone) && !strings.HasPrefix(err.Error(), "F.java:") && !strings.Contains(err.Error(), "million") {
			t.Errorf("no file and line in %q", err)
		}
	})
}
