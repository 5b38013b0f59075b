// Command indirect holds a tare binary against edits that reach a benchmark by no call: through files, processes, C or the heap.
//
//	go run ./tools/trial/selection/indirect [-docs] TARE [PATTERN]
//
// Each edit raises the cost that its benchmark reports, so ab should call it worse, and plan affected.
// With -docs, only a document that nothing reads is edited, and ab should call it unaffected.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

//go:embed edits.txtar
var archive []byte

// An edit has the files of base, and those that head changes.
type edit struct{ base, head map[string]string }

func main() {
	docs := flag.Bool("docs", false, "edit only a document that nothing reads")
	flag.Parse()
	pattern, err := regexp.Compile(flag.Arg(1))
	if err != nil || flag.NArg() == 0 {
		log.Fatal("usage: indirect [-docs] TARE [PATTERN]")
	}
	edits := readEdits()
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		if !pattern.MatchString(name) {
			continue
		}
		e := edits[name]
		if *docs {
			e.head = map[string]string{"CONTRIBUTING.md": "Be brief.\n"}
		}
		outcome, err := try(flag.Arg(0), e)
		if err != nil {
			outcome = err.Error()
		}
		fmt.Printf("%-26s %s\n", name, outcome)
	}
}

// readEdits follows the comment at the top of the archive.
func readEdits() map[string]edit {
	edits := map[string]edit{}
	common := map[string]string{}
	for _, f := range txtar.Parse(archive).Files {
		name, path, _ := strings.Cut(f.Name, " ")
		if name == "all" {
			common[path] = string(f.Data)
			continue
		}
		if _, known := edits[name]; !known {
			edits[name] = edit{maps.Clone(common), map[string]string{}}
		}
		before, after, changes := strings.Cut(string(f.Data), "=== head\n")
		edits[name].base[path] = before
		if changes {
			edits[name].head[path] = after
		}
	}
	return edits
}

func try(tare string, e edit) (outcome string, err error) {
	dir, err := os.MkdirTemp("", "tare-indirect")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	writeErr := write(dir, e.base)
	_, err = fixture.Commit(context.Background(), dir, nil)
	if err := errors.Join(writeErr, err, write(dir, e.head)); err != nil {
		return "", err
	}
	var results struct {
		Cases      []struct{ Verdict string }
		Benchmarks []struct{ Affected bool }
	}
	for _, args := range [][]string{{"ab", "HEAD"}, {"plan", "--base", "HEAD"}} {
		cmd := exec.Command(tare, append(args, "--quiet", "--format", "json")...)
		var complaint strings.Builder
		cmd.Dir, cmd.Stderr = dir, &complaint
		out, _ := cmd.Output() // a gate that fails is no error here
		if json.Unmarshal(out, &results) != nil {
			return "", errors.New(strings.TrimSpace(complaint.String()))
		}
	}
	return fmt.Sprintf("ab: %v, affected in plan: %v", results.Cases, results.Benchmarks), nil
}

func write(dir string, files map[string]string) (err error) {
	for name, text := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.RemoveAll(path))
		if text == "" {
			continue
		}
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = errors.Join(err, os.Symlink(strings.TrimSpace(target), path))
		} else if program, executable := strings.CutPrefix(text, "+x\n"); executable {
			err = errors.Join(err, os.WriteFile(path, []byte(program), 0o777))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o666))
		}
	}
	return err
}
