package builds

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/tare-bench/tare/report"
)

// These bound the cubes that are read at one time. One that is larger is read by itself.
const (
	mostAtOnce  = 4
	bytesAtOnce = 64 << 20
)

// CompareFiles compares two cubes' files. meta names a file of relations, or is "".
func CompareFiles(baseline, candidate, meta string) (*Comparison, error) {
	cubes, err := readPair(baseline, candidate)
	if err != nil {
		return nil, err
	}
	relations, err := readRelations(meta)
	if err != nil {
		return nil, err
	}
	return compareChecked(cubes[0], cubes[1], relations)
}

func readPair(baseline, candidate string) (cubes [2]*Cube, err error) {
	_, err = readCubes([]string{baseline, candidate}, func(i int, c *Cube) error {
		cubes[i] = c
		return nil
	})
	return cubes, err
}

// readCubes hands each cube to use, from several goroutines, and returns their
// builds. Which error it returns does not depend on their timing.
func readCubes(paths []string, use func(i int, c *Cube) error) ([]Build, error) {
	builds, errs := make([]Build, len(paths)), make([]error, len(paths))
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	room := semaphore.NewWeighted(bytesAtOnce)
	for i, path := range paths {
		readers.Go(func() error {
			size := int64(unpackedSize(path, bytesAtOnce))
			_ = room.Acquire(context.Background(), size) // only an ended context fails it
			defer room.Release(size)
			cube, err := ReadCube(path)
			if errs[i] = err; err == nil {
				builds[i] = cube.Build
				errs[i] = use(i, cube)
			}
			return errs[i]
		})
	}
	if readers.Wait() != nil {
		errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		return nil, slices.MinFunc(errs, func(a, b error) int { return checkingOrder(a) - checkingOrder(b) })
	}
	seen := map[string]string{}
	for i, b := range builds {
		if other, ok := seen[b.ID]; ok {
			return nil, refuse(codeDuplicateID, "%s and %s both have the build_id %q", other, paths[i], b.ID)
		}
		seen[b.ID] = paths[i]
	}
	return builds, nil
}

func checkingOrder(err error) int {
	if !errors.Is(err, report.ErrStructure) {
		return 0
	} else if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == codeMissingID {
		return 1
	}
	return 2
}

func byID(a, b Build) int { return strings.Compare(a.ID, b.ID) }
