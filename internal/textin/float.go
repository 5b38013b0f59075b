package textin

import "strconv"

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Float reads a number as strconv.ParseFloat does, and the short ones that
// most results hold three times as fast.
func Float(text []byte) (float64, bool) {
	if n := len(text); n > 0 && n <= 15 {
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
		// Both numbers are exact, so their quotient is rounded just once.
		if i == n {
			return float64(digits) / powersOfTen[n-1-point], true
		}
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}
