package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/report"
)

// Contents are the records of a store. None ever changes.
type Contents struct {
	Runs []*Run
	Acks []Ack
}

// A Run is one measurement of one commit.
type Run struct {
	Head
	Benchmarks []*Benchmark
	Columns
	// key is where the store that listed the run keeps its body.
	key string
}

// A Head is what is known of a run without reading its values.
type Head struct {
	Commit      string            `json:"commit"`
	Branch      string            `json:"branch,omitempty"`
	Time        time.Time         `json:"time,omitzero"`
	Suite       string            `json:"suite,omitempty"`
	Runner      string            `json:"runner,omitempty"`
	CPU         string            `json:"cpu,omitempty"`
	Environment map[string]string `json:"environment,omitempty"`
	Method      report.MethodName `json:"method,omitempty"`
	// Pin is the base of the run's ratios.
	Pin   string `json:"pin,omitempty"`
	Facts Facts  `json:"facts"`
}

// Facts depend on when and where a run was added, so they are no part of its identity.
type Facts struct {
	Added      time.Time `json:"added"`
	Repository string    `json:"repository,omitempty"`
	// Dirty says that the working tree differed from the commit.
	Dirty      bool      `json:"dirty,omitempty"`
	Subject    string    `json:"subject,omitempty"`
	CommitTime time.Time `json:"commit_time,omitzero"`
	Parents    []string  `json:"parents,omitempty"`
	// Order is as in git.Commit.
	Order time.Time `json:"order,omitzero"`
	// Content is set where the file named no commit, so that the run is known again once HEAD has moved.
	Content string `json:"content,omitempty"`
	// MarksGuesses says that each metric whose direction is a guess says so.
	MarksGuesses bool `json:"marks_guesses,omitempty"`
}

// A Benchmark names some of a run's values. Runs that were read together share equal ones.
type Benchmark struct {
	report.Identity
	Method  string   `json:"method,omitempty"`
	Metrics []Metric `json:"metrics"`
}

// A Metric names one value.
type Metric struct {
	Name      string           `json:"name"`
	Unit      string           `json:"unit"`
	Direction report.Direction `json:"direction"`
	Guess     report.Guess     `json:"direction_guess,omitempty"`
	Ratio     bool             `json:"ratio,omitempty"`
}

// Columns are a run's figures.
type Columns struct {
	// Values, Low and High have an entry for each metric of each benchmark. Without an interval, all three are equal.
	Values []float64 `json:"values"`
	Low    []float64 `json:"low"`
	High   []float64 `json:"high"`
	// Seconds has each benchmark's duration, or 0.
	Seconds []float64 `json:"seconds"`
}

// An Ack gives or withdraws an acknowledgement. Of those for one commit and pattern, the latest holds.
type Ack struct {
	history.Acknowledgement
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// A packed run is ready to be written.
type packed struct {
	*Run
	id string
	// names has a line of JSON for each benchmark. Most runs have the same, so a database keeps them once.
	names, figures []byte
}

func pack(runs []*Run) ([]packed, error) {
	all, lines := make([]packed, len(runs)), map[*Benchmark][]byte{}
	var last []byte
	for i, r := range runs {
		if err := r.check(); err != nil {
			return nil, err
		}
		p := packed{Run: r, names: last}
		if i == 0 || !slices.Equal(r.Benchmarks, runs[i-1].Benchmarks) {
			p.names = nil
			for _, b := range r.Benchmarks {
				if lines[b] == nil {
					lines[b] = append(encode(b), '\n')
				}
				p.names = append(p.names, lines[b]...)
			}
		}
		p.figures, _ = binary.Append(nil, binary.LittleEndian, slices.Concat(r.Values, r.Low, r.High, r.Seconds))
		head := r.Head
		if _, err := json.Marshal(head); err != nil {
			return nil, fmt.Errorf("%w: %w", report.ErrStructure, err)
		}
		head.Facts = Facts{}
		p.id = digest(encode(head), p.names, p.figures)
		all[i], last = p, p.names
	}
	return all, nil
}

func (r *Run) unpack(figures []byte) error {
	n, all := r.size(), make([]float64, len(figures)/8)
	if len(all) != 3*n+len(r.Benchmarks) {
		return errColumns
	}
	_, err := binary.Decode(figures, binary.LittleEndian, all)
	r.Columns = Columns{all[:n:n], all[n : 2*n : 2*n], all[2*n : 3*n : 3*n], all[3*n:]}
	return err
}

var errColumns = fmt.Errorf("%w: a run's figures do not fit its benchmarks", report.ErrStructure)

func (r *Run) size() (n int) {
	for _, b := range r.Benchmarks {
		n += len(b.Metrics)
	}
	return n
}

func (r *Run) check() error {
	if n := r.size(); n == 0 || len(r.Values) != n || len(r.Low) != n || len(r.High) != n || len(r.Seconds) != len(r.Benchmarks) {
		return errColumns
	}
	for _, column := range [][]float64{r.Values, r.Low, r.High, r.Seconds} {
		if slices.ContainsFunc(column, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			return fmt.Errorf("%w: a run has a figure that is not finite", report.ErrStructure)
		}
	}
	for i, x := range r.Values {
		if x < r.Low[i] || x > r.High[i] {
			return fmt.Errorf("%w: value %d of a run lies outside its interval", report.ErrStructure, i+1)
		}
	}
	return nil
}

// A nameCache parses each benchmark once, however many runs have it.
type nameCache map[string]*Benchmark

func (c nameCache) parse(text []byte) (*Benchmark, error) {
	if b := c[string(text)]; b != nil {
		return b, nil
	}
	b := &Benchmark{}
	if err := json.Unmarshal(text, b); err != nil {
		return nil, damaged(err)
	}
	c[string(text)] = b
	return b, nil
}

func damaged(err error) error {
	if err == nil || errors.Is(err, report.ErrStructure) || errors.Is(err, report.ErrVersion) {
		return err
	}
	return fmt.Errorf("%w: %w", report.ErrStructure, err)
}

// encode is for values that cannot fail to be encoded.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}

func digest(parts ...[]byte) string {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write(part)
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// Content is a digest of what was measured, whatever the commit and the branch.
func (r *Run) Content() string {
	head := r.Head
	head.Commit, head.Branch, head.Facts = "", "", Facts{}
	return digest(encode(head), encode(r.Benchmarks), encode(r.Columns))
}

// When is the time of the run, or failing that, of its adding.
func (h *Head) When() time.Time {
	if h.Time.IsZero() {
		return h.Facts.Added
	}
	return h.Time
}
