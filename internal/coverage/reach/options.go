package reach

// Options say how coverage is to be found, as tare.CoverOptions describes them.
type Options struct {
	Source, Units string
	Each, NoReflection, Subs bool
	Include []string
	JaCoCo string
}
