package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/history"
)

const nights = 20

// nightly makes a table with some rows for each night. In the pattern of those, {ms} goes from 10 to 13 half way.
func nightly(header, pattern string) (lines []string) {
	lines = []string{header}
	for i := range nights {
		day := time.Date(2025, 1, 25+i, 3, 0, 0, 0, time.UTC)
		cells := strings.NewReplacer(
			"{n}", fmt.Sprint(i+1), "{sha}", fmt.Sprintf("%07x", 0xa1b2c3d+i*7919%101), "{ms}", fmt.Sprint(10+i/10*3),
			"{date}", day.Format(time.DateOnly), "{dmy}", day.Format("02/01/2006"), "{mdy}", day.Format("1/2/06"),
			"{git}", day.Format("Mon Jan 2 15:04:05 2006 -0700"), "{unix}", fmt.Sprint(day.Unix()),
			"{yearless}", day.Format("Jan 2"), "{back}", day.AddDate(1, 0, -2*i).Format(time.DateOnly),
			"{who}", []string{"ann", "bo", "bo", "cy", "ann", "ann", "cy"}[i%7], "{host}", []string{"old", "new"}[i/10],
		)
		lines = append(lines, cells.Replace(pattern))
	}
	return lines
}

func newestFirst(lines []string) []string {
	slices.Reverse(lines[1:])
	return lines
}

func sortedRows(lines []string) []string {
	rows := strings.Split(strings.Join(lines[1:], "\n"), "\n")
	slices.SortStableFunc(rows, func(a, b string) int { return int(a[0]) - int(b[0]) })
	return append(lines[:1], rows...)
}

// outline has the label at which {ms} steps, and each series with its points, its levels, its unit and its direction.
func outline(h *history.History) string {
	text := fmt.Sprintf("%d at %s:", len(h.Commits), h.Commits[len(h.Commits)/2].ID)
	for _, s := range h.Series {
		text += fmt.Sprintf(" %s %d%v%s %s;", s.Name, len(s.Values), slices.Compact(slices.Clone(s.Values)), s.Unit, s.Direction)
	}
	return text
}

func TestLayouts(t *testing.T) {
	const stepped = " 20[10 13]ms lower;"
	for name, c := range map[string]struct {
		lines      []string
		want, note string
	}{
		"the date last": {nightly("t (ms),date", "{ms},{date}"), "20 at 2025-02-04: t (ms)" + stepped, ""},
		"a build number in the middle": {
			nightly("a_ms,build,b_ms", "{ms},{n},5"), "20 at 11: a_ms" + stepped + " b_ms 20[5]ms lower;", "",
		},
		"commits under any title": {nightly("ms,at", "{ms},{sha}"), "20 at a1b2c43: ms" + stepped, ""},
		"no label":                {nightly("a_ms,b_ms", "{ms},5"), "20 at line 12: a_ms" + stepped + " b_ms 20[5]ms lower;", ""},
		"a build that was timed": {
			nightly("date,build", "{date},{ms}.5"), "20 at 2025-02-04: build 20[10.5 13.5] lower;", "",
		},
		"a zone":        {nightly("time,ms", "{date} 03:00:00 +0000,{ms}"), "20 at 2025-02-04 03:00:00 +0000: ms" + stepped, ""},
		"a named zone":  {nightly("time,ms", "{date} 03:00:00 UTC,{ms}"), "20 at 2025-02-04 03:00:00 UTC: ms" + stepped, ""},
		"in a log":      {nightly("12:00:00 n,ms", "12:00:01 {n},{ms}"), "20 at 11: ms" + stepped, ""},
		"a tab and UTC": {nightly("sha\tms\tat", "{sha}\t{ms}\t{date}T03:00:00Z"), "20 at a1b2c43: ms" + stepped, ""},

		"days ago":           {nightly("days_ago,ms", "{n},{ms}"), "20 at 10: ms 20[13 10]ms lower;", "put in the order"},
		"dates that fall":    {newestFirst(nightly("date,ms", "{date},{ms}")), "20 at 2025-02-04: ms" + stepped, "put in the order"},
		"the day first":      {newestFirst(nightly("day,ms", "{dmy},{ms}")), "20 at 04/02/2025: ms" + stepped, "put in the order"},
		"the month first":    {newestFirst(nightly("x,ms", "{mdy},{ms}")), "20 at 2/4/25: ms" + stepped, "put in the order"},
		"git's dates":        {newestFirst(nightly("sha,ms,x", "{sha},{ms},{git}")), "20 at a1b2c43: ms" + stepped, "put in the order"},
		"Unix times":         {newestFirst(nightly("time,ms", "{unix},{ms}")), "20 at 1738638000: ms" + stepped, "put in the order"},
		"builds that fall":   {newestFirst(nightly("ms,Build #", "{ms},{n}")), "20 at 11: ms" + stepped, "put in the order"},
		"versions that fall": {newestFirst(nightly("version,ms", "1.{n},{ms}")), "20 at 1.11: ms" + stepped, "put in the order"},
		"one day that falls": {
			newestFirst(append(nightly("sha,date,ms", "{sha},2025-01-01,{ms}"), "fffffff,2025-01-02,13")),
			"21 at a1b2c43: ms 21[10 13]ms lower;", "put in the order",
		},
		"dates without a year": {newestFirst(nightly("date,ms", "{yearless},{ms}")), "20 at Feb 4: ms" + stepped, "from the bottom up"},
		"a row whose date is lost": {
			slices.Insert(newestFirst(nightly("date,ms", "{date},{ms}")), 20, "unknown,10"),
			"21 at 2025-02-03: ms 21[10 13]ms lower;", "goes with the one above it",
		},
		"bytes that could be Unix times": {
			nightly("sha,heap_at_end", "{sha},1700000000"), "20 at a1b2c43: heap_at_end 20[1.7e+09] lower;", "",
		},
		"a date in three columns": {
			newestFirst(nightly("year,month,day,ms", "2025,1,{n},{ms}")), "20 at 11: ms" + stepped, "put in the order",
		},
		"Unix times under another title": {
			newestFirst(nightly("sha,committed_at,ms", "{sha},{unix},{ms}")), "20 at a1b2c43: ms" + stepped, "put in the order",
		},
		"the time of day in its own column": {
			newestFirst(nightly("date,time,ms", "2025-01-01,{n}:00,{ms}")), "20 at 2025-01-01: ms" + stepped, "put in the order",
		},
		"old commits that were measured late": {
			nightly("sha,run_date,commit_date,ms", "{sha},{back},{date},{ms}"), "20 at a1b2c43: ms" + stepped, "",
		},
		"commits as git describes them": {
			newestFirst(nightly("commit,ms", "v1.2-{n}-g{sha},{ms}")), "20 at v1.2-11-ga1b2c43: ms" + stepped, "put in the order",
		},
		"versions in the order of the alphabet": {
			append([]string{"version,ms"}, slices.Sorted(slices.Values(nightly("", "v1.{n}.0,{ms}")[1:]))...),
			"20 at v1.11.0: ms" + stepped, "put in the order",
		},

		"a branch under a longer title": {
			nightly("sha,CI_COMMIT_BRANCH,ms", "{sha},main,{ms}\nb{sha},fix,99"), "20 at a1b2c43: ms" + stepped, "20 rows of branches",
		},
		"master that became main": {
			append(nightly("date,branch,ms", "{date},master,{ms}")[:11], nightly("", "{date},main,{ms}")[11:]...),
			"20 at 2025-02-04: ms" + stepped, "the earlier ones",
		},
		"master beside main": {
			append(nightly("date,branch,ms", "{date},master,99"), nightly("", "{date},main,{ms}")[1:]...),
			"20 at 2025-02-04: ms" + stepped, "20 rows of branches",
		},
		"names under any title, each with its own time": {
			append(nightly("time,kernel,ms", "{date} 01:00,a,{ms}"), nightly("", "{date} 02:00,b,50")[1:]...),
			"40 at 2025-02-04 01:00: ms kernel=a" + stepped + " ms kernel=b 20[50]ms lower;", `"kernel" was taken to tell`,
		},
		"a run that failed": {
			append(nightly("sha,status,ms", "{sha},ok,{ms}"), "fffffff,FAILED,0.1"), "21 at a1b2c43: ms" + stepped, "that failed",
		},
		"a column that says which way is better": {
			nightly("sha,name,value,higher_is_better", "{sha},a,1,true\n{sha},b,2,false"),
			"20 at a1b2c43: a 20[1] higher; b 20[2] lower;", "",
		},
		"branches": {
			nightly("sha,branch,ms", "{sha},refs/heads/master,{ms}\nb{sha},fix,99"),
			"20 at a1b2c43: ms" + stepped, `20 rows of branches other than "master"`,
		},
		"a row for each benchmark": {
			nightly("test,time_ms,sha", "a,{ms},{sha}\nb,5,{sha}"), "20 at a1b2c43: a" + stepped + " b 20[5]ms lower;", "",
		},
		"sorted by benchmark, of which the first is new": {
			sortedRows(slices.Concat(nightly("name,sha,ms", "b,{sha},{ms}"), nightly("", "a,{sha},5")[16:])),
			"20 at a1b2c43: a 5[5]ms lower; b" + stepped, "",
		},
		"a row for each metric": {
			nightly("date,name,metric,value,unit", "{date},a,wall,{ms},ms\n{date},a,rate,7,MB/s"),
			"20 at 2025-02-04: a wall" + stepped + " a rate 20[7]MB/s higher;", "",
		},
		"a row for each unit": {
			nightly("date,name,value,unit", "{date},a,{ms},ms\n{date},a,7,MB"),
			"20 at 2025-02-04: a value ms" + stepped + " a value MB 20[7]MB lower;", "",
		},
		"names under any title": {
			nightly("sha,codec,ms", "{sha},zstd,{ms}\n{sha},lz4,5"),
			"20 at a1b2c43: ms codec=zstd" + stepped + " ms codec=lz4 20[5]ms lower;", `"codec" was taken to tell`,
		},
		"a setting under any title": {
			nightly("sha,name,width,ms", "{sha},a,1,{ms}\n{sha},a,8,5"),
			"20 at a1b2c43: a width=1" + stepped + " a width=8 20[5]ms lower;", `"width" was taken to tell`,
		},
		"a setting with a fraction": {
			nightly("sha,python,ms", "{sha},3.11,{ms}\n{sha},3.12,5"),
			"20 at a1b2c43: ms python=3.11" + stepped + " ms python=3.12 20[5]ms lower;", `"python" was taken to tell`,
		},
		"settings that take turns": {
			nightly("time,threads,ms", "{date} 01:00,1,{ms}\n{date} 02:00,8,5"),
			"40 at 2025-02-04 01:00: ms threads=1" + stepped + " ms threads=8 20[5]ms lower;", `"threads" was taken to tell`,
		},
		"a change of machine": {
			nightly("sha,host,ms", "{sha},{host},{ms}"),
			"20 at a1b2c43: ms host=old 10[10]ms lower; ms host=new 10[13]ms lower;", `"host" was taken to tell`,
		},
		"people are no series": {nightly("sha,dev,ms", "{sha},{who},{ms}"), "20 at a1b2c43: ms" + stepped, `"dev" holds text`},
		"samples of a commit": {
			nightly("sha,run,ms", "{sha},1,1\n{sha},2,{ms}\n{sha},3,99"), "20 at a1b2c43: ms" + stepped, "their median",
		},
		"samples side by side": {nightly("sha,run1,run2,run3", "{sha},1,{ms},99"), "20 at a1b2c43: value 20[10 13] lower;", ""},
		"a total for each commit": {
			nightly("sha,name,ms", "{sha},a,{ms}\n{sha},Total,{ms}"), "20 at a1b2c43: a" + stepped, "with 19 like it",
		},
		"an average below": {
			append(nightly("ms,date", "{ms},{date}"), "11.5,Average"), "20 at 2025-02-04: ms" + stepped, `"Average" sums up`,
		},

		"spreads": {
			nightly("sha,mean (ms),stddev,min,max,samples", "{sha},{ms},{n},1,99,{n}"),
			"20 at a1b2c43: mean (ms)" + stepped, `not as series: "stddev", "min", "max", "samples"`,
		},
		"values with such words": {
			nightly("sha,ms,max_rss_mb,error_count", "{sha},{ms},4,0"),
			"20 at a1b2c43: ms" + stepped + " max_rss_mb 20[4]MB lower; error_count 20[0] lower;", "",
		},
		"directions": {
			nightly("sha,rows_per_second,score", "{sha},1,2"),
			"20 at a1b2c43: rows_per_second 20[1]rows/s higher; score 20[2] none;", "",
		},
	} {
		h, notes, err := read("t", strings.NewReader(strings.Join(c.lines, "\n")), "")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		told := strings.Join(notes.Texts(), "\n")
		if got := outline(h); got != c.want || !strings.Contains(told, c.note) || c.note == "" && told != "" {
			t.Errorf("%s:\n got %s\nwant %s\n%s", name, got, c.want, told)
		}
	}
}

func TestASpreadIsThePointsInterval(t *testing.T) {
	h, _, err := read("t", strings.NewReader("sha,ms,sd,n\nabc123f,10,2,4\n"), "")
	if err != nil {
		t.Fatal(err)
	}
	if s := h.Series[0]; s.Low[0] != 10-1.96 || s.High[0] != 10+1.96 {
		t.Errorf("got %v to %v", s.Low, s.High)
	}
}

func TestAmbiguousLayouts(t *testing.T) {
	for _, c := range []struct{ text, branch, want string }{
		{"sha,branch,ms\na,x,1\nb,y,2\n", "", "choose one of x, y with --branch"},
		{"sha,branch,ms\na,x,1\nb,y,2\n", "z", `no rows of the branch "z"`},
		{"sha,ms\na,1\n", "z", `no column called "branch"`},
		{"date,ms\n01/02/2025,1\n02/01/2025,2\n", "", "the day or the month first"},
		{"name,v1.0,v1.1,v1.2,v1.3\na,1,2,3,4\n", "", "turn the table"},
	} {
		if _, _, err := read("t", strings.NewReader(c.text), c.branch); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: %v", c.text, err)
		}
	}
}

// FuzzRead wants an error, or a history that can be searched.
func FuzzRead(f *testing.F) {
	for header, pattern := range map[string]string{
		"date,name,metric,value,unit":  "{date},a,wall,{ms},ms\n{date},a,rate,7,MB/s",
		"sha;branch;run;mean (ms);sd":  "{sha};main;1;{ms},5;1\n{sha};fix;2;3;1",
		"version,codec,t,when,threads": "v1.{n},{who},{ms} ± 1 ms,{git},{n}",
	} {
		f.Add(strings.Join(nightly(header, pattern)[:10], "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		h, _, err := read("t", strings.NewReader(text), "")
		if err != nil {
			return
		}
		if _, err := history.Find(h, history.Options{}); err != nil {
			t.Fatal(err)
		}
	})
}
