package render

// Figure writes a value to three digits, in a unit of the right size.
func Figure(value float64, unit string) string { return quantity(value, unit) }

// Change writes a fraction as a signed percentage, or a large one as a factor.
func Change(fraction float64) string {
	if isLarge(fraction) {
		return factor(fraction)
	}
	return percent(fraction)
}

// Scale is the size and the suffix of the unit in which Figure writes a value.
func Scale(value float64, unit string) (size float64, suffix string) {
	s := plotScale(value, unit)
	return s.size, s.name
}
