package report

// Provenance holds the commit, the toolchain and the like. Users may add any key.
// The map's keys are plain strings, since a template can index no other kind.
type Provenance map[string]string

// A Key names an entry of a Provenance.
type Key string

// The keys that tare itself reads.
const (
	CommitKey        Key = "commit"
	CommitTimeKey    Key = "commit_time"
	CommitSubjectKey Key = "commit_subject"
	BranchKey        Key = "branch"
	RepositoryKey    Key = "repository"
	ProjectKey       Key = "project"
	// DirtyKey is "true" if there were uncommitted changes, and absent if that is not known.
	DirtyKey Key = "dirty"
	// SourceKey is present if the side is the working tree, and no copy of a commit.
	SourceKey           Key = "source"
	ToolchainKey        Key = "toolchain"
	HarnessVersionKey   Key = "harness_version"
	BuildKey            Key = "build"
	LibraryBuildTypeKey Key = "library_build_type"
	OSKey               Key = "os"
	ArchKey             Key = "arch"
	ExecutableKey       Key = "executable"
	// ArgumentsKey has the revisions and flags with which tare explain gets the same
	// two sides. Only the head of a paired run of Go benchmarks has it.
	ArgumentsKey Key = "arguments"
)

// Get returns "" for what was not recorded.
func (p Provenance) Get(key Key) string { return p[string(key)] }

// Set records a value, unless it is empty. It makes the map if there is none.
func (p *Provenance) Set(key Key, value string) {
	if value == "" {
		return
	}
	if *p == nil {
		*p = Provenance{}
	}
	(*p)[string(key)] = value
}

// Commit returns the commit that was measured, or that the working tree was on.
func (p Provenance) Commit() string { return p.Get(CommitKey) }

// IsDirty reports whether uncommitted changes are known to have been measured.
func (p Provenance) IsDirty() bool { return p.Get(DirtyKey) == "true" }

// IsWorkingTree reports whether the side was the checkout itself.
func (p Provenance) IsWorkingTree() bool { return p.Get(SourceKey) != "" }
