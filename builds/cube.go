package builds

import (
	"cmp"
	"strings"
)

// The "k" of each document, and their common "v".
const (
	CubeKind       = "tare_build_cube"
	ComparisonKind = "observer_build_compare"
	IndexKind      = "observer_build_compare_index"
	Version        = "0"
)

// A Cube holds the facts of one build.
type Cube struct {
	K        string       `json:"k"`
	V        string       `json:"v"`
	Build    Build        `json:"build"`
	Facts    Facts        `json:"facts"`
	Measures CubeMeasures `json:"measures"`
}

// A Build says which build a cube is of.
type Build struct {
	ID              string `json:"build_id"`
	InventorySHA256 string `json:"inventory_sha256"`
	SuiteSHA256     string `json:"suite_sha256"`
	// ReportMode is "default" or "golden".
	ReportMode string            `json:"report_mode"`
	Meta       map[string]string `json:"meta"`
}

// Facts are a cube's rows. Cases are sorted by Test, and the others follow their order.
type Facts struct {
	Cases     []Case      `json:"cases"`
	Actions   []Action    `json:"actions"`
	Asserts   []Assert    `json:"asserts"`
	Telemetry []Telemetry `json:"telemetry"`
}

// A Test is what makes a case the same one in two builds. Namesakes are paired by their Origin.
type Test struct {
	Item string `json:"item_id"`
	Name string `json:"test_name"`
}

func (t Test) compare(u Test) int {
	return cmp.Or(strings.Compare(t.Item, u.Item), strings.Compare(t.Name, u.Name))
}

// A Status is how a case, an attempt or an assertion ended.
type Status string

// The statuses. Missing occurs only in comparisons.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Skip    Status = "skip"
	Missing Status = "missing"
)

// A Case is a test in one build. Its ID means nothing outside the cube.
type Case struct {
	ID string `json:"case_id"`
	Test
	Status Status `json:"status"`
	// Origin is nil if the input said nothing of it, or the cube is from a release that did not keep it.
	Origin *Origin `json:"origin,omitempty"`
}

// An Origin tells a case from its namesakes: the tests to which the input gives the same item and name.
type Origin struct {
	// Item is the case's item without its label, if it has one.
	Item string `json:"item_id,omitempty"`
	// Scope is a Playwright project, or the suites of node --test. Cases of different scopes are never one test.
	Scope string `json:"scope,omitempty"`
	// Suite, File, Host and Job may change from build to build while the test stays the same.
	Suite string `json:"suite,omitempty"`
	File  string `json:"file,omitempty"`
	Host  string `json:"host,omitempty"`
	Job   string `json:"job,omitempty"`
}

// An Action is one attempt at a case.
type Action struct {
	Case   string `json:"case_id"`
	Index  int    `json:"action_ix"`
	Name   string `json:"action"`
	Status Status `json:"status"`
	// FailKind is "failure", "error", "panic", "timeout", "incomplete", "build" or "package".
	FailKind string `json:"fail_kind,omitempty"`
	// Message is what the attempt said of a skip, or of a failure that no Assert holds.
	Message string `json:"msg,omitempty"`
}

// An Assert is one check that a case made.
type Assert struct {
	Case    string `json:"case_id"`
	Index   int    `json:"assert_ix"`
	Status  Status `json:"status"`
	Message string `json:"msg,omitempty"`
}

// Telemetry is a figure of a case.
type Telemetry struct {
	Case string `json:"case_id"`
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Kind is "scalar", with Value, or "vector", with Values. Several vectors of
	// one metric are taken to come from separate processes.
	Kind   string    `json:"kind"`
	Value  *float64  `json:"value,omitempty"`
	Values []float64 `json:"values,omitempty"`
}

const (
	scalar = "scalar"
	vector = "vector"
)

// CubeMeasures count a cube's rows.
type CubeMeasures struct {
	CasePass   int `json:"case_pass"`
	CaseFail   int `json:"case_fail"`
	CaseSkip   int `json:"case_skip"`
	ActionFail int `json:"action_fail"`
	AssertFail int `json:"assert_fail"`
}

func (f *Facts) measures() (m CubeMeasures) {
	for _, c := range f.Cases {
		m.CasePass += count(c.Status == Pass)
		m.CaseFail += count(c.Status == Fail)
		m.CaseSkip += count(c.Status == Skip)
	}
	for _, a := range f.Actions {
		m.ActionFail += count(a.Status == Fail)
	}
	for _, a := range f.Asserts {
		m.AssertFail += count(a.Status == Fail)
	}
	return m
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
