package gochange

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

// An ability is a set of ways in which running code can get at the repository.
type ability int

const (
	// opens reads a file or a folder, or asks about one.
	opens ability = 1 << iota
	// starts starts a process, which may build, run or read anything.
	starts
	// unlogged does either past the log that package os keeps, as C and system calls do.
	unlogged

	anything = opens | starts | unlogged
)

// singleFile are the standard functions that touch only the file that their first argument names.
var singleFile = map[string][]string{
	"os":          {"Open", "OpenFile", "ReadFile", "Stat", "Lstat"},
	"io/ioutil":   {"ReadFile"},
	"archive/zip": {"OpenReader"},
}

// standard has the standard library's other ways to a file of the caller's choice. The rest of it opens
// only the system's files, or works on an open file or an fs.FS that one of these has made.
// A method goes by its bare name, and "*" stands for the whole package.
var standard = map[string]map[string]ability{
	"os": {
		"ReadDir": opens, "Readdir": opens, "Readdirnames": opens, "DirFS": opens, "StartProcess": starts,
		"OpenRoot": opens | unlogged, "OpenInRoot": opens | unlogged, "Readlink": opens | unlogged,
		// These give a file another name, by which it can then be opened.
		"Link": opens | unlogged, "Symlink": opens | unlogged, "Rename": opens | unlogged,
	},
	"io/ioutil":       {"ReadDir": opens},
	"os/exec":         {"Command": starts, "CommandContext": starts, "Cmd": starts, "LookPath": opens},
	"path/filepath":   {"Glob": opens, "Walk": opens, "WalkDir": opens, "EvalSymlinks": opens},
	"text/template":   {"ParseFiles": opens, "ParseGlob": opens},
	"html/template":   {"ParseFiles": opens, "ParseGlob": opens},
	"crypto/tls":      {"LoadX509KeyPair": opens},
	"net/http":        {"Dir": opens, "ServeFile": opens, "ListenAndServeTLS": opens, "ServeTLS": opens},
	"net/http/cgi":    {"Handler": starts},
	"database/sql":    {"Open": opens},
	"debug/buildinfo": {"ReadFile": opens},
	"debug/elf":       {"Open": opens},
	"debug/macho":     {"Open": opens, "OpenFat": opens},
	"debug/pe":        {"Open": opens},
	"debug/plan9obj":  {"Open": opens},
	"go/parser":       {"ParseFile": opens, "ParseDir": opens},
	"go/build":        {"*": opens | starts},
	"go/importer":     {"*": opens | starts},
	"plugin":          {"Open": anything},
}

// handles are those of standard's names that give a value through which files can be opened at any time.
var handles = strings.Fields("os.DirFS os.OpenRoot net/http.Dir plugin.Open")

// standardMethods are those of standard's names that are methods too.
var standardMethods = strings.Fields("ReadDir Readdir Readdirnames ParseFiles ParseGlob ListenAndServeTLS ServeTLS")

// pathCalls matches the system calls, of any system, that may take a path or start a program, and the raw ways to make one.
var pathCalls = regexp.MustCompile(`(?i)open|stat|access|link|rename|attr|dents|dirent|uring|exec|fork|clone|` +
	`syscall|process|createfile|findfirst|library|dll`)

func isSystem(path string) bool {
	return path == "syscall" || path == "golang.org/x/sys/unix" || path == "golang.org/x/sys/windows"
}

// isListed reports a package whose abilities are known without reading it.
func (p *pkg) isListed() bool { return p.Standard || isSystem(p.path()) }

// listedAbility is that of a name in a listed package. call is the call that it makes, or nil.
func listedAbility(path, name string, call *ast.CallExpr) ability {
	switch {
	case slices.Contains(singleFile[path], name):
		return opens
	case !isSystem(path):
		return standard[path][name] | standard[path]["*"]
	}
	if number := systemCallNumber(call); number != "" {
		name = number
	}
	// Constants and types, such as O_CLOEXEC and Stat_t, do nothing.
	isFunction := call != nil || !strings.Contains(name, "_") && name != strings.ToUpper(name)
	if isFunction && pathCalls.MatchString(name) {
		return anything
	}
	return 0
}

// systemCallNumber returns the name of the constant, such as SYS_IOCTL, that is a call's first argument, or "".
func systemCallNumber(call *ast.CallExpr) string {
	if call == nil || len(call.Args) == 0 {
		return ""
	}
	if constant, ok := call.Args[0].(*ast.SelectorExpr); ok && strings.HasPrefix(constant.Sel.Name, "SYS_") {
		return constant.Sel.Name
	}
	return ""
}

// mayReachFiles reports whether a package's own code could have an ability, by its imports alone.
func (l listing) mayReachFiles(p *pkg) bool {
	return p.leavesGo() || slices.ContainsFunc(p.Imports, func(id string) bool {
		imported := l[id]
		if imported == nil {
			return false
		}
		if !imported.isListed() {
			return !imported.isOwn()
		}
		path := imported.path()
		return isSystem(path) || standard[path] != nil || singleFile[path] != nil
	})
}

// leavesGo reports a package with C, or with assembly that makes system calls.
func (p *pkg) leavesGo() bool {
	for _, s := range p.assembly().symbols {
		if s.names["SYSCALL"+private] || s.names["SVC"+private] {
			return true
		}
	}
	return p.hasForeignCode()
}

// borrowsFromSystem reports a package that gets past package os by //go:linkname, as those do that call C without cgo.
func (k *checked) borrowsFromSystem() bool {
	return slices.ContainsFunc(k.linknames, func(symbol string) bool {
		return symbol == "runtime.cgocall" || strings.HasPrefix(symbol, "syscall.") || strings.HasPrefix(symbol, "os.")
	})
}

// A use is what naming something lets code do.
type use struct {
	// now is what a call of it may do before it returns, and later what it may leave to be done at any time.
	now, later ability
}

func (u use) all() ability { return u.now | u.later }

func (u use) or(other use) use { return use{u.now | other.now, u.later | other.later} }

// deferredIf moves all of a use to later, if the condition holds.
func (u use) deferredIf(condition bool) use {
	if condition {
		return use{later: u.all()}
	}
	return u
}
