package builds

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/input/limit"
)

// IndexOptions are the settings of NewIndex.
type IndexOptions struct {
	// Meta names a file of relations. Without one there are no pairs.
	Meta string
	// EachPair, if set, is given each pair's comparison, once all input has been checked.
	EachPair func(Pair, *Comparison) error
}

// NewIndex reads the files named *.cube.json in a folder. It keeps a byte for
// each test and build, and only a few cubes at a time.
func NewIndex(dir string, opts IndexOptions) (*Index, error) {
	return newIndex(dir, opts, limit.NewTally())
}

func newIndex(dir string, opts IndexOptions, tally *limit.Tally) (*Index, error) {
	paths, err := cubesIn(dir)
	if err != nil {
		return nil, err
	}
	if err := tally.Check(limit.Files, len(paths)); err != nil {
		return nil, refuse(codeCubeShape, "%s: %v", dir, err)
	}
	var mutex sync.Mutex
	histories := map[Test][]byte{} // in the order of paths
	sizes := familySizes{}
	found, err := readCubes(paths, func(i int, c *Cube) error {
		mutex.Lock()
		defer mutex.Unlock()
		sizes.add(c.Facts.Cases)
		err := tally.Add(limit.Memory, buildSize(c.Build))
		for facts := c.Facts; len(facts.Cases) > 0 && err == nil; {
			// Namesakes share a history until they are followed one by one.
			row := facts.Cases[0]
			test := row.family()
			history, known := histories[test]
			if !known {
				history = bytes.Repeat([]byte{absent}, len(paths))
				histories[test] = history
				err = cmp.Or(tally.Add(limit.Tests, 1), tally.Add(limit.Memory, historySize(test, len(paths))))
			}
			history[i] = letterOf(facts.take(row.Test))
		}
		if err != nil {
			return refuse(codeCubeShape, "%s: %v", dir, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	relations, err := readRelations(opts.Meta)
	if err != nil {
		return nil, err
	}
	x := &Index{K: IndexKind, V: Version, Builds: slices.SortedFunc(slices.Values(found), byID), Pairs: []Pair{}, Tests: []Stability{}}
	if x.Relations, err = settleRelations(relations, x.Builds); err != nil {
		return nil, err
	}
	for _, r := range x.Relations {
		if r.Kind == previous {
			x.Pairs = append(x.Pairs, Pair{r.From, r.To, "compare-" + escape(r.From) + "+" + escape(r.To) + ".json"})
		}
	}
	x.Measures = IndexMeasures{len(x.Builds), len(x.Pairs), len(x.Relations)}
	files := placesOf(found)
	l := newLineage(x.Builds, x.Relations)
	if len(sizes) > 0 {
		namesakes := follower{sizes: sizes, paths: paths, files: files, tally: tally, trails: map[Test][]*trail{}}
		if err := namesakes.follow(l); err != nil {
			return nil, err
		}
		namesakes.replace(histories)
	}
	x.follow(l, histories, files)
	if opts.EachPair != nil {
		if err := x.eachPair(func(id string) string { return paths[files[id]] }, opts.EachPair); err != nil {
			return nil, err
		}
	}
	return x, nil
}

func cubesIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, unreadable(err)
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".cube.json") && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, refuse(codeEmptyDir, "%s has no file named *.cube.json", dir)
	}
	return paths, nil
}

// escape makes an ID a part of a file's name that no other ID gives.
func escape(id string) string {
	return strings.NewReplacer("+", "%20", "~", "%7E").Replace(url.QueryEscape(id))
}

// follow adds the order and the tests. files has each build's place in the histories.
func (x *Index) follow(l *lineage, histories map[Test][]byte, files map[string]int) {
	x.Order = l.ids()
	from := make([]int, len(x.Builds))
	for b, build := range x.Builds {
		from[b] = files[build.ID]
	}
	history, pasts := make([]byte, len(x.Builds)), make([]past, len(x.Builds))
	for _, test := range slices.SortedFunc(maps.Keys(histories), Test.compare) {
		inFiles := histories[test]
		for b := range history {
			history[b] = inFiles[from[b]]
		}
		x.Tests = append(x.Tests, l.stability(test, history, pasts))
	}
}

func (x *Index) eachPair(pathOf func(id string) string, use func(Pair, *Comparison) error) error {
	between := map[[2]string][]Relation{}
	for _, r := range x.Relations {
		ends := [2]string{min(r.From, r.To), max(r.From, r.To)}
		between[ends] = append(between[ends], r)
	}
	for _, p := range x.Pairs {
		cubes, err := readPair(pathOf(p.Baseline), pathOf(p.Candidate))
		if err != nil {
			return err
		}
		c, err := compareChecked(cubes[0], cubes[1], between[[2]string{min(p.Baseline, p.Candidate), max(p.Baseline, p.Candidate)}])
		if err == nil {
			err = use(p, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
