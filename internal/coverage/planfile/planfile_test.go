package planfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/plan"
)

func TestWeightsAsSpreadsheetsSaveThem(t *testing.T) {
	const header = "class;method;params;value\n"
	unit := plan.Unit{Group: "a.B", Name: "run"}
	for text, refusal := range map[string]string{
		header + "a.B;run;;1,5\n":                                 "",
		"sep=;\n" + header + "a.B;run;;1.5\n":                     "",
		"Weights; May\n\nClass,Method,Params,Value\na.B,run,,1.5": "",
		"Weights\n" + header + "a.B;run;;1,500\n":                 `:3: "1,500" is not a number`,
		"class;params;value\na.B;;1.5\n":                          `no column "method"`,
	} {
		path := filepath.Join(t.TempDir(), "weights.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		weight, _, err := planfile.Weights(path, false, []plan.Unit{unit})
		if refusal == "" && (err != nil || weight(unit) != 1.5) {
			t.Errorf("%q gives %v, %v", text, weight(unit), err)
		} else if refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
