package units

import (
	"slices"
	"strings"
	"unicode"
)

// A vocabulary is a set of words in lower case. A word's plural in -s or -es belongs to it too.
type vocabulary map[string]bool

func newVocabulary(text string) vocabulary {
	v := vocabulary{}
	for word := range strings.FieldsSeq(text) {
		v[word] = true
		v[word+"s"] = true
		if strings.HasSuffix(word, "s") || strings.HasSuffix(word, "h") {
			v[word+"es"] = true
		}
	}
	return v
}

func (v vocabulary) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return v[word] })
}

// endsOneOf reports whether the last word of any phrase is in the vocabulary.
func (v vocabulary) endsOneOf(phrases ...[]string) bool {
	return slices.ContainsFunc(phrases, func(words []string) bool { return len(words) > 0 && v[words[len(words)-1]] })
}

var (
	operations = newVocabulary("op operation iter iteration call")

	// mishaps should not happen at all, however fast the code is.
	mishaps = newVocabulary(`error err errored fail failed failure failing drop dropped timeout timedout retry retries
		retried retransmit retransmission reject rejected rejection refused abort aborted lost loss exception panic
		crash conflict collision deadlock rollback throttled stall overrun underrun violation discarded oom 4xx 5xx`)
	// overheads come with the work, so that fewer for each operation is better.
	overheads = newVocabulary(`alloc allocation allocated malloc gc garbage churn miss missed mispredict misprediction
		fault pagefault eviction switch ctxsw syscall interrupt wakeup contention pause cycle instruction instr insn`)
	// costs are lower when better.
	costs = newVocabulary(`time latency latencies duration elapsed delay wait runtime walltime overhead jitter lag rtt
		ttfb ttft memory mem rss heap size footprint leak cost gas tick energy joule watt slowdown cpi perplexity
		p50 p75 p90 p95 p99 p999`)
	// speeds are rates whose unit was left out.
	speeds = newVocabulary(`throughput thrpt tput goodput bandwidth speed fps qps rps tps iops flops`)
	// merits are higher when better.
	merits = newVocabulary(`speedup accuracy precision recall f1 efficiency hit hitrate success successful
		availability coverage ipc`)
	// measures turn a cost into something that may be either: a "memory score".
	measures = newVocabulary("score rating index rank grade point")
	// vague words name a figure, and do not say which way is better.
	vague = newVocabulary(`score rating index rank grade point ratio rate factor percent percentage pct % count number
		num total level quality fitness reward utilization utilisation usage load gain performance perf mark x`)
	// spared is time or space that was not used.
	spared = newVocabulary("saved saving available remaining headroom uptime mtbf mttf reduction improvement")
	// clocks say which time a rate is for.
	clocks = newVocabulary("cpu gpu wall real core thread")
	// budgets are what a yield is counted against, as in "B/cycle".
	budgets      = newVocabulary("cycle clock tick watt joule dollar usd")
	instructions = newVocabulary("instruction instr insn")
	negations    = newVocabulary("no non not without free")
	// countables are what "rows_s" may be a rate of.
	countables = newVocabulary(`ops req reqs requests queries items rows records events messages msg msgs tokens tok
		frames samples images packets lines iters iterations txn txns transactions elements`)
)

// words splits a name at its punctuation and its changes of case, into lower case.
func words(name string) []string {
	var all []string
	for _, span := range wordSpans(name) {
		all = append(all, strings.ToLower(name[span.from:span.to]))
	}
	return all
}

type span struct{ from, to int }

// wordSpans finds the words of "p99_latency", "opsPerSec" and "HTTPErrors". "MiB", "kB" and "GCs" are one word each.
func wordSpans(name string) []span {
	var spans []span
	var previous rune
	for at, r := range name {
		switch {
		case !inWord(r):
		case !inWord(previous) || r == '%' || previous == '%' || startsWord(previous, r, name[at:]):
			spans = append(spans, span{at, at + len(string(r))})
		default:
			spans[len(spans)-1].to = at + len(string(r))
		}
		if n := len(spans); r == 'B' && n > 1 && spans[n-1].from == at && isSize(name[spans[n-2].from:at+1]) {
			spans = append(spans[:n-2], span{spans[n-2].from, at + 1})
		}
		previous = r
	}
	return spans
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '%' }

// startsWord reports whether r, with which rest begins, is a capital that starts a word.
func startsWord(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return false
	}
	if !unicode.IsUpper(previous) {
		return true
	}
	lower := func(i int) bool { return i < len(rest) && 'a' <= rest[i] && rest[i] <= 'z' }
	return lower(1) && lower(2)
}
