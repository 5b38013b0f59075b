// Package historypage writes a history and its changes as a static site. The
// first page has the conclusion and a row for each benchmark. The points are in
// chunks, which are scripts because a page opened from a file can load nothing else.
package historypage

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/render/web/page"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

//go:embed assets
var assets embed.FS

const (
	// Index is the name of the first page.
	Index       = "index.html"
	chunkFolder = "tare-points"
	// A chunk is closed once it has this many points.
	chunkPoints = 30_000
	// kind tells a dashboard from an index.html that is the user's.
	kind = "tare.dashboard"
)

// A chunk is named after its content, so that no cache can pair a page with another's points.
var chunkName = regexp.MustCompile(`^[0-9a-f]{20}\.js$`)

// data is what the scripts get, as assets/data.js declares it.
type data struct {
	Kind       string   `json:"kind"`
	Project    string   `json:"project,omitempty"`
	Summary    summary  `json:"summary"`
	Repository string   `json:"repository,omitempty"`
	Commits    []commit `json:"commits"`
	Rows       []row    `json:"rows"`
	Chunks     []string `json:"chunks"`
}

// Check finds out whether Write may use dir.
func Check(dir string) error {
	path := filepath.Join(dir, Index)
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && len(old) > 0 && !bytes.Contains(old, []byte(`{"kind":"`+kind+`"`)) {
		return fmt.Errorf("%s is not a dashboard of tare's: remove it, or name another folder", path)
	}
	return err
}

// Write writes the site into dir, and returns its headline. The same values give the same files.
// The chunks come first and stale ones go last, so the folder has a whole site at every moment.
func Write(dir string, h *history.History, changes *history.Changes) (headline string, err error) {
	if err := Check(dir); err != nil {
		return "", err
	}
	benchmarks := gather(h, changes)
	d := data{Kind: kind, Repository: webAddress(h.Repository), Commits: []commit{}, Rows: []row{}, Chunks: []string{}}
	d.Project = h.Project
	for _, c := range h.Commits {
		d.Commits = append(d.Commits, commitOf(c))
	}
	var pending [][]chart
	points := 0
	for i, b := range benchmarks {
		r := b.row(len(h.Commits))
		r.Chunk, r.Slot = len(d.Chunks), len(pending)
		d.Rows, pending = append(d.Rows, r), append(pending, b.charts())
		for _, t := range b.tracks {
			points += len(t.Values)
		}
		if points >= chunkPoints || i == len(benchmarks)-1 {
			name, err := writeChunk(dir, pending)
			if err != nil {
				return "", err
			}
			d.Chunks, pending, points = append(d.Chunks, name), nil, 0
		}
	}
	d.Summary = summarize(h, changes, benchmarks)
	slices.SortStableFunc(d.Rows, func(a, b row) int { return render.ByStanding(a.standing, b.standing) })
	title := words(" · ", render.Plain(d.Project), d.Summary.Headline)
	first := page.Page{Title: title, Fallback: d.text(), Assets: assets, Data: d, Loads: true}
	if err := atomicfile.Stream(filepath.Join(dir, Index), first.Write); err != nil {
		return "", err
	}
	return d.Summary.Headline, tidy(dir, d.Chunks)
}

func writeChunk(dir string, charts [][]chart) (name string, err error) {
	text, err := json.Marshal(charts)
	if err != nil {
		return "", fmt.Errorf("the dashboard's points: %w", err)
	}
	sum := sha256.Sum256(text)
	name = fmt.Sprintf("%x.js", sum[:10])
	script := slices.Concat([]byte("document.currentScript.charts = "), text, []byte(";\n"))
	path := filepath.Join(dir, chunkFolder, name)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, script) {
		return name, nil
	}
	return name, atomicfile.Write(path, script)
}

// tidy removes stale chunks, and keeps GitHub Pages from running Jekyll.
func tidy(dir string, chunks []string) error {
	entries, err := os.ReadDir(filepath.Join(dir, chunkFolder))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && chunkName.MatchString(name) && !slices.Contains(chunks, name) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, chunkFolder, name)))
		}
	}
	marker := filepath.Join(dir, ".nojekyll")
	if _, missing := os.Lstat(marker); missing != nil {
		err = errors.Join(err, atomicfile.Write(marker, nil))
	}
	return err
}
