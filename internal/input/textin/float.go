package textin

import (
	"math"
	"math/bits"
	"strconv"
)

var powersOfTen = func() (powers [20]uint64) {
	for i, p := 0, uint64(1); i < len(powers); i, p = i+1, 10*p {
		powers[i] = p
	}
	return powers
}()

// Float reads a number as strconv.ParseFloat does, and a plain decimal of up to
// 19 digits, which is what results are made of, in about a third of the time.
func Float(text []byte) (float64, bool) {
	if n := len(text); n > 0 && n < len(powersOfTen) {
		var digits uint64
		point, i := n-1, 0
		for ; i < n; i++ {
			if c := text[i] - '0'; c < 10 {
				digits = 10*digits + uint64(c)
			} else if text[i] == '.' && point == n-1 && i > 0 {
				point = i
			} else {
				break
			}
		}
		if i == n {
			return quotient(digits, powersOfTen[n-1-point]), true
		}
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

// quotient rounds a / b just once. b is a power of ten, and so exact as a float.
func quotient(a, b uint64) float64 {
	if a < 1<<53 {
		return float64(a) / float64(b)
	}
	shiftA, shiftB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<shiftA, b<<shiftB
	// The last of the quotient's 63 or 64 bits stands for the remainder.
	q, remainder := bits.Div64(a>>1, a<<63, b)
	return float64(q|min(1, remainder)) * math.Float64frombits(uint64(1023+shiftB-shiftA-63)<<52)
}
