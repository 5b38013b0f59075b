package steps

import (
	"math"
	"slices"
	"testing"
)

// hits counts the labels that claim a report. In rising order, each takes the nearest one that is free
// and at most 5 points away, and the lower on a tie.
func hits(labels, reports []int) (count int) {
	free := slices.Sorted(slices.Values(reports))
	for _, label := range slices.Sorted(slices.Values(labels)) {
		nearest, least := -1, 6
		for i, report := range free {
			if distance := max(report-label, label-report); distance < least {
				nearest, least = i, distance
			}
		}
		if nearest >= 0 {
			free, count = slices.Delete(free, nearest, nearest+1), count+1
		}
	}
	return count
}

// turingF1 is the score of the Turing change point benchmark, which has several people's labels.
func turingF1(annotators [][]int, reports []int) float64 {
	withZero := func(indexes []int) []int {
		return slices.Compact(slices.Sorted(slices.Values(append([]int{0}, indexes...))))
	}
	reports = withZero(reports)
	precision, recall := float64(hits(withZero(slices.Concat(annotators...)), reports))/float64(len(reports)), 0.0
	for _, labels := range annotators {
		recall += float64(hits(withZero(labels), reports)) / float64(len(withZero(labels))*len(annotators))
	}
	return 2 * precision * recall / (precision + recall)
}

func TestScorer(t *testing.T) {
	if f1 := turingF1([][]int{{20}, {22, 60}}, []int{21, 90}); math.Abs(f1-0.741) > 0.0005 {
		t.Errorf("F1 is %v, want 0.741", f1)
	}
	for _, c := range []struct {
		labels, reports []int
		want            int
	}{{[]int{10}, []int{15}, 1}, {[]int{10}, []int{4, 16}, 0}, {[]int{10, 11}, []int{10}, 1}, {[]int{10, 17}, []int{8, 12}, 2}, {[]int{10, 17}, []int{7, 12}, 1}} {
		if got := hits(c.labels, c.reports); got != c.want {
			t.Errorf("%v and %v have %d hits, want %d", c.labels, c.reports, got, c.want)
		}
	}
}
