package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

func TestCoverAndPlanJars(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts JVMs")
	}
	t.Parallel()
	jars := map[string]string{
		"v1.jar": jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH)), "v2.jar": jmhtest.Build(t, jmhtest.Shop(t, 2, jmhtest.NewJMH)),
		"old.jar":                jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.OldJMH)),
		"jacoco/jacocoagent.jar": jmhtest.Artifact(t, "org.jacoco:org.jacoco.agent:"+jmhtest.JaCoCo+":jar:runtime"),
		"jacoco/jacococli.jar":   jmhtest.Artifact(t, "org.jacoco:org.jacoco.cli:"+jmhtest.JaCoCo+":jar:nodeps"),
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/jar/plan.txtar"},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"valid": valid},
		Setup: func(e *testscript.Env) error {
			for name, path := range jars {
				data, err := os.ReadFile(path)
				if err == nil {
					err = atomicfile.Write(filepath.Join(e.WorkDir, name), data)
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	})
}
