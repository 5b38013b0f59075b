package gobench

// A partial program lacks the benchmarks that did not compile.
type partial struct {
	Program
	refused map[string]string
}

// Partial returns a program that was built without some benchmarks. refused has the compiler's message for each.
func Partial(p Program, refused map[string]string) Program { return &partial{p, refused} }

// Refusal says why a top-level benchmark could not be built into a program. It is empty if it was.
func Refusal(p Program, benchmark string) string {
	switch p := p.(type) {
	case *partial:
		return p.refused[benchmark]
	case *broken:
		return p.message
	}
	return ""
}
