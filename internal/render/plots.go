package render

import (
	"cmp"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render/chart"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// Plots writes a "png" or "svg" file into dir for each case that has figures,
// and returns their absolute paths by case ID. With an error, it returns those that it wrote.
//
// A plot shows the case's primary metric, or the one that made it worse. Base is dashed and blue, and head solid and
// orange. Each side has a Gaussian kernel density estimate with Silverman's bandwidth, a line at its median, and a
// point for each sample. An arrowhead stands for outliers off the axis. Equal values have no curve, and a summary has
// only the line. A PNG has 960 × 510 pixels, and spells out letters other than Latin, Greek and Cyrillic ones, as in
// \u89e3.
//
// A file's name is made of the case's name and a hash of its ID, so it is the same in every run. Nothing else in dir
// is touched: the plot of a benchmark that no longer exists stays.
func Plots(dir string, a *compare.Analysis, format string) (map[string]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	written, errs := make([]string, len(a.Cases)), make([]error, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for worker := range errs {
		workers.Go(func() {
			for i := worker; i < len(a.Cases) && errs[worker] == nil; i += len(errs) {
				written[i], errs[worker] = writePlot(dir, a, a.Cases[i], format)
			}
		})
	}
	workers.Wait()
	paths := map[string]string{}
	for i, file := range written {
		if file != "" {
			paths[a.Cases[i].ID] = file
		}
	}
	// A full disk is one error, however many workers met it.
	return paths, cmp.Or(errs...)
}

// writePlot returns no path for a case with nothing to draw.
func writePlot(dir string, a *compare.Analysis, c compare.Case, format string) (string, error) {
	if len(presented(&c).Metrics) == 0 {
		return "", nil
	}
	m := c.Metrics[a.Policy.Deciding(&c)]
	density := chart.NewDensity(m)
	if density == nil {
		return "", nil
	}
	file := filepath.Join(dir, plotFileName(c)+"."+format)
	err := atomicfile.Stream(file, func(w io.Writer) error {
		canvas, err := newPlotCanvas(format)
		if err != nil {
			return err
		}
		densityPlot{canvas, density, m}.draw(c, [2]string{a.Base.Label, a.Head.Label})
		return canvas.save(w)
	})
	if err != nil {
		return "", err
	}
	return file, nil
}

// plotFileName depends on the case's identity alone, and needs no quoting in a shell or an address.
// The digest keeps it unique, also where the file system ignores case.
func plotFileName(c compare.Case) string {
	words := strings.FieldsFunc(path.Base(c.Group)+" "+nameInGroup(c), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_'
	})
	readable := strings.Join(words, "-")
	readable = strings.TrimSuffix(readable[:min(len(readable), 80)], "-")
	return strings.Join(slices.DeleteFunc([]string{readable, idDigest(c)}, func(part string) bool { return part == "" }), "-")
}
