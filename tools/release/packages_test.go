package release

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

const (
	asset      = "tare_1.2.3_linux_" + runtime.GOARCH
	repository = "https://github.example/team/tare"
)

// An installation has the paths of a package's files, once it is unpacked.
type installation struct {
	program, licence, libraries string
	bash, zsh, fish             string
}

func TestPackages(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("this test compiles all of tare, and installs its packages for Linux")
	}
	dist, commit := buildRelease(t)

	t.Run("checksums", func(t *testing.T) {
		got := dist.with("LC_ALL=C").run(t, "sha256sum", "--check", "--strict", "checksums.txt")
		if want := asset + ".deb: OK\n" + asset + ".tar.gz: OK"; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
	t.Run("archive", func(t *testing.T) {
		root := newShell(t)
		root.run(t, "tar", "-xzf", dist.path(asset+".tar.gz"))
		installation{
			program: root.path("tare"), licence: root.path("LICENSE"), libraries: root.path("THIRD_PARTY_LICENSES"),
			bash: root.path("completions/tare.bash"),
			zsh:  root.path("completions/_tare"),
			fish: root.path("completions/tare.fish"),
		}.check(t, commit)
	})
	t.Run("deb", func(t *testing.T) {
		dpkg := testutil.Need(t, "dpkg")
		root := newShell(t)
		must(t, os.MkdirAll(root.path("var/lib/dpkg/updates"), 0o777))
		root.run(t, dpkg, "--root", root.dir, "--log", root.path("dpkg.log"), "--force-not-root", "--force-bad-path",
			"--install", dist.path(asset+".deb"))
		installation{
			program:   root.path("usr/bin/tare"),
			licence:   root.path("usr/share/doc/tare/copyright"),
			libraries: root.path("usr/share/doc/tare/THIRD_PARTY_LICENSES"),
			bash:      root.path("usr/share/bash-completion/completions/tare"),
			zsh:       root.path("usr/share/zsh/vendor-completions/_tare"),
			fish:      root.path("usr/share/fish/vendor_completions.d/tare.fish"),
		}.check(t, commit)
	})
}

// buildRelease builds what the release workflow would for the tag v1.2.3, but only for this machine.
// It returns the folder of the assets. The clone that they came from is gone by then.
func buildRelease(t *testing.T) (dist shell, commit string) {
	goreleaser := testutil.Need(t, "goreleaser")
	clone, commit := cloneTare(t)
	clone.run(t, "git", "tag", "v1.2.3")
	clone.run(t, "git", "remote", "set-url", "origin", repository)

	dist = newShell(t)
	// GoReleaser has no flag that narrows a release to one target.
	targets := regexp.MustCompile(`(?m)^( +targets: ).*$`)
	config := clone.read(t, ".goreleaser.yaml")
	if !strings.Contains(targets.FindString(config), "linux_"+runtime.GOARCH) {
		t.Fatalf(".goreleaser.yaml has no line of targets with linux_%s", runtime.GOARCH)
	}
	dist.write(t, "config.yaml", targets.ReplaceAllString(config, "${1}[linux_"+runtime.GOARCH+"]"))
	job := clone.with("GITHUB_SERVER_URL=https://github.example", "GITHUB_REPOSITORY=team/tare")
	job.run(t, goreleaser, "release", "--skip=publish,announce", "--config", dist.path("config.yaml"))

	dist.dir = dist.path("dist")
	must(t, os.Rename(clone.path("dist"), dist.dir))
	must(t, os.RemoveAll(clone.dir))
	return dist, commit
}

// check uses an installation as someone would who has neither Go nor git.
func (in installation) check(t *testing.T, commit string) {
	bin := t.TempDir()
	must(t, os.Symlink(in.program, filepath.Join(bin, "tare")))
	must(t, os.Symlink(testutil.Need(t, "sleep"), filepath.Join(bin, "sleep")))
	user := shell{dir: t.TempDir(), env: []string{"PATH=" + bin, "HOME=" + t.TempDir()}}

	t.Run("version", func(t *testing.T) {
		want := "tare version v1.2.3 from commit " + commit + " of " + repository
		if got := user.run(t, in.program, "--version"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("contents", in.checkContents)
	t.Run("completions", func(t *testing.T) { in.checkCompletions(t, user) })
	t.Run("ab", func(t *testing.T) {
		out := user.run(t, in.program, "ab", "--base-cmd", "sleep 0", "--head-cmd", "sleep 0.1",
			"--fail-on", "failed", "--format", "json")
		// However fast or busy the machine is, sleep takes its time.
		if time := parseAnalysis(t, out).Cases[0].Metrics[0]; time.Base.N == 0 || time.Head.Median < 0.1e9 {
			t.Errorf("want samples of both sides, and at least 0.1 s for head; got %+v", time)
		}
	})
	t.Run("compare", func(t *testing.T) {
		for name, time := range map[string]int{"base.txt": 1000, "head.txt": 3000} {
			var text strings.Builder
			for i := range 10 {
				fmt.Fprintf(&text, "BenchmarkDecode 1000 %d ns/op\n", time+i)
			}
			user.write(t, name, text.String())
		}
		out := user.runFor(t, 1, in.program, "compare", "base.txt", "head.txt", "--format", "json")
		if verdict := parseAnalysis(t, out).Cases[0].Verdict; verdict != "worse" {
			t.Errorf("three times the time is %s", verdict)
		}
	})
}

func (in installation) checkContents(t *testing.T) {
	for path, want := range map[string]string{
		in.licence:   "Apache License",
		in.libraries: "==== github.com/spf13/cobra: LICENSE",
	} {
		data, err := os.ReadFile(path)
		must(t, err)
		if !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}

	program, err := elf.Open(in.program)
	must(t, err)
	defer func() { _ = program.Close() }()
	for _, name := range []string{".symtab", ".debug_info", ".interp"} {
		if program.Section(name) != nil {
			t.Errorf("the program has the section %s, but should be stripped and static", name)
		}
	}
}

func (in installation) checkCompletions(t *testing.T, user shell) {
	t.Run("bash", func(t *testing.T) {
		const library = "/usr/share/bash-completion/bash_completion"
		if _, err := os.Stat(library); err != nil {
			testutil.Missing(t, "bash-completion")
		}
		const script = `source "$1"; source "$2"; read -r -a spec < <(complete -p tare)
			COMP_WORDS=(tare bis) COMP_CWORD=1 COMP_LINE='tare bis' COMP_POINT=8
			"${spec[-2]}"; echo "${COMPREPLY[@]}"`
		if got := user.run(t, testutil.Need(t, "bash"), "-c", script, "bash", library, in.bash); got != "bisect" {
			t.Errorf("bash completes `tare bis` with %q", got)
		}
	})
	t.Run("fish", func(t *testing.T) {
		const script = `source $argv[1]; complete --do-complete 'tare bis'`
		got := user.run(t, testutil.Need(t, "fish"), "--no-config", "-c", script, in.fish)
		if !strings.HasPrefix(got, "bisect\t") {
			t.Errorf("fish completes `tare bis` with %q", got)
		}
	})
	// zsh completes only in a terminal, so this stops at finding and parsing the function.
	t.Run("zsh", func(t *testing.T) {
		const script = `fpath+=$1; autoload compinit; compinit -u -D; autoload +X _tare && print $_comps[tare]`
		if got := user.run(t, testutil.Need(t, "zsh"), "-f", "-c", script, "zsh", filepath.Dir(in.zsh)); got != "_tare" {
			t.Errorf("zsh completes tare with %q", got)
		}
	})
}
