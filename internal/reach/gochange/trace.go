package gochange

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/plan"
)

// A binary is one side's test binary.
type binary struct {
	Package
	packages []*checked
	linked   map[*checked]bool
	dynamic  map[string]bool
	reflects bool
}

func newBinary(packages []*checked, p Package) *binary {
	b := &binary{Package: p, packages: packages, linked: map[*checked]bool{}, dynamic: map[string]bool{methodKey("Error", 0, 1): true}}
	for _, k := range packages {
		b.linked[k], b.reflects = true, b.reflects || k.reflects
		maps.Copy(b.dynamic, k.dynamic)
	}
	return b
}

// mostTraced is the most changed declarations that get distances of their own.
const mostTraced = 200

// trace adds the effects of one side's changes, and returns a reason if they bear on every benchmark.
func (b *binary) trace(effects map[string]Effect) (reason string) {
	var changed, starts []*node
	benchmarks := map[string]*node{}
	for _, k := range b.packages {
		if k.err != nil {
			return "the code does not load: " + k.err.Error()
		}
		for _, name := range slices.Sorted(maps.Keys(k.nodes)) {
			n := k.nodes[name]
			if k.changed[name] {
				changed = append(changed, n)
			}
			if n.runs {
				starts = append(starts, n)
			}
			if b.owns(k) && slices.Contains(b.Benchmarks, name) && (benchmarks[name] == nil || k.path() == b.ImportPath) {
				benchmarks[name] = n
			}
		}
	}
	if len(changed) == 0 {
		return ""
	}
	for _, k := range b.packages {
		reason = cmp.Or(reason, b.linknameChange(k))
	}
	paths := b.search(changed)
	if i := slices.IndexFunc(starts, func(n *node) bool { return paths[n].steps > 0 }); i >= 0 {
		reason = cmp.Or(reason, "at start-up, "+b.describe(starts[i], paths))
	}
	for _, name := range b.Benchmarks {
		if n := benchmarks[name]; effects[name].Reason != "" || n == nil && b.declaresClosed(name) {
			continue
		} else if n == nil {
			effects[name] = Effect{Reason: "it is not in the code as that was loaded"}
		} else if paths[n].steps > 0 {
			effects[name] = Effect{Reason: b.describe(n, paths), Distances: map[plan.Unit]int{}}
		}
	}
	for _, n := range changed[:min(len(changed), mostTraced)] {
		paths, unit := b.search([]*node{n}), plan.Unit{Group: n.in.path(), Name: n.name}
		for name, benchmark := range benchmarks {
			if steps, known := paths[benchmark].steps, effects[name].Distances; steps > 0 && known != nil && known[unit] == 0 {
				known[unit] = steps
			}
		}
	}
	return reason
}

func (b *binary) owns(k *checked) bool {
	return strings.TrimSuffix(k.path(), "_test") == b.ImportPath || k.path() == b.ImportPath
}

// declaresClosed reports a benchmark in a closed box, as when only the external tests import a change.
func (b *binary) declaresClosed(name string) bool {
	return slices.ContainsFunc(b.packages, func(k *checked) bool { return b.owns(k) && !k.open && k.types.Scope().Lookup(name) != nil })
}

// linknameChange covers references that the type checker does not see.
func (b *binary) linknameChange(k *checked) string {
	for _, other := range b.packages {
		if k.linknames != "" && other.open && (other == k || strings.Contains(k.linknames, " "+other.path()+".")) {
			return k.path() + " uses //go:linkname on code that may have changed"
		}
	}
	return ""
}

// A way leads from a node towards the nearest change. steps is 1 at the change itself.
type way struct {
	next  *node
	steps int
}

// search goes backwards from the changes, breadth first.
func (b *binary) search(changed []*node) map[*node]way {
	paths, queue := map[*node]way{}, slices.Clone(changed)
	for _, n := range changed {
		paths[n] = way{steps: 1}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		var found []*node
		for _, e := range n.users {
			if paths[e.from].steps == 0 && b.linked[e.from.in] && (e.method == "" || b.dynamic[e.method] || e.reflected && b.reflects) {
				paths[e.from], found = way{n, paths[n].steps + 1}, append(found, e.from)
			}
		}
		// Packages are added in no fixed order, and a reason should not vary from run to run.
		slices.SortFunc(found, func(x, y *node) int {
			return cmp.Or(cmp.Compare(x.in.ImportPath, y.in.ImportPath), cmp.Compare(x.name, y.name))
		})
		queue = append(queue, found...)
	}
	return paths
}

func (b *binary) describe(n *node, paths map[*node]way) string {
	var names []string
	for ; n != nil; n = paths[n].next {
		name := n.name
		if !b.owns(n.in) {
			name = cmp.Or(n.in.Name, path.Base(n.in.path())) + "." + name
		} else if short := strings.TrimPrefix(name, "Benchmark"); len(names) == 0 && short != "" {
			name = short
		}
		names = append(names, name)
	}
	if len(names) == 1 && slices.Contains(b.Benchmarks, "Benchmark"+names[0]) {
		return "the benchmark's own code changed"
	}
	return strings.Join(names, " → ") + " changed"
}
