package units

import (
	"regexp"
	"slices"
	"strings"
)

// A kind is what the amount of a unit measures.
type kind int

const (
	other kind = iota
	duration
	size
)

// A quantity is a unit taken apart.
type quantity struct {
	kind kind
	// words are those of the amount, with any label before it: "p99" and "ns" in "p99-ns/op".
	words []string
	// per has the words of what the amount is divided by.
	per []string
	// divided says that the amount is per something, and rate that this is a time.
	divided, rate bool
	// assumed says that the unit could also be read another way.
	assumed bool
}

// label is the words before the amount.
func (q quantity) label() []string { return q.words[:max(0, len(q.words)-1)] }

// rateWord matches a rate that is one word, such as "fps", "Mbps", "GFLOPS" or "kHz".
var rateWord = regexp.MustCompile(`^(?:[kmgt]i?)?(?:[fqrt]ps|iops|bps|pps|hz|flops)$|^(?:[kmg]ops|mips|rpm|tpm)$`)

func isSize(word string) bool { return sizeUnit(word) != "" }

// sizeUnit spells a unit of size in the usual way, and is empty for any other word.
func sizeUnit(word string) string {
	if bytes[word] != 0 {
		return word
	}
	return sizeSpellings[strings.ToLower(word)]
}

var sizeSpellings = map[string]string{
	"byte": "byte", "bytes": "bytes", "kb": "kB", "mb": "MB", "gb": "GB", "kib": "KiB", "mib": "MiB", "gib": "GiB",
	"kilobytes": "kB", "megabytes": "MB", "gigabytes": "GB", "kbytes": "kB", "mbytes": "MB", "gbytes": "GB",
}

// timeUnit spells a unit of time in a way that converts, and is empty for any other word.
func timeUnit(word string) string {
	if word = strings.ToLower(word); nanoseconds[word] != 0 {
		return word
	}
	return timeSpellings[word]
}

var timeSpellings = map[string]string{
	"nanos": "ns", "micros": "us", "millis": "ms", "minute": "min", "minutes": "min", "mins": "min",
	"hour": "hr", "hours": "hr",
}

// A fraction is a unit's text, cut at its "/" or its "per".
type fraction struct {
	amount, per string
	divided     bool
	// assumed marks "rows_s", where the "per" is only likely.
	assumed bool
}

func cutFraction(text string) fraction {
	if amount, per, found := strings.Cut(text, "/"); found {
		return fraction{amount: strings.TrimSpace(amount), per: strings.TrimSpace(per), divided: true}
	}
	spans := wordSpans(text)
	before := func(i int) string { return strings.TrimRight(text[:spans[i].from], separators) }
	word := func(i int) string { return text[spans[i].from:spans[i].to] }
	last := len(spans) - 1
	for i := last - 1; i >= 0; i-- {
		if strings.EqualFold(word(i), "per") {
			return fraction{amount: before(i), per: text[spans[i+1].from:], divided: true}
		}
	}
	if last < 0 {
		return fraction{amount: text}
	}
	ending := strings.ToLower(word(last))
	for _, per := range []string{"persec", "persecond"} {
		if strings.HasSuffix(ending, per) && len(ending) == len(word(last)) {
			amount := strings.TrimRight(text[:spans[last].to-len(per)], separators)
			return fraction{amount: amount, per: "s", divided: true}
		}
	}
	if last > 0 && (ending == "s" || ending == "sec") {
		if counted := word(last - 1); isSize(counted) || countables[strings.ToLower(counted)] {
			return fraction{amount: before(last), per: "s", divided: true, assumed: true}
		}
	}
	return fraction{amount: text}
}

const separators = " _-.:"

// perTime returns the unit of time that a fraction is per, as in "req/s", "req/s/core" and "req/core/s".
func (f fraction) perTime() string {
	for part := range strings.SplitSeq(f.per, "/") {
		all := words(part)
		if len(all) == 0 {
			continue
		}
		if all[0] == "h" {
			return "hr"
		}
		// "cpu-sec" has its time last, and "sec (mean)" first.
		for _, word := range []string{all[0], all[len(all)-1]} {
			if unit := timeUnit(word); unit != "" {
				return unit
			}
		}
	}
	return ""
}

// withTrailingUnit gives the amount a unit that was written last, as in "time_per_token_ms" and "time/op (ns)".
// In "ops/cpu-sec" and "rows per 100 ms" the time belongs where it stands.
func (f fraction) withTrailingUnit() fraction {
	per, last := lastWord(f.per)
	_, qualifier := lastWord(per)
	unit := wordUnit(last)
	if unit == "" || qualifier == "" || strings.Contains(per, "/") || clocks[strings.ToLower(qualifier)] {
		return f
	}
	isNumber := strings.Trim(qualifier, "0123456789") == ""
	// "requests_per_node_second" is a rate, but hardly any rate is given for a part of a second.
	isLong := nanoseconds[unit] >= 1e9
	if isNumber || isLong && f.amount != "" && !costs.hasAny(words(f.amount)) {
		return f
	}
	f.amount += " " + unit
	f.per = per
	return f
}

// lastWord cuts the last word off a text.
func lastWord(text string) (before, word string) {
	spans := wordSpans(text)
	if len(spans) == 0 {
		return "", ""
	}
	last := spans[len(spans)-1]
	return strings.TrimRight(text[:last.from], separators), text[last.from:last.to]
}

func parseUnit(unit string) quantity {
	f := cutFraction(unit).withTrailingUnit()
	q := quantity{words: words(f.amount), per: words(f.per), divided: f.divided, rate: f.perTime() != "", assumed: f.assumed}
	_, amount := lastWord(f.amount)
	switch {
	case rateWord.MatchString(strings.ToLower(amount)) && (!f.divided || amount != strings.ToLower(amount)):
		q.rate = true
	case q.rate && (amount == "MS" || amount == "S"): // samples, and millions of them
	case amount == "min" && len(q.words) > 1: // a minimum
	case timeUnit(amount) != "":
		q.kind = duration
	case isSize(amount), amount == "allocs":
		q.kind = size
	}
	// "kHz" and "MBps" fall into two words.
	q.rate = q.rate || rateWord.MatchString(strings.ToLower(unit))
	return q
}

// A title is a name with the unit that was written into it.
type title struct {
	name, unit string
	assumed    bool
}

var bracketed = regexp.MustCompile(`^(.*?) ?[(\[]([^(\[]+)[)\]]$`)

// splitTitle finds the unit in "decode (ms)", "decode [ms]", "decode ns/op", "decode_ms", "rowsPerSec" and "ms".
func splitTitle(text string) title {
	text = strings.TrimSpace(text)
	if match := bracketed.FindStringSubmatch(text); match != nil {
		name, unit := match[1], strings.TrimSpace(match[2])
		minimum := unit == "min" && (speeds.hasAny(words(name)) || splitSuffix(name).unit != "")
		if !minimum && isUnit(unit) {
			return title{name: name, unit: unit}
		}
		// The brackets hold a remark, as in "rows/s (median)".
		inner := splitSuffix(name)
		return title{name: text, unit: inner.unit, assumed: inner.assumed}
	}
	return splitSuffix(text)
}

func isUnit(text string) bool {
	q := parseUnit(text)
	counts := len(q.words) > 0 && overheads[q.words[len(q.words)-1]] && !isSingular(q.words[len(q.words)-1])
	return q.kind != other || q.rate || counts || text == "%" || q.divided && operations[cutFraction(text).per]
}

// splitSuffix finds a unit that is not in brackets.
func splitSuffix(text string) title {
	f := cutFraction(text)
	// In "json/decode_ms" the slash is part of the name.
	if at := strings.LastIndex(text, "/"); at >= 0 {
		f = fraction{amount: strings.TrimSpace(text[:at]), per: strings.TrimSpace(text[at+1:]), divided: true}
		if whole := cutFraction(text); strings.Contains(whole.per, "/") && isUnit(text) && timeUnit(f.per) == "" &&
			len(words(f.per)) == 1 {
			f = whole
		}
	}
	before, amount := lastWord(f.amount)
	if f.divided {
		if t, ok := splitFraction(text, f); ok {
			return t
		}
		if at := strings.LastIndex(text, "/"); at >= 0 {
			return splitPath(text[:at+1], text[at+1:])
		}
		before, amount = lastWord(text)
	}
	if unit := wordUnit(amount); unit != "" && strings.HasSuffix(text, amount) {
		return title{name: before, unit: unit}
	}
	// A statistic may follow the unit, as in "latency_ms_p99" and "fps_min".
	if before != "" && statistic.MatchString(strings.ToLower(amount)) {
		_, previous := lastWord(before)
		return title{name: text, unit: wordUnit(previous)}
	}
	return title{name: text}
}

var statistic = regexp.MustCompile(`^(?:min|max|mean|avg|average|median|p\d+)$`)

// splitPath looks for a unit in the last element of a name such as "json/rows_per_sec".
func splitPath(folder, element string) title {
	t := splitSuffix(element)
	if t.name == "" {
		t.name = element
	}
	t.name = folder + t.name
	return t
}

// splitFraction takes "decode ns/op" and "rows_per_second", but not "json/decode" or "time_per_row_ms".
func splitFraction(text string, f fraction) (title, bool) {
	before, amount := lastWord(f.amount)
	per := words(f.per)
	if len(per) == 0 {
		return title{}, false
	}
	measure := wordUnit(amount)
	time := fraction{per: per[0]}.perTime()
	switch {
	case time != "":
		if nanoseconds[time] == 1e9 {
			time = "s"
		}
		if measure == "" || amount == "MS" {
			measure = amount
		}
		if operations[strings.ToLower(amount)] {
			measure = strings.ToLower(amount)
		} else if !isSize(amount) && before != "" {
			before = text // "failed_requests/s" is no benchmark called "failed"
		}
		if len(per) > 1 {
			before = text
		}
		return title{name: before, unit: measure + "/" + time, assumed: f.assumed}, true
	case len(per) == 1 && (measure != "" || operations[per[0]] && amount != ""):
		if measure == "" {
			measure = amount
		}
		return title{name: before, unit: measure + "/" + per[0]}, true
	}
	return title{}, false
}

// wordUnit returns the unit that a name's last word is, or "". There "min" is more often a minimum.
func wordUnit(word string) string {
	lower := strings.ToLower(word)
	switch {
	case slices.Contains([]string{"min", "day", "hour", "minute"}, lower), word == "S":
		return ""
	case timeUnit(word) != "":
		return timeUnit(word)
	case rateWord.MatchString(lower), word == "allocs", word == "%":
		return word
	}
	return sizeUnit(word)
}
