package tare

import (
	"context"
	"embed"
	"io/fs"

	"github.com/tare-bench/tare/internal/setup"
	"github.com/tare-bench/tare/internal/sys/version"
)

// exampleWorkflows are what Init makes its own from.
//
//go:embed examples/workflows/pull-request.yml examples/workflows/shards.yml examples/workflows/label.yml
//go:embed examples/workflows/branch.yml examples/gitlab/*.yml
var exampleWorkflows embed.FS

// InitOptions are the settings of Init.
type InitOptions struct {
	// Dir is any folder of the repository, and CacheDir is as in Options.
	Dir, CacheDir string
	// Service is GitHub or GitLab. By default the remote's host decides, and then the files that are there.
	Service Service
	// From is the copy of tare that the workflow uses: OWNER/NAME or a web address, and perhaps @TAG.
	// The default is a copy in .github/tare, the release that is running,
	// or else a repository "tare" of the remote's owner.
	From string
	// Shards is the number of machines that measure. By default there is one for each ten minutes
	// that two CPUs would take for all benchmarks, up to eight.
	Shards int
	// Harnesses narrows what is measured, as in Options. It may also be "jmh", by itself.
	Harnesses []string
	// Commands are measured in place of any benchmarks.
	Commands []string
	// Prepare is as in Options. Jar is the JAR of JMH benchmarks that it builds, where Init cannot tell.
	Prepare, Jar string
	// Pushes adds a workflow that measures the default branch on GitHub. All pull requests read its caches.
	Pushes bool
	// Force replaces the files that exist, but never a .gitlab-ci.yml. DryRun writes nothing.
	Force, DryRun bool
}

type (
	// A Setup says what Init has found and written, and what the user has to do next.
	Setup = setup.Result
	// A SetupFile is one of the files of a Setup, and a FileAction what has happened to it.
	SetupFile  = setup.File
	FileAction = setup.Action
	// FoundBenchmarks are those of one harness in a Setup.
	FoundBenchmarks = setup.Benchmarks
	// A SetupEstimate is the time that a Setup's number of shards follows from.
	SetupEstimate = setup.Estimate
	// A Service runs a repository's CI.
	Service = setup.Service
)

// The services.
const (
	GitHub = setup.GitHub
	GitLab = setup.GitLab
)

// The actions on a file. FileUnchanged had the same content already, and FileKept has another.
const (
	FileCreated   = setup.Created
	FileReplaced  = setup.Replaced
	FileUnchanged = setup.Unchanged
	FileKept      = setup.Kept
)

// Init writes a repository's tare.toml, and a workflow that measures each change. It builds nothing,
// and needs only git. If there is nothing to measure, it writes nothing, and the error is an ErrNothingMeasured.
func Init(ctx context.Context, opts InitOptions) (*Setup, error) {
	examples, err := fs.Sub(exampleWorkflows, "examples")
	if err != nil {
		return nil, err
	}
	release := ""
	if version.Repository() != "" {
		release = version.Repository() + "@" + version.Number()
	}
	return setup.Run(ctx, setup.Options{
		Dir: opts.Dir, CacheDir: opts.CacheDir, Service: opts.Service, From: opts.From, Shards: opts.Shards,
		Harnesses: opts.Harnesses, Commands: opts.Commands, Prepare: opts.Prepare, Jar: opts.Jar,
		Pushes: opts.Pushes, Force: opts.Force, DryRun: opts.DryRun, Examples: examples, Release: release,
	})
}
