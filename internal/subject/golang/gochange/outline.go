package gochange

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// An outline is what is known of a package's test binary without any types.
type outline struct {
	Package
	linked [2][]*pkg
	// differs says that it links a package that differs, and changes that some declaration there does.
	differs, changes bool
	// blind is a reason that holds for all its benchmarks, and that running cannot refute.
	blind string
	// startUp is a reason that lies in what is linked.
	startUp string
	// reachesFiles says that it links code of the repository that may open files or start processes.
	reachesFiles bool
	// failure says why the analysis could not judge it.
	failure string
}

func (c *comparison) outline(p Package) outline {
	o := outline{Package: p}
	var mains [2]*pkg
	for side, l := range c.listings {
		mains[side] = l[p.ImportPath+".test"]
		if mains[side] == nil {
			return outline{Package: p, failure: "the code does not load"}
		}
		o.linked[side] = l.linked(mains[side])
		for _, k := range append(o.linked[side], mains[side]) {
			if k.Error != nil {
				return outline{Package: p, failure: "the code does not load: " + k.Error.Err}
			}
			o.differs = o.differs || k.differs
			o.changes = o.changes || len(k.changed) > 0
		}
	}
	if mains[base].DefaultGODEBUG != mains[head].DefaultGODEBUG {
		return outline{Package: p, blind: "its GODEBUG defaults changed, through go.mod, go.work or a //go:debug line"}
	}
	o.blind = cmp.Or(c.profileChange(p, o.differs), c.flagChange(), c.nativeChange(o.linked[head]))
	o.startUp = c.registrations(o.linked)
	for _, k := range o.linked[head] {
		k.reachesFiles = k.isOwn() && c.listings[head].mayReachFiles(k)
		o.reachesFiles = o.reachesFiles || k.reachesFiles
	}
	return o
}

// registering are the trees of the standard library whose init functions change how other packages behave.
var registering = []string{"image", "crypto", "expvar", "net", "time", "plugin"}

// registrations looks for a package that only one side links, and that has an effect just by being linked.
func (c *comparison) registrations(linked [2][]*pkg) string {
	for side, packages := range linked {
		others := map[string]bool{}
		for _, p := range linked[1-side] {
			others[p.path()] = true
		}
		for _, p := range packages {
			top, _, _ := strings.Cut(p.ImportPath, "/")
			// The start-up code of a package that differs is traced.
			traced := p.differs && c.listings[1-side][p.path()] == nil
			if !others[p.path()] && (p.Standard && slices.Contains(registering, top) || !p.Standard && !traced && runsAtStartUp(c.listings[side], p)) {
				return "only one side links " + p.path() + ", which runs code at start-up"
			}
		}
	}
	return ""
}

// flagChange looks for a changed file that the build itself is told to use, as by -toolexec or -ldflags.
func (c *comparison) flagChange() string {
	names := fileName.FindAllString(strings.Join(c.buildFlags(), " "), -1)
	for _, file := range c.Changed {
		if slices.Contains(names, path.Base(file)) {
			return file + " changed, and a build flag names it"
		}
	}
	return ""
}

func (c *comparison) buildFlags() []string {
	tool := c.Sides[head].Go
	return append(strings.Fields(proc.Getenv(tool.Env, "GOFLAGS")), tool.Flags...)
}

// profileChange knows that under a profile, even a moved line can change what is inlined.
func (c *comparison) profileChange(p Package, differs bool) string {
	used := slices.ContainsFunc(c.buildFlags(), func(flag string) bool {
		return strings.HasPrefix(strings.TrimLeft(flag, "-"), "pgo") && !strings.HasSuffix(flag, "=off")
	})
	for _, dir := range p.Dirs {
		_, err := os.Stat(filepath.Join(dir, "default.pgo"))
		used = used || err == nil
	}
	isProfile := func(file string) bool { return path.Ext(file) == ".pgo" }
	if i := slices.IndexFunc(c.Changed, isProfile); used && i >= 0 {
		return "the profile " + c.Changed[i] + " changed"
	} else if used && differs {
		return "it is built with a profile, whose effect any edit can change"
	}
	return ""
}
