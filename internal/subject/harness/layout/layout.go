// Package layout links a compiled suite again with its functions in other places, for package harness.
//
// Where the linker puts a loop moves its time by several percent. A function's place here depends
// only on its name and a seed, so both sides get nearly the same layout, and each round another.
package layout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Link is the shell command that has linked an executable, by way of a C compiler.
// The objects that it names must have a section for each function.
type Link struct {
	Line, Dir string
	Env       []string
}

// room is the disk space that one executable's layouts may take while nothing uses them.
const room = 1 << 30

// prefix starts the names of a Set's files. They lie beside the executable, which may look for libraries or data there.
const prefix = ".tare-layout-"

// A Set is the layouts of one executable.
type Set struct {
	executable string
	link       Link
	functions  []string
	style      style

	mu sync.Mutex
	// kept has the layouts that are on disk, the oldest first.
	kept []*layout
}

type layout struct {
	seed  uint32
	path  string
	users int
	once  sync.Once
	err   error
}

// NewSet finds a way to place the executable's functions, and proves that the linker obeys it.
// other is the other side's set, if it has one yet. Both have to be placed in one way.
func NewSet(ctx context.Context, executable string, link Link, other *Set) (*Set, error) {
	functions, err := readFunctions(executable)
	if err != nil {
		return nil, err
	}
	// A run that was killed has left its layouts behind.
	stale, _ := filepath.Glob(filepath.Join(filepath.Dir(executable), prefix+filepath.Base(executable)+"-*"))
	for _, path := range stale {
		_ = os.Remove(path)
	}
	s := &Set{executable: executable, link: link, functions: functions}
	styles := stylesFor(len(functions))
	if other != nil {
		styles = []style{other.style}
	}
	for _, s.style = range styles {
		if s.obeys(ctx) {
			return s, nil
		}
	}
	return nil, errors.New("the linker takes neither an order of symbols nor a script")
}

func (s *Set) obeys(ctx context.Context) bool {
	defer s.Clear()
	taken, err := s.Take(ctx, 0)
	if err != nil {
		return false
	}
	defer taken.GiveBack()
	placed, err := readFunctions(taken.Path)
	return err == nil && isShuffled(s.functions, placed)
}

// Taken is a layout that is in use.
type Taken struct {
	Path string
	// Linking is how long it took to make, or 0 if it was there.
	Linking  time.Duration
	GiveBack func()
}

// Take returns the executable in a layout. It may be called from several goroutines.
func (s *Set) Take(ctx context.Context, seed uint32) (Taken, error) {
	l := s.reserve(seed)
	taken := Taken{Path: l.path, GiveBack: func() { s.giveBack(l) }}
	l.once.Do(func() {
		began := time.Now()
		l.err = s.make(ctx, l)
		taken.Linking = time.Since(began)
	})
	if l.err != nil {
		taken.GiveBack()
	}
	return taken, l.err
}

func (s *Set) reserve(seed uint32) *layout {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.kept, func(l *layout) bool { return l.seed == seed })
	if i < 0 {
		i = len(s.kept)
		name := fmt.Sprintf("%s%s-%010d", prefix, filepath.Base(s.executable), seed)
		s.kept = append(s.kept, &layout{seed: seed, path: filepath.Join(filepath.Dir(s.executable), name)})
	}
	s.kept[i].users++
	return s.kept[i]
}

func (s *Set) make(ctx context.Context, l *layout) error {
	plan := l.path + ".plan"
	if err := os.WriteFile(plan, s.style.plan(arrange(s.functions, l.seed)), 0o666); err != nil {
		return err
	}
	defer func() { _ = os.Remove(plan) }()
	// The last -o counts. Debug information is most of a link's time.
	words := append(s.style.flags(plan), "-Wl,--strip-debug", "-o", l.path)
	cmd := proc.Shell(s.link.Line + " " + cmdline.Line(words...))
	cmd.Dir, cmd.Env = s.link.Dir, s.link.Env
	if _, err := proc.Output(ctx, cmd); err != nil {
		return fmt.Errorf("linking %s again: %w", filepath.Base(s.executable), err)
	}
	return nil
}

func (s *Set) giveBack(l *layout) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l.users--
	if info, err := os.Stat(l.path); err == nil {
		s.keepOnly(int(room / max(1, info.Size())))
	}
}

// Clear removes the layouts that are not in use.
func (s *Set) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepOnly(0)
}

// keepOnly removes the oldest unused layouts, until no more than count are left.
func (s *Set) keepOnly(count int) {
	excess := len(s.kept) - count
	s.kept = slices.DeleteFunc(s.kept, func(l *layout) bool {
		if excess <= 0 || l.users > 0 {
			return false
		}
		excess--
		_ = os.Remove(l.path)
		return true
	})
}
