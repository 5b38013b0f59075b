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

// textFormats all see the same lines.
var textFormats = []textFormat{
	{"benchmark.js", openBenchmarkJS},
	{"tinybench-text", openTinybench},
	{"mitata-text", openMitata},
}
