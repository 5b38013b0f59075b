package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/units"
)

type step struct {
	size float64
	name string
}

var steps = map[string][]step{
	units.Time:       {{1e9, " s"}, {1e6, " ms"}, {1e3, " µs"}, {1, " ns"}},
	units.Bytes:      {{1 << 30, " GiB"}, {1 << 20, " MiB"}, {1 << 10, " KiB"}, {1, " B"}},
	units.Throughput: {{1e3, " GB/s"}, {1, " MB/s"}},
	units.Rate:       {{1e9, "G ops/s"}, {1e6, "M ops/s"}, {1e3, "k ops/s"}, {1, " ops/s"}},
	"":               {{1e9, "G"}, {1e6, "M"}, {1, ""}},
}

// quantity writes a value to three digits, in a unit of the right size.
func quantity(value float64, unit string) string {
	scale, ok := steps[unit]
	if !ok {
		// "retained-B" is a size, and "p99-ns" a time.
		amount, per := units.Parts(unit)
		if unit = map[string]string{"B": units.Bytes, "bytes": units.Bytes, "ns": units.Time}[amount]; per == "s" && unit == units.Bytes {
			return quantity(value, unit) + "/s"
		}
		scale = steps[unit]
	}
	chosen := scale[len(scale)-1]
	for _, s := range scale {
		if math.Abs(value) >= 0.9995*s.size {
			chosen = s
			break
		}
	}
	value /= chosen.size
	size := math.Abs(value)
	switch counted := unit != units.Time && math.Abs(value-math.Round(value)) < 1e-6*size; {
	case size >= 99.95 || counted || size == 0:
		return fmt.Sprintf("%.0f%s", value, chosen.name)
	case size >= 9.995 || unit == units.Allocs && chosen.size == 1:
		return fmt.Sprintf("%.1f%s", value, chosen.name)
	case size >= 0.9995:
		return fmt.Sprintf("%.2f%s", value, chosen.name)
	}
	return fmt.Sprintf("%.3g%s", value, chosen.name)
}

func signedQuantity(value float64, unit string) string {
	if value > 0 {
		return "+" + quantity(value, unit)
	}
	return quantity(value, unit)
}

func percent(fraction float64) string {
	if math.Abs(fraction) >= 0.9995 {
		return fmt.Sprintf("%+.0f%%", 100*fraction)
	}
	if text := fmt.Sprintf("%+.1f%%", 100*fraction); text[1:] != "0.0%" {
		return text
	}
	return "0.0%"
}

// isLarge reports a change that is easier to read as a factor: to twice as much or more, or to a tenth or less.
func isLarge(fraction float64) bool { return fraction >= 0.9995 || fraction <= -0.9 && fraction > -1 }

// factor writes a change as "×12" or "÷12", to two digits. The fraction must be above -1.
func factor(fraction float64) string { return factorTo(fraction, 2) }

// fineFactor has a digit more, for the ends of a narrow interval.
func fineFactor(fraction float64) string { return factorTo(fraction, 3) }

func factorTo(fraction float64, digits int) string {
	sign, ratio := "×", 1+fraction
	if ratio < 1 {
		sign, ratio = "÷", 1/ratio
	}
	if ratio >= 1e6 {
		return fmt.Sprintf("%s%.*e", sign, digits-1, ratio)
	}
	whole := len(fmt.Sprintf("%.1f", ratio)) - len(".0")
	return fmt.Sprintf("%s%.*f", sign, max(0, digits-whole), ratio)
}

// Duration writes a time as roughly as people say it.
func Duration(d time.Duration) string {
	switch {
	case d >= time.Hour:
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	case d >= time.Minute && d.Round(time.Second)%time.Minute == 0:
		return strings.TrimSuffix(d.Round(time.Second).String(), "0s")
	}
	return max(d, time.Second).Round(time.Second).String()
}

func seconds(s float64) time.Duration { return time.Duration(min(s, 1e9) * float64(time.Second)) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
