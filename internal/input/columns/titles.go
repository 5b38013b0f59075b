package columns

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/tare-bench/tare/internal/units"
)

// A heading is what a title says by itself.
type heading struct {
	// words are the title's, in lower case. subject has those that are neither a unit nor a statistic.
	words, subject []string
	// phrase is the words without the unit.
	phrase string
	unit   string
	titled Role
	statistic
	// times is the 2 of "2*stdev", and level the 0.99 of "error (99%)". Each is 0 if the title has none.
	times, level float64
	// percent says that a spread is a share of its value.
	percent bool
	// isPlain and isSample are as Column's IsPlain and IsNumberedSample report.
	isPlain, isSample bool
}

// phrases splits a list whose items are written with _ for their spaces.
func phrases(list string) []string {
	items := strings.Fields(list)
	for i, item := range items {
		items[i] = strings.ReplaceAll(item, "_", " ")
	}
	return items
}

// nameTitles and plainTitles are in the order of preference.
var (
	nameTitles = phrases(`name benchmark benchmark_name test case test_name testname case_name test_case testcase bench
		bench_name benchmark_id test_id scenario scenario_name workload function func method operation op query query_name
		query_id task command endpoint algorithm label`)
	// plainTitles say no more than that a column holds the values.
	plainTitles = phrases(`value score result time duration latency elapsed mean median average avg timing runtime
		measurement values`)
)

var titleRoles = func() map[string]Role {
	known := map[string]Role{}
	for role, titles := range map[Role][]string{
		Name:   nameTitles,
		Group:  phrases("group suite package pkg class module category suite_name group_name"),
		Metric: phrases("metric metric_name measure measurement measurement_name counter stat statistic kpi"),
		Unit:   phrases("unit units uom time_unit metric_unit value_unit"),
		Setting: phrases(`threads thread thread_count num_threads nthreads workers procs processes cpus cores jobs
			concurrency parallelism connections clients users vus size input_size problem_size data_size payload
			payload_size block_size buffer_size batch batch_size scale scale_factor sf length len input dataset param
			params parameter parameters arg args config configuration variant mode impl implementation backend engine
			compiler library type kind problem_space dtype browser`),
		Machine: phrases("host hostname machine runner node agent testbed platform os arch cpu device env environment"),
		Commit: phrases(`commit commit_id commit_hash commit_sha sha sha1 hash git_sha git_hash git_commit git_rev
			git_revision rev revision changeset head_sha short_sha`),
		Build: phrases(`build build_id build_number build_no build_num build_# run_number pipeline pipeline_id pr
			pr_number workflow_run ci_run job_number night nightly day week month year days_ago weeks_ago
			commits_ago builds_ago`),
		Version: phrases("version release tag ver git_tag app_version release_version"),
		Date: phrases(`date datetime date_time timestamp time_stamp ts when created created_at started_at start_time
			commit_date commit_time run_date build_date author_date unix_time unixtime`),
		Branch: phrases("branch branch_name git_branch ref git_ref ref_name head_branch head_ref github_ref"),
		Better: phrases(`direction better higher_is_better bigger_is_better larger_is_better more_is_better
			lower_is_better smaller_is_better less_is_better`),
		Status:    phrases("status outcome result success succeeded passed ok"),
		Process:   phrases("run process fork trial run_id pid"),
		Repeat:    phrases("sample iteration iterations iter iters repeat repetition rep round attempt loops nrun seed"),
		RowNumber: phrases("index idx id # no nr row seq number unnamed_0"),
		Remark: phrases(`comment comments note notes remark remarks description message commit_message subject author
			committer who url link`),
	} {
		for _, title := range titles {
			known[title] = role
		}
	}
	return known
}()

var (
	caseChange = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	titleWord  = regexp.MustCompile(`[\pL\d]+|[%±#]`)
	// multiple matches the start of "2*stdev" and "3σ", and confidence the end of "error (99.9%)" and "ci95".
	multiple   = regexp.MustCompile(`(?i)^(\d(?:\.\d+)?) ?[*x×·]? ?((?:s[dt]|sigma|σ).*)`)
	confidence = regexp.MustCompile(`(?i)(9\d(?:[.,]\d+)?) ?%|ci[ _]?(9\d)\b|\b(9\d)[ _]?ci`)
	// numberedSample matches the titles of a table that has a benchmark's samples side by side.
	numberedSample = regexp.MustCompile(`^(run|trial|sample|iter|iteration|rep|repeat|round)( #)? ?\d+$`)
	plusMinus      = strings.NewReplacer("+/-", "±", "+-", "±")
)

func words(title string) []string {
	return titleWord.FindAllString(strings.ToLower(caseChange.ReplaceAllString(title, "$1 $2")), -1)
}

func namesMaximum(title string) bool { return slices.Contains(words(title), "max") }

// parseHeading takes "min" for a minimum, and not for minutes, if it stands alone or the table has a maximum.
func parseHeading(title string, hasMaximum bool) heading {
	if strings.HasPrefix(strings.ToLower(title), "param:") {
		return heading{titled: Param}
	}
	var h heading
	h.unit = units.Interpret(title, "").Unit
	if strings.EqualFold(h.unit, "min") && (hasMaximum || strings.EqualFold(title, "min")) {
		h.unit = ""
	}
	title = plusMinus.Replace(title)
	if match := multiple.FindStringSubmatch(title); match != nil {
		h.times, _ = strconv.ParseFloat(match[1], 64)
		title = match[2]
	}
	if match := confidence.FindStringSubmatch(title); match != nil {
		level, _ := strconv.ParseFloat(strings.Replace(match[1]+match[2]+match[3], ",", ".", 1), 64)
		// Without a word for an interval, "99%" is a percentile.
		rest := strings.Replace(title, match[0], " ", 1)
		if match[1] == "" {
			rest += " ci"
		}
		if found, _ := findStatistic(words(rest)); found.isInterval() {
			title = rest
			h.level = level / 100
			h.unit = units.Interpret(strings.TrimSpace(rest), "").Unit
		}
	}
	h.words = words(title)
	h.percent = slices.ContainsFunc(h.words, isPercent)
	unit := words(h.unit)
	bare := slices.DeleteFunc(slices.Clone(h.words), func(word string) bool { return slices.Contains(unit, word) })
	h.phrase = strings.Join(bare, " ")
	h.titled = roleOfTitle(bare)
	h.isPlain = slices.Contains(plainTitles, h.phrase)
	h.isSample = numberedSample.MatchString(h.phrase)
	h.statistic, h.subject = findStatistic(bare)
	// A failed share of the requests is no spread, though "err%" is one.
	if h.percent && len(h.subject) == 0 && slices.Contains(h.words, "error") && h.statistic == margin {
		h.statistic = plain
	}
	return h
}

// roleOfTitle knows some titles whole, and others by their first or last word.
func roleOfTitle(words []string) Role {
	if role, ok := titleRoles[strings.Join(words, " ")]; ok || len(words) < 2 {
		return role
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case first == "runner" || first == "machine":
		return Machine
	case last == "branch" && !slices.Contains([]string{"base", "target", "default", "per"}, words[len(words)-2]):
		return Branch
	case last == "name":
		return roleOfTitle(words[:len(words)-1])
	case last == "version":
		return Setting // that of a tool, as in "python_version"
	case last == "id" || last == "index" || last == "number":
		return RowNumber
	}
	return Other
}

func isPercent(word string) bool {
	return slices.Contains([]string{"%", "pct", "percent", "rel", "relative"}, word)
}

// ParamName is the name of the parameter that a column gives.
func (c *Column) ParamName() string {
	if c.titled == Param {
		return strings.TrimSpace(c.Title[len("param:"):])
	}
	return c.Title
}

// IsNumberedSample reports a column such as "run 3".
func (c *Column) IsNumberedSample() bool { return c.isSample }

// IsPlain reports a title that says no more than "value" or "time" does.
func (c *Column) IsPlain() bool { return c.isPlain }

// NamesValue reports a title that says that its column was measured.
func (c *Column) NamesValue() bool { return c.namesValue() }

// IsMeasured reports a column whose title or cells make it likely that it was measured, and is no setting.
func (c *Column) IsMeasured() bool { return c.Fractions > 0 || c.namesValue() }

func (h heading) namesValue() bool {
	return h.unit != "" || h.statistic == mean || h.statistic == median || h.isPlain || h.isSample ||
		strings.HasPrefix(h.phrase, "error ") || slices.ContainsFunc(h.words, measuredWord.MatchString)
}

var measuredWord = regexp.MustCompile(`^(time|timing|duration|latency|elapsed|runtime|wall|nanos|millis|micros|score|` +
	`value|throughput|bandwidth|speed|rate|memory|mem|rss|heap|alloc\w*|cycles|instructions|errors|gas|p\d\d+)$`)

// Recognize reports whether some titles have one for the names of benchmarks, and one for their values.
func Recognize(titles []string) (name, value bool) {
	for _, title := range titles {
		h := parseHeading(width.Fold.String(title), false)
		name = name || h.titled == Name || h.titled == Metric
		value = value || h.namesValue()
	}
	return name, value
}

func (l *Layout) choosePrimary() *Column {
	values := l.All(Value)
	if len(values) == 0 {
		return nil
	}
	rank := func(c *Column) int {
		if i := slices.Index(plainTitles, c.phrase); i >= 0 {
			return i
		}
		if unit, _ := units.Canonical(c.unit); unit == units.Time {
			return len(plainTitles)
		}
		return len(plainTitles) + 1
	}
	return slices.MinFunc(values, func(a, b *Column) int { return rank(a) - rank(b) })
}

// IsOnlyUnit reports a title such as "ns/op".
func (c *Column) IsOnlyUnit() bool { return c.phrase == "" && c.unit != "" }

// HasUnit reports a title with a unit.
func (c *Column) HasUnit() bool { return c.unit != "" }

// MayStartWithDate reports titles under which a row could look like a log's line: with a date first, or third and last.
func MayStartWithDate(titles []string) bool {
	isDate := func(title string) bool {
		h := parseHeading(title, false)
		return h.titled == Date || h.phrase == "time" && h.unit == ""
	}
	return len(titles) > 0 && isDate(titles[0]) || len(titles) == 3 && isDate(titles[2])
}
