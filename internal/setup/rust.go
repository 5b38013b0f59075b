package setup

import (
	"cmp"
	"path"
	"regexp"

	"github.com/tare-bench/tare/internal/sys/cmdline"
)

var (
	criterionBenchmark = regexp.MustCompile(`\.bench_(function|with_input)\s*\(`)
	criterionFamily    = regexp.MustCompile(`\.bench_with_input\s*\(|\.bench_function\s*\(\s*(BenchmarkId|&?format!)`)
)

var cargoCache = cache{folders: []string{"~/.cargo/registry", "~/.cargo/git"}, variable: "CARGO_HOME", name: "cargo"}

// rustToolchain rests on rustup, which GitHub's runners and the official image have, and which reads the pin itself.
func (p *project) rustToolchain(files []string) toolchain {
	t := toolchain{
		name: "Rust", image: "rust:1", prepare: "./generate.sh",
		guestCommands: []string{
			"curl --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal",
			`export PATH="$CARGO_HOME/bin:$PATH"`,
		},
	}
	for _, file := range files {
		if own := p.nearest(file, "rust-toolchain", "rust-toolchain.toml"); own != "" {
			t.run(path.Dir(own), "rustup toolchain install --no-self-update")
		} else if pinned, ok := p.findPin(file, "rust"); ok {
			t.run(".", cmdline.Line("rustup", "default", pinned.version))
		}
		t.keep(cargoCache, cmp.Or(p.nearest(file, "Cargo.lock"), p.nearest(file, "Cargo.toml")))
	}
	return t
}
