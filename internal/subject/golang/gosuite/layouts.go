package gosuite

import (
	"context"
	"slices"
	"sync"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
)

// layoutRoom is the disk space that layouts may take while nothing uses them.
const layoutRoom = 2 << 30

// A layoutCache keeps linked binaries, so that one link serves all of a package's benchmarks.
type layoutCache struct {
	mu sync.Mutex
	// entries has the one that was used longest ago first.
	entries []*layout
}

type layout struct {
	owner   *Package
	program gobench.Program
	seed    uint32
	binary  lazy[gobench.Binary]
	// users and size are guarded by the cache's lock.
	users int
	size  int64
}

// acquire returns a program in a layout, and whether this call had to link it. The layout must be given back.
func (c *layoutCache) acquire(ctx context.Context, owner *Package, p gobench.Program, seed uint32) (l *layout, linked bool, err error) {
	c.mu.Lock()
	l = &layout{owner: owner, program: p, seed: seed}
	if i := slices.IndexFunc(c.entries, func(e *layout) bool { return e.program == p && e.seed == seed }); i >= 0 {
		l = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	l.users++
	c.entries = append(c.entries, l)
	c.mu.Unlock()

	_, err = l.binary.get(func() (gobench.Binary, error) {
		linked = true
		return p.Layout(ctx, seed)
	})
	return l, linked, err
}

// giveBack also removes the oldest layouts, if there are too many.
func (c *layoutCache) giveBack(l *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l.users--
	if l.binary.err == nil {
		l.size = l.binary.value.Size()
	}
	var total int64
	for _, e := range c.entries {
		total += e.size
	}
	c.remove(func(e *layout) bool {
		excess := total > layoutRoom
		total -= e.size
		return excess
	})
}

// release removes a package's layouts.
func (c *layoutCache) release(owner *Package) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(func(e *layout) bool { return e.owner == owner })
}

// remove asks about each layout that is not in use, the oldest first.
func (c *layoutCache) remove(unwanted func(*layout) bool) {
	c.entries = slices.DeleteFunc(c.entries, func(e *layout) bool {
		if e.users > 0 || !unwanted(e) {
			return false
		}
		if e.binary.err == nil {
			e.binary.value.Remove()
		}
		return true
	})
}
