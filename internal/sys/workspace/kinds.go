package workspace

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// These tell kinds of files apart, for any language.
var (
	compiledEndings = strings.Fields(".o .obj .a .lib .so .dylib .dll .exe .pyd .node .rlib .jar .class .wasm")
	// compilerInputs take effect only through a build.
	compilerInputs = strings.Fields(`.c .h .cc .cpp .cxx .hh .hpp .hxx .inc .inl .cu .s .S .asm .m .mm .f .f90 .rs .go .zig .swift .nim .hs .ml
		.java .kt .scala .cs .fs .pyx .pxd .y .l .proto .in .mk .cmake .gradle .kts`)
	buildFiles = strings.Fields("Makefile makefile GNUmakefile CMakeLists.txt meson.build configure.ac Cargo.toml Cargo.lock go.mod pom.xml")
	// scriptEndings may be run as they are, or be bundled first.
	scriptEndings = strings.Fields(".py .js .mjs .cjs .jsx .ts .tsx .mts .rb .pl .pm .php .lua .sh .bash .awk .jl .R .ex .exs")
	// packageFolders hold what a package manager has installed.
	packageFolders = strings.Fields("site-packages dist-packages node_modules vendor .cargo .rustup .m2 .gradle .nvm")
)

// isCompilerInput reports a file that takes effect only through a build.
func isCompilerInput(path string) bool {
	return slices.Contains(compilerInputs, filepath.Ext(path)) || slices.Contains(buildFiles, filepath.Base(path))
}

func isOutputFolder(name string) bool {
	return slices.Contains([]string{"bin", "build", "dist", "lib", "out", "target"}, name)
}

func isScript(path string) bool { return slices.Contains(scriptEndings, filepath.Ext(path)) }

// isCompiled reports whether a file is a compiler's output.
func isCompiled(path string, info fs.FileInfo) bool {
	if slices.Contains(compiledEndings, filepath.Ext(path)) || strings.Contains(filepath.Base(path), ".so.") {
		return true
	}
	// The second is how a 64-bit program for macOS begins.
	return info.Mode()&0o100 != 0 && beginsWith(path, "\x7fELF", "\xcf\xfa\xed\xfe")
}

// isProgram reports whether a file is code of any kind, and not data.
func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (isCompilerInput(path) || isScript(path) || isCompiled(path, info) || beginsWith(path, "#!"))
}

func beginsWith(path string, marks ...string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	start := make([]byte, 4)
	_, _ = f.Read(start)
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) })
}

// isInstalled reports whether a file below root belongs to a package manager or a Python environment.
func isInstalled(root, rel string) bool {
	for dir := filepath.Dir(rel); dir != "."; dir = filepath.Dir(dir) {
		folder := filepath.Join(root, dir)
		if slices.Contains(packageFolders, filepath.Base(dir)) || exists(filepath.Join(folder, "pyvenv.cfg")) || exists(filepath.Join(folder, "conda-meta")) {
			return true
		}
	}
	return false
}

// sourceOf returns the module that a file of Python's cache stands for, and any other file itself.
func sourceOf(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) != "__pycache__" {
		return path
	}
	module, _, _ := strings.Cut(filepath.Base(path), ".")
	return filepath.Join(filepath.Dir(dir), module+".py")
}
