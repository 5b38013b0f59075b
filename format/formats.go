package format

import "github.com/tare-bench/tare/internal/input/jsontree"

// A jsonFormat knows its documents by their keys, even if they break off.
type jsonFormat struct {
	name string
	is   func(jsontree.Value) bool
	read func(*resultSet, jsontree.Value)
}

// objectFormats are tried in order on a top-level object.
var objectFormats = []jsonFormat{
	{"tare", isTare, readTare},
	{"micromeasure-series", isMicromeasureSeries, readMicromeasureSeries},
	{"micromeasure", isMicromeasure, readMicromeasure},
	{"mitata", isMitata, readMitata},
	{"pyperf", isPyperf, readPyperf},
	{"pytest-benchmark", isPytest, readPytest},
	{"google-benchmark", isGoogle, readGoogle},
	{"nanobench", isNanobench, readNanobench},
	{"hyperfine", isHyperfine, readHyperfine},
	{"hpx", isHPX, readHPX},
	{"benchmarkdotnet", isDotNet, readDotNet},
	{"vitest", isVitest, readVitest},
	{"vitest", isVitestReport, readVitestReport},
	{"tinybench", isTinybenchResult, readTinybenchResult},
	{"asv", isASV, readASV},
	{"asv", isASVList, refuseASVList},
	{"k6", isK6, readK6},
	{"fluid", isOldFluid, readOldFluid},
	{"iai-callgrind", isCallgrindSummary, readCallgrindSummary},
	{"bmf", isBMF, readBMF},
}

// arrayFormats are tried on the first item of a top-level array, and read each item.
var arrayFormats = []jsonFormat{
	{"jmh", isJMH, readJMH},
	{"fluid", isFluid, readFluid},
	{"tinybench", isTinybench, readTinybench},
	{"action-custom", isActionCustom, readActionCustom},
}

// A textFormat is what a harness prints for people to read.
type textFormat struct {
	name string
	open func(*resultSet) lineReader
}

// A lineReader is offered each line that is neither Go's nor part of a document. Most lines
// are logs, so it must refuse them cheaply. The text is valid only during the call.
type lineReader interface {
	line(number int, text []byte)
	finish()
}

// A rowOwner is a lineReader whose rows could be taken for Go's. It is asked first.
type rowOwner interface {
	owns(text []byte) bool
}

// textFormats all see the same lines.
var textFormats = []textFormat{
	{"benchmark.js", openBenchmarkJS},
	{"tinybench-text", openTinybench},
	{"mitata-text", openMitata},
	{"jmh-text", func(s *resultSet) lineReader { return &jmhConsole{runList: runsOf(s)} }},
	{"google-benchmark-text", func(s *resultSet) lineReader { return &googleConsole{runList: runsOf(s)} }},
	{"google-benchmark-csv", googleCSV.open},
	{"hyperfine-text", func(s *resultSet) lineReader { return &hyperfineConsole{runList: runsOf(s)} }},
	{"hyperfine-csv", hyperfineCSV.open},
	{"hyperfine-markdown", func(s *resultSet) lineReader { return &hyperfineMarkdown{runList: runsOf(s)} }},
	{"benchmarkdotnet-text", func(s *resultSet) lineReader { return &dotNetConsole{runList: runsOf(s)} }},
	{"benchmarkdotnet-csv", dotNetCSV.open},
	{"pytest-benchmark-text", func(s *resultSet) lineReader { return &pytestConsole{runList: runsOf(s)} }},
	{"criterion-csv", criterionCSV.open},
	{"divan", func(s *resultSet) lineReader { return &divan{runList: runsOf(s)} }},
	{"iai-callgrind-text", func(s *resultSet) lineReader { return &callgrindConsole{runList: runsOf(s)} }},
	{"wrk", func(s *resultSet) lineReader { return &wrk{runList: runsOf(s)} }},
}
