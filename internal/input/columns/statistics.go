package columns

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/units"
)

// A statistic is what a column says of a benchmark's samples.
type statistic int

const (
	plain statistic = iota
	mean
	median

	// These are always a spread.
	deviation
	variance
	standardError
	variation // the deviation as a share of the mean
	absoluteDeviation
	quartileRange
	// idle is one of which tare makes no use, such as the bound of a deviation.
	idle

	// These are a spread only beside a value of the same subject: "max_rss" is a value.
	margin
	lowerBound
	upperBound
	minimum
	maximum
	count
)

func (s statistic) isInterval() bool { return s == margin || s == lowerBound || s == upperBound }

// statisticWords has phrases of one to three words.
var statisticWords = func() map[string]statistic {
	known := map[string]statistic{}
	for s, list := range map[statistic]string{
		mean:              "mean average avg",
		median:            "median med p50",
		deviation:         "sd std stdev stddev stdv std_dev st_dev std_deviation standard_deviation deviation sigma σ",
		variance:          "variance",
		standardError:     "se sem stderr std_err std_error standard_error",
		variation:         "cv rsd coefficient_of_variation",
		absoluteDeviation: "mad",
		quartileRange:     "iqr",
		idle:              "skewness kurtosis outliers",
		margin:            "± error err margin moe rme ci margin_of_error confidence_interval uncertainty range",
		lowerBound:        "lower low lo lb lower_bound",
		upperBound:        "upper high hi ub upper_bound",
		minimum:           "min minimum fastest best",
		maximum:           "max maximum slowest worst",
		count: `count n samples runs rounds reps repetitions trials sample_count sample_size #_samples
			num_samples num_runs n_runs nruns n_samples nsamples neval`,
	} {
		for _, phrase := range phrases(list) {
			known[phrase] = s
		}
	}
	return known
}()

// findStatistic returns the statistic that a title's words name, and the words that are left.
func findStatistic(words []string) (found statistic, subject []string) {
	if slices.Equal(words, []string{"var"}) {
		return variance, nil
	}
	for i := 0; i < len(words); i++ {
		length := min(3, len(words)-i)
		for length > 0 && statisticWords[strings.Join(words[i:i+length], " ")] == plain {
			length--
		}
		if length > 0 {
			found = combine(found, statisticWords[strings.Join(words[i:i+length], " ")])
			i += length - 1
		} else if !isPercent(words[i]) {
			subject = append(subject, words[i])
		}
	}
	// In "error rate" and "error count", errors are what was measured.
	if len(words) > 1 && (words[0] == "error" || words[0] == "err") && (len(subject) > 0 || found == count) {
		return plain, words
	}
	return found, subject
}

// combine gives the statistic of a title that names two, as "mean error" and "ci low" do.
func combine(a, b statistic) statistic {
	first, second := min(a, b), max(a, b)
	if first >= deviation && first <= idle && second > margin {
		return idle
	}
	if first >= deviation && first <= idle {
		return first
	}
	return second
}

// attachSpreads gives each column of spread to its value.
func (l *Layout) attachSpreads() {
	var values, spreads []*Column
	for _, c := range l.All(Value) {
		if c.statistic < deviation {
			values = append(values, c)
		} else {
			spreads = append(spreads, c)
		}
	}
	// Where a benchmark's best time is all that is kept, the rest belongs to that.
	if i := slices.IndexFunc(spreads, func(c *Column) bool { return c.statistic == minimum }); len(values) == 0 && i >= 0 {
		values = []*Column{spreads[i]}
		spreads = slices.Delete(spreads, i, i+1)
	}
	hasDeviation := slices.ContainsFunc(spreads, func(c *Column) bool { return c.statistic <= idle })
	for _, c := range spreads {
		// Without a deviation to go with it, "n" is the size of the input.
		if c.phrase == "n" && !hasDeviation && len(values) > 0 {
			c.Role = Setting
			continue
		}
		if value := c.valueAmong(values); value != nil {
			c.Role = Spread
			value.Spread = append(value.Spread, c)
		}
	}
}

// valueAmong returns the value that a spread belongs to, or nil if it is a value itself.
func (c *Column) valueAmong(values []*Column) *Column {
	// A spread stands near its value, and a table may have thousands of columns.
	const reach = 200
	at, _ := slices.BinarySearchFunc(values, c.Index, func(v *Column, index int) int { return v.Index - index })
	near := slices.Clone(values[max(0, at-reach):at])
	slices.Reverse(near)
	near = append(near, values[at:min(len(values), at+reach)]...)

	var best *Column
	bestFit := 0
	for _, value := range near {
		if fit := c.fit(value); fit > bestFit {
			best, bestFit = value, fit
		}
	}
	return best
}

// fit says how well a spread suits a value. 0 is not at all.
func (c *Column) fit(value *Column) int {
	if _, converts := units.Convert(c.unit, value.unit); !converts && c.unit != "" && value.unit != "" && !c.percent {
		return 0
	}
	shared := !slices.ContainsFunc(c.subject, func(word string) bool { return !slices.Contains(value.words, word) })
	general := len(value.subject) == 0 && slices.Contains(plainTitles, strings.Join(c.subject, " "))
	centre := value.statistic == mean || value.statistic == median
	switch {
	case c.statistic == count && len(c.subject) > 0 && (!shared || !centre):
		return 0 // "alloc_count" is no number of samples
	case !shared && !general && (c.statistic > idle || len(c.subject) > 0 && !value.IsPlain() && !centre):
		return 0
	case !shared && !general:
		return 1
	}
	fit := 2
	if len(c.subject) > 0 && slices.Equal(c.subject, value.subject) {
		fit += 4
	}
	if value.statistic == mean {
		fit += 2
	} else if centre || value.IsPlain() {
		fit++
	}
	return fit
}
