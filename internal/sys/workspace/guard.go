package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// ErrCrossed is wrapped by a Guard's errors.
var ErrCrossed = errors.New("the two sides would not run their own versions")

// A Guard judges, by the files that a side's command has used, whether it ran
// that side's version. It objects only where the change could be hidden: a tool,
// a corpus or an unchanged script may come from anywhere.
type Guard struct {
	Own, Other *Tree
	// Changed has the files in which the two differed before they were prepared, sorted.
	Changed []string
	// Line is the command, and Env its environment before the tree had completed it.
	Line string
	Env  []string
}

func (g Guard) refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s %s", ErrCrossed, g.Own.name, fmt.Sprintf(format, args...))
}

func (g Guard) isChanged(rel string) bool {
	_, found := slices.BinarySearch(g.Changed, filepath.ToSlash(rel))
	return found
}

// inCheckout leaves out the cache, which may lie there too.
func (g Guard) inCheckout(file string) (rel string, ok bool) {
	if _, cached := inside(filepath.Dir(filepath.Dir(g.Own.home())), file); cached {
		return "", false
	}
	return inside(g.Own.repo.Root, file)
}

// CheckSources refuses another version of a changed file, and anything that the other side has built.
func (g Guard) CheckSources(used []string) error {
	for _, file := range used {
		file = sourceOf(file)
		if changed := g.installedVersionOf(file); changed != "" {
			return g.refuse("uses an installed copy of %s, and not its own: %s\n"+
				"Install the project into each copy, as by --prepare 'pip install .'", changed, file)
		}
		rel, ofOther := inside(g.Other.Root, file)
		whose := g.Other.name + "'s"
		if !ofOther {
			var ok bool
			if rel, ok = g.inCheckout(file); !ok {
				continue
			}
			whose = "the checkout's"
		}
		own := filepath.Join(g.Own.Root, rel)
		matters := g.isChanged(rel) || ofOther && isProgram(file)
		switch {
		case !matters:
		case exists(own) && !differ(file, own):
		case !exists(own) && !ofOther && (!isProgram(file) || slices.Contains(g.named(), rel)):
			// Data or a driver that the change brings can reach base in no other way.
		default:
			return g.refuse("uses %s %s, and not its own.\n"+
				"Name files by paths relative to the repository's root, and install the project into each copy, not into a place that both use. "+
				"If it is an input or a harness that both sides should have in one version, pass --share %[2]s", whose, filepath.ToSlash(rel))
		}
	}
	return nil
}

// installedVersionOf returns the changed module of which a file is a copy in an environment that both sides use, or "".
func (g Guard) installedVersionOf(file string) string {
	_, module, installed := strings.Cut(filepath.ToSlash(file), "/site-packages/")
	if _, own := inside(g.Own.home(), file); own || !installed || filepath.Ext(module) != ".py" {
		return ""
	}
	for _, changed := range g.Changed {
		root, isNamesake := strings.CutSuffix("/"+changed, "/"+module)
		// Within a package or beside tests, a namesake is another module, such as a vendored one.
		isImportRoot := !g.Own.Has(root+"/__init__.py") && !strings.Contains(root, "test") && !strings.Contains(root, "vendor")
		if isNamesake && isImportRoot && g.Own.Has(changed) && differ(file, filepath.Join(g.Own.Root, changed)) {
			return changed
		}
	}
	return ""
}

// CheckBuilds refuses programs that were built before the run, in the place of the side's own.
func (g Guard) CheckBuilds(ctx context.Context, used []string) error {
	moves := g.Own.moves(g.Env)
	var old []string
	read := map[string]bool{}
	builtAny := false
	for _, file := range used {
		file = sourceOf(file)
		rel, isOwn := inside(g.Own.Root, file)
		if isOwn {
			read[filepath.ToSlash(rel)] = true
		}
		info, err := os.Stat(file)
		if err != nil || !isProgram(file) {
			continue
		}
		for _, m := range moves {
			if _, ok := inside(resolve(m.from), file); ok {
				return g.refuse("uses %s, in a build folder that both sides share.\nEach has one of its own, which $%s names", file, m.variable)
			}
		}
		if isOwn && !g.Own.predates(info) {
			builtAny = builtAny || info.ModTime().After(g.Own.renewed) && !isInstalled(g.Own.Root, rel)
			continue
		}
		root := g.Own.Root
		if !isOwn {
			var ok bool
			if rel, ok = g.inCheckout(file); !ok {
				continue
			}
			root = g.Own.repo.Root
		}
		if isInstalled(root, rel) || !g.Own.repo.Ignores(ctx, rel) {
			continue
		}
		own := filepath.Join(g.Own.Root, rel)
		if ownInfo, err := os.Stat(own); err == nil && !g.Own.predates(ownInfo) && differ(file, own) {
			return g.refuse("uses the checkout's %s, though it has built its own.\nName it by a path relative to the repository's root", filepath.ToSlash(rel))
		}
		old = append(old, rel)
	}
	// Beside a build of the side's own, an old program is likely a tool.
	if builtAny {
		return nil
	}
	for _, rel := range old {
		if source := g.unreadSource(rel, read); source != "" {
			return g.refuse("runs %s as it was built in the checkout, so the change to %s is not measured.\n"+
				"Build it in each copy with --prepare, and name it by a relative path. If it is a tool and not the project's, move it out of the repository",
				filepath.ToSlash(rel), source)
		}
	}
	return nil
}

// unreadSource returns a changed file that a program could have been built
// from, and that the command did not read itself, or "".
func (g Guard) unreadSource(program string, read map[string]bool) string {
	info, err := os.Stat(filepath.Join(g.Own.repo.Root, program))
	compiled := err == nil && isCompiled(filepath.Join(g.Own.repo.Root, program), info)
	// A generated script among the sources, such as one that holds the version, is no build of them.
	if !compiled && !slices.ContainsFunc(strings.Split(filepath.ToSlash(program), "/"), isOutputFolder) && filepath.Ext(program) != "" {
		return ""
	}
	found := ""
	for _, rel := range g.Changed {
		switch {
		case !isCompilerInput(rel) && (compiled || !isScript(rel)):
		case read[rel]:
			return "" // the program is a compiler or an interpreter
		case found == "":
			found = rel
		}
	}
	return found
}

// UsesOwn reports whether a command has used any file of its side's.
func (g Guard) UsesOwn(used []string) bool {
	return slices.ContainsFunc(used, func(file string) bool {
		_, ok := inside(g.Own.home(), file)
		return ok
	})
}

// absolutePath matches one in a command, up to where the shell or a list would end it.
var absolutePath = regexp.MustCompile(`(?:[A-Za-z]:)?[/\\][^\s'";&|()<>:,=]*`)

// named returns the paths in the checkout that the command names, relative to its root.
func (g Guard) named() (paths []string) {
	env := g.Own.Environment(g.Env)
	line := os.Expand(g.Line, func(key string) string { return proc.Getenv(env, key) })
	// The root's own name may have spaces.
	const root = "/\x00"
	line = strings.ReplaceAll(line, g.Own.repo.Root, root)
	for _, path := range absolutePath.FindAllString(line, -1) {
		if before, after, found := strings.Cut(path, root); found && (before == "" || !filepath.IsAbs(before)) {
			path = g.Own.repo.Root + after
		}
		if rel, ok := g.inCheckout(resolve(path)); ok {
			paths = append(paths, rel)
		}
	}
	return paths
}

// makeVariable matches $(NAME), which is ${NAME} to os.Expand.
var makeVariable = regexp.MustCompile(`\$\((\w+)\)`)

// scriptLimit is above the size of any script that is written by hand.
const scriptLimit = 1 << 20

// NamesCheckout reports whether a path into the checkout stands in the command,
// or in a script or Makefile that it runs, be it by way of a variable.
func (g Guard) NamesCheckout() bool {
	files := strings.FieldsFunc(g.Line, func(r rune) bool { return strings.ContainsRune(" \t\n'\";&|()", r) })
	if slices.Contains(files, "make") {
		files = append(files, "Makefile", "makefile", "GNUmakefile")
	}
	for _, name := range files {
		file := filepath.Join(g.Own.Root, name)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() < scriptLimit {
			text, _ := os.ReadFile(file)
			g.Line += "\n" + makeVariable.ReplaceAllString(string(text), "$${$1}")
		}
	}
	return len(g.named()) > 0
}

// CheckLine is for a command that cannot be watched. It takes the command to use all code that it names.
func (g Guard) CheckLine(ctx context.Context) error {
	var used []string
	for _, rel := range g.named() {
		used = append(used, filepath.Join(g.Own.repo.Root, rel))
		for _, changed := range g.Changed {
			if _, below := inside(rel, changed); below && (isCompilerInput(changed) || isScript(changed)) {
				used = append(used, filepath.Join(g.Own.repo.Root, changed))
			}
		}
	}
	if err := g.CheckSources(used); err != nil {
		return err
	}
	return g.CheckBuilds(ctx, used)
}

// Outside has the digests of what a side used that lies outside its own folder, and that a build may have put there.
type Outside map[string]string

// Outside notes them, to find out later whether the other side has replaced any.
// prepared is when the side's prepare command had ended.
func (g Guard) Outside(used opened.Record, prepared time.Time) Outside {
	digests := Outside{}
	for _, file := range slices.Concat(used.Files, used.Links) {
		file = sourceOf(file)
		// The hook of an editable install only says where a package lies, and is overridden.
		if _, own := inside(g.Own.home(), file); own || strings.HasPrefix(filepath.Base(file), "__editable__") {
			continue
		}
		info, err := os.Stat(file)
		built := err == nil && info.ModTime().After(g.Own.created) && !info.ModTime().After(prepared) && !toolState.MatchString(file)
		if _, leadsBack := inside(g.Own.home(), resolve(file)); built || leadsBack || isProgram(file) {
			digests[file] = state(file)
		}
	}
	return digests
}

// state is where a path leads and what is there, or "" if nothing is.
func state(path string) string {
	real := resolve(path)
	digest, err := Digest(real)
	if err != nil {
		return ""
	}
	return real + " " + digest
}

// toolState matches the files in which build tools keep their own books, whichever side runs them.
var toolState = regexp.MustCompile(`(?i)[/\\]\.[^/\\]|cache|\.(lock|log|pid)$`)

// Replaced returns the programs that are no longer as they were, as they are now.
func (o Outside) Replaced() Outside {
	replaced := Outside{}
	for file, digest := range o {
		if now := state(file); now != "" && now != digest {
			replaced[file] = now
		}
	}
	return replaced
}

// CheckReplaced refuses a command that has run again and used a program as the other side left it.
func (g Guard) CheckReplaced(replaced Outside, used opened.Record) error {
	for _, file := range slices.Concat(used.Files, used.Links) {
		file = sourceOf(file)
		if theirs, ok := replaced[file]; ok && state(file) == theirs {
			return g.refuse("uses %s, which %s has overwritten with its own version.\n"+
				"Build and install into each copy, by a relative path, or have $TARE_SIDE in the path", file, g.Other.name)
		}
	}
	return nil
}

// CheckReused refuses a command that uses nothing of its side's, but a program in a place that the
// prepare command names and, since it was there already, has not built. The guard's Line is that command.
func (g Guard) CheckReused(used opened.Record, began time.Time) error {
	if g.UsesOwn(used.Files) || len(g.Changed) == 0 {
		return nil
	}
	named := absolutePath.FindAllString(os.Expand(g.Line, func(key string) string { return proc.Getenv(g.Env, key) }), -1)
	for _, file := range used.Files {
		mentions := len(slices.DeleteFunc(slices.Clone(named), func(path string) bool { return resolve(path) != file }))
		// One mention may be a call of a tool. A second is where it looks for its output, or puts it.
		if info, err := os.Stat(file); err == nil && mentions > 1 && info.ModTime().Before(began) && isProgram(file) && !isSystems(file) {
			return g.refuse("uses %s, which its prepare command found built already.\nBuild into each copy, by a relative path", file)
		}
	}
	return nil
}

func isSystems(file string) bool {
	return strings.HasPrefix(file, "/usr/bin/") || strings.HasPrefix(file, "/bin/")
}
