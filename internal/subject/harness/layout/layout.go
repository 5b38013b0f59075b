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

// A Link is the shell command that has linked an executable or a shared library, by way of a C compiler.
// The objects that it names must have a section for each function.
type Link struct {
	Line, Dir string
	Env       []string
}

// room is the disk space that one executable's layouts may take while nothing uses them.
const room = 1 << 30

// prefix starts the names of a set's files. They lie beside the executable, which may look for libraries or data there.
const prefix = ".tare-layout-"

// A set is the layouts of one executable or library.
type set struct {
	file string
	// name is the one that a library must have. Each of its layouts is then a folder.
	name      string
	link      Link
	functions []string
	style     style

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

// newSet finds a style that the linker obeys. If there is another side's set, only its style will do.
func newSet(ctx context.Context, file, name string, link Link, other *set) (*set, error) {
	functions, err := readFunctions(file)
	if err != nil {
		return nil, err
	}
	// A run that was killed has left its layouts behind.
	stale, _ := filepath.Glob(filepath.Join(filepath.Dir(file), prefix+filepath.Base(file)+"-[0-9]*"))
	for _, path := range stale {
		_ = os.RemoveAll(path)
	}
	s := &set{file: file, name: name, link: link, functions: functions}
	styles := stylesFor(len(functions))
	if other != nil {
		styles = []style{other.style}
	}
	for _, s.style = range styles {
		if s.obeys(ctx) {
			return s, nil
		}
	}
	return nil, errors.New("the linker does not move the functions of " + filepath.Base(file))
}

func (s *set) obeys(ctx context.Context) bool {
	defer s.clear()
	l, _, err := s.take(ctx, 0)
	defer s.giveBack(l)
	return err == nil && s.style.obeyed(filepath.Join(l.path, s.name), s.functions)
}

// take returns a layout, and how long it took to make. It has to be given back, even after an error.
func (s *set) take(ctx context.Context, seed uint32) (l *layout, linking time.Duration, err error) {
	l = s.reserve(seed)
	l.once.Do(func() {
		began := time.Now()
		l.err = s.make(ctx, l)
		linking = time.Since(began)
	})
	return l, linking, l.err
}

func (s *set) reserve(seed uint32) *layout {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.kept, func(l *layout) bool { return l.seed == seed })
	if i < 0 {
		i = len(s.kept)
		name := fmt.Sprintf("%s%s-%010d", prefix, filepath.Base(s.file), seed)
		s.kept = append(s.kept, &layout{seed: seed, path: filepath.Join(filepath.Dir(s.file), name)})
	}
	s.kept[i].users++
	return s.kept[i]
}

func (s *set) make(ctx context.Context, l *layout) error {
	plan, output := l.path+".plan", filepath.Join(l.path, s.name)
	if err := os.MkdirAll(filepath.Dir(output), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(plan, s.style.plan(arrange(s.functions, l.seed)), 0o666); err != nil {
		return err
	}
	defer func() { _ = os.Remove(plan) }()
	// The last -o counts. Debug information is most of a link's time.
	words := append(s.style.flags(plan), "-Wl,--strip-debug", "-o", output)
	cmd := proc.Shell(s.link.Line + " " + cmdline.Line(words...))
	cmd.Dir, cmd.Env = s.link.Dir, s.link.Env
	if _, err := proc.Output(ctx, cmd); err != nil {
		return fmt.Errorf("linking %s again: %w", filepath.Base(s.file), err)
	}
	return nil
}

func (s *set) giveBack(l *layout) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l.users--
	if info, err := os.Stat(filepath.Join(l.path, s.name)); err == nil {
		s.keepOnly(int(room / max(1, info.Size())))
	}
}

func (s *set) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepOnly(0)
}

// keepOnly removes the oldest unused layouts, until no more than count are left.
func (s *set) keepOnly(count int) {
	excess := len(s.kept) - count
	s.kept = slices.DeleteFunc(s.kept, func(l *layout) bool {
		if excess <= 0 || l.users > 0 {
			return false
		}
		excess--
		_ = os.RemoveAll(l.path)
		return true
	})
}
