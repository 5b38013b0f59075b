package planfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

type pastChange struct {
	name, params, version string
	size                  float64
}

// PastChanges reads the columns name, perf_params and min, and gives each benchmark the mean size of
// its rows. name is the group, a dot, and the name. With until, only the rows whose v2 is no later count.
func PastChanges(path, until string, c *plan.Coverage) (changes map[string]float64, unmatched []string, err error) {
	titles := []string{"name", "perf_params", "min"}
	if until != "" {
		titles = append(titles, "v2")
	}
	var all []pastChange
	err = rows(path, titles, func(cells []string) error {
		size, err := number(cells[2])
		all = append(all, pastChange{cells[0], cells[1], cells[len(cells)-1], math.Abs(size)})
		return err
	})
	if err == nil && until != "" {
		all, err = upTo(path, all, until)
	}
	ids, sums, counts := identities(c), map[string]float64{}, map[string]float64{}
	for _, row := range all {
		id := ids[key(row.name, row.params)]
		// Where sub-benchmarks are not known, their rows count for their parent.
		for name := row.name; id == "" && name != ""; name = name[:max(0, strings.LastIndex(name, "/"))] {
			id = ids[key(name, "")]
		}
		if id == "" {
			unmatched = append(unmatched, row.name)
		} else {
			sums[id], counts[id] = sums[id]+row.size, counts[id]+1
		}
	}
	for id := range sums {
		sums[id] /= counts[id]
	}
	return sums, unmatched, err
}

// key is the same for any order of the parameters, and either spelling of a nested class.
func key(name, params string) [2]string {
	return [2]string{strings.ReplaceAll(name, "$", "."), strings.Join(slices.Sorted(strings.SplitSeq(params, ",")), ",")}
}

func identities(c *plan.Coverage) map[[2]string]string {
	ids := map[[2]string]string{}
	for _, b := range c.Benchmarks {
		ids[key(b.Group+"."+b.Name, "")] = b.ID()
		for _, s := range b.Subs {
			var pairs []string
			for name, value := range s.Params {
				pairs = append(pairs, name+"="+value)
			}
			ids[key(b.Group+"."+s.Name, strings.Join(pairs, ","))] = report.Identity{Group: b.Group, Name: s.Name, Params: s.Params}.ID()
		}
	}
	return ids
}

// upTo orders versions by their numbers. Others, such as commits, are in the order in which the file first names them.
func upTo(path string, all []pastChange, until string) ([]pastChange, error) {
	places, numeric := map[string][]int{}, numbers(until) != nil
	for _, row := range all {
		if numeric = numeric && numbers(row.version) != nil; places[row.version] == nil {
			places[row.version] = []int{len(places)}
		}
	}
	place := func(version string) []int { return places[version] }
	if numeric {
		place = numbers
	} else if places[until] == nil {
		return nil, fmt.Errorf("%s: no row has %q as its v2, and not all versions are numbers such as 1.2.3", path, until)
	}
	return slices.DeleteFunc(all, func(row pastChange) bool { return slices.Compare(place(row.version), place(until)) > 0 }), nil
}

// numbers gives 1.2 and v1.2.0 the same.
func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		parts = append(parts, n)
	}
	for len(parts) > 1 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	return parts
}
