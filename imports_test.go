package tare_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tare-bench/tare"

// allowedImports is the diagram of docs/architecture.md. A key is a folder, with all below it that have no
// key of their own, and so is each word of a value. "." is the root. Any folder may import itself and foundations.
var allowedImports = map[string]string{
	"report":         "",
	"bench":          "",
	"internal/sys":   "internal/input/glob",
	"internal/stats": "",
	"internal/units": "",

	"internal/input":          "",
	"internal/input/settings": "internal/input compare",
	"internal/input/testrun":  "internal/input format",
	"format":                  "internal/input",
	"compare":                 "internal/input/glob internal/input/dotted",
	"plan":                    "",
	"jmh":                     "internal/subject/jvm/classfile internal/subject/jvm/javasrc internal/subject/jvm/jmhflag",
	"bisect":                  "compare",
	"explain":                 "",
	"doctor":                  "",
	"history":                 "compare internal/history/steps",
	"builds":                  "compare internal/input",

	"internal/engine":            "compare",
	"internal/job":               "internal/engine internal/input compare format plan",
	"internal/subject/golang":    subjects + " plan internal/coverage/reach",
	"internal/subject/jvm":       subjects + " plan internal/coverage/reach jmh",
	"internal/subject/command":   subjects,
	"internal/subject/harness":   subjects + " internal/subject/command/shell",
	"internal/subject/gbench":    harnesses,
	"internal/subject/criterion": harnesses,
	"internal/subject/pytest":    harnesses,
	"internal/subject/vitest":    harnesses,

	"internal/bisect":   "internal/job internal/engine compare bisect",
	"internal/explain":  "internal/job internal/engine internal/subject/golang compare explain",
	"internal/doctor":   "internal/job internal/engine internal/input compare doctor",
	"internal/history":  "internal/input compare format history",
	"internal/setup":    "internal/job internal/subject internal/input",
	"internal/coverage": "internal/job internal/subject internal/history internal/input format plan jmh history",

	".": results + " internal/job internal/engine internal/subject internal/input/settings " +
		"internal/bisect internal/explain internal/history internal/coverage internal/setup internal/doctor",
	"internal/render": results + " internal/input internal/history/steps " +
		"internal/coverage/reach internal/coverage/covtext",
	"internal/cli": results + " . format internal/render internal/input " +
		"internal/history/store internal/coverage/covtext",
	"cmd": "internal/cli",
}

const (
	foundations = "report internal/sys internal/stats internal/units"
	subjects    = "internal/job internal/engine internal/input compare format"
	harnesses   = "internal/subject/harness internal/engine format"
	results     = "compare bisect explain doctor plan history builds"
)

// notProduct are the folders that may import anything. Nothing in allowedImports may import them.
var notProduct = []string{"action", "cmake", "examples", "gitlab", "tools", "internal/testutil"}

func within(dir, folder string) bool { return dir == folder || strings.HasPrefix(dir, folder+"/") }

func withinAny(dir string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(dir, folder) })
}

// keyFor returns the longest key of allowedImports that holds a folder, or "".
func keyFor(dir string) (key string) {
	for folder := range allowedImports {
		if within(dir, folder) && len(folder) > len(key) {
			key = folder
		}
	}
	return key
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(listing)) {
		var dirs []string
		for _, path := range strings.Fields(line) {
			if path == module {
				dirs = append(dirs, ".")
			} else if dir, ours := strings.CutPrefix(path, module+"/"); ours {
				dirs = append(dirs, dir)
			}
		}
		importer, key := dirs[0], keyFor(dirs[0])
		if withinAny(importer, notProduct) {
			continue
		}
		if key == "" {
			t.Errorf("%s has no place in allowedImports", importer)
			continue
		}
		allowed := strings.Fields(key + " " + allowedImports[key])
		if key != "report" && key != "bench" {
			allowed = append(allowed, strings.Fields(foundations)...)
		}
		for _, imported := range dirs[1:] {
			checked++
			if !withinAny(imported, allowed) {
				t.Errorf("%s must not import %s", importer, imported)
			}
		}
	}
	if checked == 0 {
		t.Error("go list showed no imports")
	}
}
