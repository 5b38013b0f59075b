package golang

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A packagePair is a package as base and head have it. A side that lacks it has nil.
type packagePair [2]*workspace.Package

// findPackages returns the packages that --pkg selects, and that have benchmarks on either side.
func (s *Subject) findPackages() (_ []packagePair, err error) {
	var packages [2][]workspace.Package
	// In a job without a base, no pattern matches there.
	unmatched := [2][]string{job.Base: s.Packages}
	for i, side := range s.Sides {
		if side == nil {
			continue
		}
		if packages[i], unmatched[i], err = side.Tree.Packages(s.Packages); err != nil {
			return nil, err
		}
	}
	for _, pattern := range unmatched[job.Head] {
		if !slices.Contains(unmatched[job.Base], pattern) {
			continue
		}
		hint := ""
		if !strings.HasPrefix(pattern, ".") && !filepath.IsAbs(pattern) {
			hint = fmt.Sprintf("; a folder is written %q", "./"+pattern)
		}
		return nil, fmt.Errorf("%w: --pkg %s matches no package of a Go module%s", job.ErrNothingMeasured, pattern, hint)
	}
	return slices.DeleteFunc(pairPackages(packages[job.Base], packages[job.Head]), func(pair packagePair) bool {
		return !slices.ContainsFunc(pair[:], func(p *workspace.Package) bool { return p != nil && p.Benchmarks })
	}), nil
}

// pairPackages pairs by import path and folder, then by import path alone, and
// then by folder alone, as when a module gains a /v2. It uses base up.
func pairPackages(base, head []workspace.Package) []packagePair {
	pairs := make([]packagePair, len(head))
	for i := range head {
		pairs[i][job.Head] = &head[i]
	}
	for _, same := range []func(a, b workspace.Package) bool{
		func(a, b workspace.Package) bool { return a.ImportPath == b.ImportPath && a.Dir == b.Dir },
		func(a, b workspace.Package) bool { return a.ImportPath == b.ImportPath },
		func(a, b workspace.Package) bool { return a.Dir == b.Dir },
	} {
		for i := range pairs {
			k := slices.IndexFunc(base, func(p workspace.Package) bool { return same(p, head[i]) })
			if pairs[i][job.Base] == nil && k >= 0 {
				pairs[i][job.Base] = new(base[k])
				base = slices.Delete(base, k, k+1)
			}
		}
	}
	for i := range base {
		pairs = append(pairs, packagePair{job.Base: &base[i]})
	}
	return pairs
}
