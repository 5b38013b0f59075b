package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Grouped writes a count with commas between its thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// JavaFloat writes a number as Java does a float, of 32 bits, or a double, of 64.
func JavaFloat(x float64, bits int) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(strconv.FormatFloat(x, 'g', -1, bits))
	}
	format := byte('E')
	if size := math.Abs(x); size == 0 || size >= 1e-3 && size < 1e7 {
		format = 'f'
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, format, -1, bits), "E")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if n, err := strconv.Atoi(exponent); err == nil {
		digits += "E" + strconv.Itoa(n)
	}
	return digits
}
