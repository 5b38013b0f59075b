package testrun

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An Origin is what the input says of where a test is from. It tells apart
// tests that have one item and name, which are called namesakes here.
type Origin struct {
	// Item is the item without its label, if it has one.
	Item string
	// Scope belongs to the test's name in every build: a Playwright project, or the suites of node --test.
	Scope string
	// These may change from build to build while the test stays the same.
	Suite, File, Host, Job string
}

// A source is where an attempt is from. Attempts with one item, name and source are at one test.
type source struct {
	Origin
	// twin numbers the tests that a runner lists under one name, where it never lists a retry so.
	twin int
}

// separate returns the tests that attempts of one item and name are at, in the order of their sources.
func (r *run) separate(attempts []*Attempt) []Case {
	shareOnlyJob(attempts)
	slices.SortStableFunc(attempts, func(a, b *Attempt) int { return a.source.compare(b.source) })
	var cases []Case
	for len(attempts) > 0 {
		first := attempts[0]
		n := 1
		for n < len(attempts) && attempts[n].source == first.source {
			n++
		}
		c := Case{Item: first.item, Name: first.name, Status: statusOf(attempts[:n]), Attempts: attempts[:n]}
		if first.fromJUnit || first.source.Job != "" || len(cases) > 0 || n < len(attempts) {
			c.Origin = new(first.source.Origin)
		}
		cases = append(cases, c)
		attempts = attempts[n:]
	}
	if cases[0].Origin != nil {
		r.label(cases)
	}
	return cases
}

func (s source) compare(t source) int {
	return cmp.Or(strings.Compare(s.Scope, t.Scope), strings.Compare(s.Job, t.Job), strings.Compare(s.Host, t.Host),
		strings.Compare(s.Suite, t.Suite), strings.Compare(s.File, t.File), s.twin-t.twin)
}

// shareOnlyJob counts the attempts that name no job to the others', if those all have the same.
func shareOnlyJob(attempts []*Attempt) {
	var job string
	for _, a := range attempts {
		if job != "" && a.source.Job != "" && a.source.Job != job {
			return
		}
		job = cmp.Or(job, a.source.Job)
	}
	for _, a := range attempts {
		a.source.Job = job
	}
}

func statusOf(attempts []*Attempt) string {
	status := skip
	for _, a := range attempts {
		if status != fail && a.Status != skip && !a.forgiven {
			status = a.Status
		}
	}
	return status
}

// label adds to each item its scope, and as little else as tells the namesakes apart.
func (r *run) label(namesakes []Case) {
	labels := make([]string, len(namesakes))
	for i, c := range namesakes {
		labels[i] = c.Origin.Scope
	}
	if len(namesakes) > 1 {
		labels = r.refine(labels, namesakes, func(o *Origin) string { return o.Job }, differingParts)
		labels = r.refine(labels, namesakes, func(o *Origin) string { return o.Host }, slices.Clone)
		labels = r.refine(labels, namesakes, func(o *Origin) string { return o.File }, slices.Clone)
		labels = r.refine(labels, namesakes, func(o *Origin) string { return o.Suite }, slices.Clone)
		numberEqual(labels)
	}
	for i, label := range labels {
		if c := &namesakes[i]; label != "" {
			c.Origin.Item = c.Item
			c.Item += " [" + label + "]"
		}
	}
}

// refine extends the labels by one part of the origins, if that tells more tests apart.
func (r *run) refine(
	labels []string, cases []Case, part func(*Origin) string, shorten func([]string) []string,
) []string {
	longer := make([]string, len(cases))
	for i, c := range cases {
		// A secret would not be known once it is shortened.
		longer[i] = r.hide(part(c.Origin))
	}
	for i, text := range shorten(longer) {
		longer[i] = joinLabel(labels[i], text)
	}
	if countDistinct(longer) > countDistinct(labels) {
		return longer
	}
	return labels
}

func joinLabel(label, more string) string {
	if label == "" || more == "" {
		return label + more
	}
	return label + ", " + more
}

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

// numberEqual numbers each label that repeats an earlier one, from 2.
func numberEqual(labels []string) {
	counts := map[string]int{}
	for i, label := range labels {
		counts[label]++
		if counts[label] > 1 {
			labels[i] = joinLabel(label, "#"+strconv.Itoa(counts[label]))
		}
	}
}
