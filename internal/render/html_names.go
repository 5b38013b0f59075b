package render

// This file has what the page finds a case by: its package, and its name as other tools print it.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/compare"
)

// htmlPackages are the counts by package.
type htmlPackages struct {
	// Verdicts head the columns.
	Verdicts []string `json:"verdicts"`
	// Rows have a package's name, and then a count or nothing for each verdict.
	Rows [][]string `json:"rows"`
}

// newHTMLPackages also returns the name of the row that counts each group. Both are nil for a single package.
func newHTMLPackages(d *digest) (*htmlPackages, map[string]string) {
	counts := d.packages(len(d.entries) + 1)
	if counts == nil {
		return nil, nil
	}
	headings, rows := packageGrid(counts, prose.plain)
	groups := d.firstOfEachGroup()
	taken := map[string]bool{}
	names := map[string]string{}
	for i, e := range groups {
		// The last row may count all the groups that are left.
		row := rows[min(i, len(rows)-1)]
		if i < len(rows) {
			// The name is also the filter's value, so no two may be alike.
			if row[0] == "" || taken[row[0]] {
				row[0] = cmp.Or(oneLine(e.Group), "(none)")
			}
			taken[row[0]] = true
		}
		names[e.Group] = row[0]
	}
	return &htmlPackages{Verdicts: headings[1:], Rows: rows}, names
}

func (d *digest) firstOfEachGroup() []entry {
	seen := map[string]bool{}
	return d.where(func(e entry) bool {
		first := !seen[e.Group]
		seen[e.Group] = true
		return first
	})
}

// A spelling is a name in three pieces: what the page leaves out before it, what it shows, and what it
// leaves out after it. A search must touch the middle one.
type spelling [3]string

// spellings returns the ways in which a case's harness, and tare's JSON, write its name.
func (d *digest) spellings(e entry) (all []spelling) {
	add := func(whole, shown string) {
		at := strings.LastIndex(whole, shown)
		if at < 0 || shown == "" {
			// A source that has nothing of the name in it, such as a named command, hides nothing.
			at, shown = 0, whole
		}
		s := spelling{whole[:at], shown, whole[at+len(shown):]}
		if !slices.Contains(all, s) && !strings.Contains(e.name(), whole) {
			all = append(all, s)
		}
	}
	if strings.Contains(e.ID, e.Name) {
		add(e.ID, e.Name)
	} else {
		// The name has quotes or backslashes, which an ID escapes.
		add(e.ID, strings.TrimPrefix(e.ID, e.Group))
	}
	if e.prefix != "" {
		add(e.Group, e.pkg)
	}
	for _, side := range []*compare.Outcome{e.Base, e.Head} {
		if side == nil || side.Source == "" {
			continue
		}
		// The sides of a --vs case have names of their own, so the case's name will not do.
		if name, isGo := strings.CutPrefix(side.Source, "Benchmark"); isGo && e.Params["cpu"] != "" {
			add(side.Source+"-"+e.Params["cpu"], name)
			continue
		}
		for _, name := range d.printedNames(e, side.Source) {
			add(name, e.Name)
		}
	}
	return all
}

// printedNames completes a case's source to what a harness other than Go's prints.
// An analysis does not always say which harness that was, so this goes by the name's form.
func (d *digest) printedNames(e entry, source string) []string {
	switch {
	case strings.Contains(e.Group, ".py"):
		return []string{e.Group + "::" + e.Name}
	case e.Params["mode"] != "":
		return []string{source, jmhShortName(source, d.group)}
	case strings.Contains(e.Group, ".bench."):
		return []string{e.Group + " > " + source}
	case source == e.Name:
		// Google Benchmark's lines for repeated runs.
		return []string{source + "_mean", source + "_median"}
	}
	return []string{source}
}

// jmhShortName cuts the packages that all benchmarks share to their initials, as JMH's table does.
func jmhShortName(name, shared string) string {
	parts := strings.Split(name, ".")
	for i, part := range strings.Split(shared, ".") {
		if i == len(parts) || part != parts[i] || part == "" || strings.ContainsFunc(part, unicode.IsUpper) {
			break
		}
		parts[i] = string([]rune(part)[0])
	}
	return strings.Join(parts, ".")
}
