package setup

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const cmakeManifest = "CMakeLists.txt"

var (
	cppBenchmark = regexp.MustCompile(`(?m)^\s*BENCHMARK(_(CAPTURE|F|REGISTER_F|TEMPLATE\w*))?\s*\(` +
		`|\bRegisterBenchmark\s*\(`)
	cppFamily    = regexp.MustCompile(`\)\s*->\s*(Arg|Range|Dense|Apply|Thread)[^;]*`)
	findsPackage = regexp.MustCompile(`(?im)^\s*find_package\s*\(\s*(\w+)([^)]*)`)
)

// cmakePackages has the Debian packages for those of CMake's that benchmarks often need. Some need none.
var cmakePackages = map[string][]string{
	"benchmark": {"libbenchmark-dev"},
	"gtest":     {"libgtest-dev", "libgmock-dev"},
	"gmock":     {"libgtest-dev", "libgmock-dev"},
	"zlib":      {"zlib1g-dev"},
	"openssl":   {"libssl-dev"},
	"threads":   nil, "git": nil, "pkgconfig": nil,
}

func (p *project) cppToolchain([]string) toolchain {
	t := toolchain{name: "C++", guestPackages: []string{"cmake", "make", "g++"}, prepare: "./generate.sh"}
	var unknown []string
	isCMakeFile := func(name string) bool { return name == cmakeManifest || path.Ext(name) == ".cmake" }
	for _, file := range p.tree.Sources(isCMakeFile) {
		for _, match := range findsPackage.FindAllStringSubmatch(string(p.tree.Read(file)), -1) {
			name, arguments := match[1], strings.Fields(match[2])
			packages, known := cmakePackages[strings.ToLower(name)]
			t.packages = appendNew(t.packages, packages...)
			if !known && slices.Contains(arguments, "REQUIRED") {
				unknown = appendNew(unknown, name)
			}
		}
	}
	if len(p.Commands) == 0 && !p.bringsGoogleBenchmark() {
		t.packages = appendNew(t.packages, cmakePackages["benchmark"]...)
	}
	if len(unknown) > 0 {
		p.note("CMake requires %s. If the benchmarks need any that a runner lacks, install it in the workflow.",
			strings.Join(unknown, ", "))
	}
	return t
}

// bringsGoogleBenchmark reports whether the repository has a copy of the harness, or a submodule for it.
func (p *project) bringsGoogleBenchmark() bool {
	isHeader := func(file string) bool { return strings.HasSuffix(file, "include/benchmark/benchmark.h") }
	return slices.ContainsFunc(p.files, isHeader) || strings.Contains(string(p.tree.Read(".gitmodules")), "/benchmark")
}
