package report

import (
	"maps"
	"slices"
	"strings"
)

// A Trait tells benchmarks of one name apart. It is no part of a case's identity unless another case of the
// report has the same name, and then it is a parameter too. So a name that is unique keeps its history.
type Trait string

// The traits. A case holds those that its report's context does not as tags, such as "target=json".
const (
	// ThreadsTrait is JMH's number of threads, which the case's method names.
	ThreadsTrait Trait = "threads"
	// TargetTrait is cargo's bench target.
	TargetTrait Trait = "target"
	// CrateTrait tells apart the bench targets of one name in a workspace.
	CrateTrait      Trait = "crate"
	SuiteTrait      Trait = "suite"
	ExecutableTrait Trait = "executable"
	// ToolchainTrait is the toolchain, with its major and minor version.
	ToolchainTrait Trait = "toolchain"
	OSTrait        Trait = "os"
	ArchTrait      Trait = "arch"
	// UnitTrait is the unit of the primary metric.
	UnitTrait Trait = "unit"
)

// Traits lists all the traits.
func Traits() []Trait {
	return []Trait{
		ThreadsTrait, TargetTrait, CrateTrait, SuiteTrait, ExecutableTrait, ToolchainTrait, OSTrait, ArchTrait, UnitTrait,
	}
}

// WithoutTraits returns the tags that a benchmark's author has given it.
func WithoutTraits(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		key, _, found := strings.Cut(tag, "=")
		return found && slices.Contains(Traits(), Trait(key))
	})
}

// ExitStatusParam is the parameter of a command whose every run ended with one status other than 0.
const ExitStatusParam = "exit_status"

// Trait returns "" for a trait that the case does not hold.
func (c *Case) Trait(t Trait) string {
	switch t {
	case ThreadsTrait:
		if count, _, found := strings.Cut(string(c.Method.Name), " thread"); found {
			return count
		}
		return ""
	case UnitTrait:
		if len(c.Metrics) == 0 {
			return ""
		}
		return c.Metrics[0].Unit
	}
	for _, tag := range c.Tags {
		if key, value, _ := strings.Cut(tag, "="); key == string(t) {
			return value
		}
	}
	return ""
}

// Tag records a trait, unless the value is empty or the case has one.
func (c *Case) Tag(t Trait, value string) {
	if value != "" && c.Trait(t) == "" {
		c.Tags = append(slices.Clip(c.Tags), string(t)+"="+value)
	}
}

// Distinguish makes a trait a parameter. If the benchmark has a parameter of that name itself, it gets an "@".
func (c *Case) Distinguish(t Trait) {
	key, value := string(t), c.Trait(t)
	if own, taken := c.Params[key]; taken && own != value {
		key = "@" + key
	}
	params := map[string]string{key: value}
	maps.Copy(params, c.Params)
	c.Params = params
}

// Undistinguished is the case's identity without the parameters that repeat these traits.
func (c *Case) Undistinguished(traits ...Trait) Identity {
	id := c.Identity
	for _, t := range traits {
		for _, key := range [...]string{string(t), "@" + string(t)} {
			if value := id.Params[key]; value != "" && value == c.Trait(t) {
				id.Params = maps.Clone(id.Params)
				delete(id.Params, key)
			}
		}
	}
	return id
}

// Trait returns a trait that all the cases of a report share, or "".
func (c *Context) Trait(t Trait) string {
	switch t {
	case SuiteTrait:
		return c.Suite
	case ToolchainTrait:
		return withoutPatch(c.Provenance.Get(ToolchainKey))
	case ExecutableTrait, OSTrait, ArchTrait:
		return c.Provenance.Get(Key(t))
	}
	return ""
}

// withoutPatch cuts "CPython 3.12.4" down to "CPython 3.12".
func withoutPatch(toolchain string) string {
	for i := 1; i+1 < len(toolchain); i++ {
		if toolchain[i] == '.' && strings.ContainsAny(toolchain[i-1:i], digits) {
			return strings.TrimSuffix(toolchain, strings.TrimLeft(toolchain[i+1:], digits))
		}
	}
	return toolchain
}

const digits = "0123456789"
